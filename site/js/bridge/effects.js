// The effects that work on any page, embeds included.
import { write } from "./dialog-history.js";
import { fileEffects } from "./files.js";
import { tell } from "./telling.js";

let addressTimer;
let recentWrites = [];

addEventListener("popstate", () => clearTimeout(addressTimer));

function address(effect) {
  const { fragment, place, push, title } = effect;
  clearTimeout(addressTimer);
  document.title = title;
  // Browsers throw or go deaf after about a hundred history writes in ten seconds, so a flurry waits its turn.
  recentWrites = recentWrites.filter((time) => time > Date.now() - 10_000);
  if (recentWrites.length >= 60 && !push && recentWrites.at(-1) > Date.now() - 300) {
    addressTimer = setTimeout(address, 300, effect);
    return;
  }
  recentWrites.push(Date.now());
  const moved = push && location.hash !== `#${fragment}`;
  try {
    write(place, `#${fragment}`, moved);
  } catch {
    // Some sandboxed frames have no history to write to.
  }
}

function announce({ text }) {
  // A new node each time, so that the same words twice running are read twice. A modal dialog silences the rest.
  const region = document.getElementById("announcer");
  const dialog = document.querySelector("dialog[open]");
  if (dialog) dialog.ariaNotify?.(text);
  region.append(Object.assign(document.createElement("p"), { textContent: text }));
  while (region.children.length > 3) region.firstChild.remove();
}

export const pageEffects = {
  ...fileEffects,
  address,
  announce,
  // Scrolling at once would lay the page out twice, since later effects change it too.
  reveal: ({ id }) => requestAnimationFrame(() => document.getElementById(id)?.scrollIntoView({ block: "nearest" })),
  skin: ({ skin }) => (document.documentElement.dataset.skin = skin),
  tell,
  report: ({ text }) => console.error(text),
};
