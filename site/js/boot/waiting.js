// What shows while Python starts: its progress, and dice that are shaken once Roll has been tapped.
const MOST_SHAKEN = 12; // of each pool
const root = document.documentElement;
let share = 0;

/** It never goes back, since Python starts while the last pack still downloads. */
export function showProgress(reported) {
  share = Math.max(share, reported);
  document.getElementById("boot-progress")?.setAttribute("value", share);
  document.getElementById("boot-share")?.replaceChildren(`${Math.floor(100 * share)}%`);
}

function heap(dice, colour) {
  const made = Object.assign(document.createElement("span"), { className: `heap d6 ${colour}` });
  made.append(...Array.from({ length: Math.min(dice, MOST_SHAKEN) }, () => document.createElement("i")));
  return made;
}

function heapsInHand() {
  const fields = root.hasAttribute("data-unknown") ? [] : [...document.querySelectorAll("[data-size]")];
  const colourOf = (field) => /\bc-\w+/.exec(field.closest(".column").className)[0];
  return fields.length ? fields.map((field) => heap(Number(field.value), colourOf(field))) : [heap(4, "c-amber")];
}

/** Python's first page takes the place of all this. */
export function shakeTheDice() {
  const tray = document.querySelector("#result, #still");
  const progress = document.querySelector(".starting");
  if (root.dataset.state !== "loading" || !tray || !progress) return;
  const shaker = Object.assign(document.createElement("div"), { id: "shaker", className: "shaker", role: "status" });
  shaker.append(...heapsInHand(), progress);
  progress.querySelector("span").textContent = "Shaking the dice…";
  document.getElementById("shaker")?.remove();
  tray.append(shaker);
}
