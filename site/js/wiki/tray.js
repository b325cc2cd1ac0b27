// The page's one tray: the dice that the reader brings, and the rolls that they have made here.
import { button, make } from "./dom.js";
import { announce, hidePopover, layerNear } from "./overlay.js";
import { ask } from "./python.js";
import { site } from "./site.js";

const KEY = "counterpool-readers-dice";
const ROLLS_LISTED = 50;
const chosen = remembered();
const title = make("summary");
const dice = make("form", { hidden: true });
const rolls = make("ol");
const tray = make("details", { className: "tray" }, title, make("div", {}, dice, rolls));
let shownGame;

function remembered() {
  try {
    return { ...JSON.parse(localStorage.getItem(KEY)) };
  } catch {
    return {};
  }
}

/** By game. The wiki's own storage keeps them for its other pages, where it is allowed to. */
export const readersDice = () => chosen;

function remember(key) {
  if (!dice.reportValidity()) return false;
  chosen[key] = Object.fromEntries(new FormData(dice));
  try {
    localStorage.setItem(KEY, JSON.stringify(chosen));
  } catch {
    // They last for this page.
  }
  return true;
}

function show(near) {
  const layer = layerNear(near);
  title.textContent = rolls.children.length ? `Rolls (${rolls.children.length})` : "Your dice";
  if (tray.isConnected) return;
  layer.append(tray, make("div", { className: "room" }));
  tray.ontoggle = addLinks;
  tray.onkeydown = (event) => {
    event.stopPropagation(); // The page cannot tell that a field has the focus, and would take its keys as shortcuts.
    if (event.key === "Escape") tray.open = false;
  };
}

function field({ id, name, value, low, high }) {
  return make(
    "label",
    {},
    name,
    make("input", { type: "number", name: id, value, min: low, max: high, required: true }),
  );
}

export function showDice({ key, game, fields }, near) {
  if (shownGame !== key) dice.replaceChildren(make("b", {}, `Your dice in ${game}`), ...fields.map(field));
  shownGame = key;
  dice.hidden = false;
  dice.onchange = () => key in chosen && remember(key);
  dice.onsubmit = (event) => event.preventDefault();
  show(near);
}

/** Before a reader's first roll in a game. `roll` then makes the roll that they asked for. */
export function askForDice(yours, near, roll) {
  shownGame = undefined;
  showDice(yours, near);
  const confirm = Object.assign(button("", "Roll"), { type: "submit" });
  const against = make("p", {}, `For “${near.textContent}”, and every later roll.`);
  dice.firstChild.after(against);
  dice.append(confirm);
  dice.onsubmit = (event) => {
    event.preventDefault();
    if (!remember(yours.key)) return;
    confirm.remove();
    against.remove();
    tray.open = false;
    near.focus();
    roll();
  };
  hidePopover();
  tray.open = true;
  announce("Set your dice, then roll.");
  dice.querySelector("input").focus();
}

export function listRoll({ rolled, number }, near) {
  const item = make("li", {}, make("span", {}, rolled.said));
  item.dataset.number = number;
  rolls.prepend(item);
  rolls.children[ROLLS_LISTED]?.remove();
  show(near);
  announce(rolled.said);
  addLinks();
}

/** Only once the tray is open, as writing a link takes the second download. */
async function addLinks() {
  for (const item of tray.open ? rolls.querySelectorAll("[data-number]") : []) {
    const { number } = item.dataset;
    if (!number) continue;
    delete item.dataset.number;
    const { fragment } = await ask({ do: "link", number: Number(number) });
    const link = { href: `${site}#${fragment}`, target: "_blank", rel: "noopener" };
    if (fragment) item.append(" ", make("a", link, "Open in Counterpool"));
  }
}
