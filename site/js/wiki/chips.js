// Chips: dice the size of a word. All that one knows is in its attributes, so a page may move or copy it.
// The build defines PROSE_DICE.
import { tableFor } from "./cells.js";
import { button, findAll, flash, isOffLimits, make, onTap } from "./dom.js";
import { announce, hidePopover, isShowing, showPopover } from "./overlay.js";
import { ask } from "./python.js";
import { rollOn, tableHeadedBy } from "./tables.js";
import { askForDice, listRoll, readersDice, showDice } from "./tray.js";

const PREFIX = /^\s*dice(?:[+-]|-mod)?:\s*/i;
const TABLE = /^\[\[([^\]|]+)(?:\|([^\]]*))?\]\]/;
const MARKED_LINKS = "a.counterpool-dice[href*='#'], .counterpool-dice a[href*='#'], a[href*='ui.chip=']";
const NOT_PROSE = `a, button, input, label, select, summary, textarea, script, style, noscript, code, kbd, samp, svg, math,
  nav, h1, h2, h3, h4, h5, h6, [role=button], [role=link], [role=textbox], .counterpool-chip, .counterpool-bar`;
const latest = new WeakMap(); // each chip's roll, for its popover

function chip(label, data) {
  const made = make("span", { className: "counterpool-chip" }, button("counterpool-roll", make("span", {}, label)));
  Object.assign(made.dataset, data);
  return made;
}

function labelFor(text) {
  const table = TABLE.exec(text);
  const strength = /^[^=]*=(-?\d+)$/.test(text) ? ` ${text.split("=")[1]}` : ""; // "Knife: pain=6" is "Knife 6".
  const chosen = /\|text\((.*?)\)/.exec(text)?.[1] ?? table?.[2];
  return chosen ?? table?.[1].split(/[#^]/).at(-1) ?? text.split("|")[0].replace(/:.*=.*/, strength);
}

export function makeChips(root) {
  for (const link of findAll(root, MARKED_LINKS)) {
    link.replaceWith(chip(link.textContent, { link: link.hash.slice(1) }));
  }
  for (const marked of findAll(root, "code, tt, .counterpool-dice")) {
    const written = marked.textContent;
    const isMarked = marked.matches(".counterpool-dice") || PREFIX.test(written);
    if (!isMarked || marked.querySelector(".counterpool-chip") || marked.closest("a[href], button")) continue;
    const text = (marked.dataset.dice ?? written).replace(PREFIX, "").trim();
    if (text) marked.replaceChildren(chip(marked.dataset.dice ? written : labelFor(text), { text, written }));
  }
}

export function makeChipsInProse(root) {
  const pattern = new RegExp(PROSE_DICE, "g");
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const found = [];
  while (texts.nextNode()) {
    const { data, parentElement } = texts.currentNode;
    const dice = [...data.matchAll(pattern)];
    if (dice.length && !parentElement.closest(NOT_PROSE) && !isOffLimits(parentElement)) {
      found.push([texts.currentNode, dice]);
    }
  }
  for (const [node, dice] of found) {
    for (const { 0: text, index } of dice.reverse()) {
      const piece = node.splitText(index);
      piece.splitText(text.length);
      piece.replaceWith(chip(text, { text, prose: "" }));
    }
  }
}

function requestFor({ dataset }) {
  return { text: dataset.text, link: dataset.link, isProse: "prose" in dataset, dice: readersDice() };
}

async function roll(chip) {
  const [control] = chip.children;
  if (control.hasAttribute("aria-busy")) return;
  const reference = TABLE.exec(chip.dataset.text ?? "")?.[1];
  const headed = tableHeadedBy(chip);
  control.setAttribute("aria-busy", true);
  const answer = await (reference || headed
    ? rollOn(headed ?? tableFor(reference))
    : ask({ do: "roll", ...requestFor(chip) }));
  control.removeAttribute("aria-busy");
  if (answer.error) return refuse(chip, answer);
  if (!answer.rolled) return askForDice(answer.yours, control, () => roll(chip));
  if (answer.yours) showDice(answer.yours, control);
  draw(chip, answer.rolled, { withText: !headed });
  listRoll(answer, control);
  latest.set(chip, answer);
  showPopover(control, answer.rolled);
  if (!(reference || headed)) addOdds(chip);
}

/** A table's row stands after the button, where it can wrap as the sentence does. */
function draw(chip, { result, text }, { withText }) {
  const [control] = chip.children;
  const isARow = withText && text !== undefined;
  const shown = make("b", {}, isARow ? text : result);
  chip.classList.remove("counterpool-unread");
  control.nextSibling?.remove();
  control.replaceChildren(control.firstChild, ...(isARow ? [] : [" ", shown]));
  if (isARow) control.after(make("span", {}, " ", shown));
  flash(shown);
}

/** A chip that cannot be read goes back to its text. One that only lacked Python can be tried again. */
function refuse(chip, { error, isFailure }) {
  const [control] = chip.children;
  if (!isFailure) {
    chip.classList.add("counterpool-unread");
    control.replaceChildren(make("span", {}, chip.dataset.written ?? control.firstChild.textContent));
  }
  showPopover(control, { lines: [error] });
  announce(error);
}

async function addOdds(chip) {
  const before = latest.get(chip);
  const { odds } = await ask({ do: "odds", ...requestFor(chip), number: before?.number });
  const [control] = chip.children;
  const isWanted = isShowing(control) || control.matches(":hover");
  if (odds && isWanted && latest.get(chip) === before) showPopover(control, { ...before?.rolled, odds });
}

export function listenToChips() {
  onTap(".counterpool-roll", (control) => roll(control.parentElement));
  addEventListener("pointerover", ({ target, pointerType }) => {
    const chip = pointerType === "mouse" && target.closest?.(".counterpool-roll")?.parentElement;
    if (chip && !TABLE.test(chip.dataset.text ?? "") && !tableHeadedBy(chip) && !isShowing(chip.firstChild))
      addOdds(chip);
  });
  addEventListener("pointerout", ({ target, relatedTarget, pointerType }) => {
    const control = pointerType === "mouse" && target.closest?.(".counterpool-roll");
    if (control && !control.contains(relatedTarget)) hidePopover();
  });
}
