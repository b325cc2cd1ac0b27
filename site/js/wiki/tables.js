// Random tables: a bar with Roll above each one. A table is read afresh at each tap, as the page may have changed it.
// The build defines PROSE_DICE.
import { cellsOf, rowsOf, tableFor, wordsOf } from "./cells.js";
import { button, findAll, flash, make, onTap } from "./dom.js";
import { announce } from "./overlay.js";
import { ask } from "./python.js";
import { options } from "./site.js";
import { listRoll } from "./tray.js";

const LIT = "data-counterpool-rolled";
const ITSELF = "";
const DICE_HEADING = new RegExp(`^(?:(?:dice )?roll:? ?)?\\(?(?:${PROSE_DICE})\\)?(?: roll| result)?$`, "i");
const barOf = (table) =>
  table.previousElementSibling?.matches(".counterpool-bar") ? table.previousElementSibling : null;

function hasADiceHeading(table) {
  const firstCells = [...table.rows].slice(0, 2).filter((row) => row.cells.length > 1);
  const isDice = (heading) => /^dice:/i.test(heading) || (options.isAuto && DICE_HEADING.test(heading));
  const [heading, next] = firstCells.map((row) => wordsOf(row.cells[0]).trim());
  return table.rows.length > 1 && isDice(heading ?? "") && !isDice(next ?? "");
}

export function makeTables() {
  const marked = findAll(document.body, ".counterpool-table");
  const inside = marked.map((each) => (each.matches("table, ol, ul") ? each : each.querySelector("table, ol, ul")));
  const tables = new Set([...inside.filter(Boolean), ...findAll(document.body, "table").filter(hasADiceHeading)]);
  for (const bar of document.querySelectorAll(".counterpool-bar")) {
    if (!tables.has(bar.nextElementSibling)) bar.remove();
  }
  for (const table of tables) {
    if (barOf(table)) continue;
    const chances = button("counterpool-chances", "Chances");
    chances.setAttribute("aria-pressed", false);
    table.before(
      make("div", { className: "counterpool-bar" }, button("counterpool-pick", "Roll"), chances, make("span")),
    );
  }
}

/** The table whose dice heading a chip is, if it is one. */
export function tableHeadedBy(chip) {
  const table = chip.closest("table");
  const cell = chip.closest("td, th");
  const heading = table && barOf(table) && [...table.rows].find((row) => row.cells.length > 1)?.cells[0];
  return heading && heading === cell ? table : null;
}

/** Python gets this table's cells, and then those of each table that it says a row names. */
export async function rollOn(table) {
  const found = new Map([[ITSELF, table]]);
  let answer = { wants: [] };
  while (answer.wants) {
    for (const reference of answer.wants) found.set(reference, tableFor(reference));
    const tables = Object.fromEntries([...found].map(([reference, each]) => [reference, each && cellsOf(each)]));
    answer = await ask({ do: "table", tables });
  }
  for (const each of found.values()) {
    for (const row of each ? rowsOf(each) : []) row.removeAttribute(LIT);
    if (each) barOf(each)?.lastChild.replaceChildren(); // Its last result goes with its lit row.
  }
  for (const [reference, place] of answer.rolled?.rows ?? [])
    rowsOf(found.get(reference))[place]?.setAttribute(LIT, "");
  if (table && barOf(table)) say(barOf(table), answer);
  return answer;
}

function say(bar, { rolled, error }) {
  bar.lastChild.replaceChildren(...(rolled ? [`Rolled ${rolled.result}: `, make("b", {}, rolled.text)] : [error]));
  flash(bar.lastChild);
}

async function whileBusy(control, work) {
  if (control.hasAttribute("aria-busy")) return;
  control.setAttribute("aria-busy", true);
  const bar = control.parentElement;
  const answer = await work(bar.nextElementSibling, bar);
  control.removeAttribute("aria-busy");
  if (answer.error) announce(answer.error);
  else if (answer.rolled) listRoll(answer, control);
}

async function toggleChances(table, bar) {
  const shown = table.querySelectorAll(".counterpool-chance");
  for (const chance of shown) chance.remove();
  const answer = shown.length ? {} : await ask({ do: "table", chances: true, tables: { [ITSELF]: cellsOf(table) } });
  for (const [place, chance] of answer.chances ?? []) {
    const row = rowsOf(table)[place];
    (row.cells ? row.lastElementChild : row).append(make("span", { className: "counterpool-chance" }, ` ${chance}`));
  }
  bar.querySelector(".counterpool-chances").setAttribute("aria-pressed", Boolean(answer.chances));
  if (answer.error) say(bar, answer);
  return answer;
}

export function listenToTables() {
  onTap(".counterpool-pick", (control) => whileBusy(control, rollOn));
  onTap(".counterpool-chances", (control) => whileBusy(control, toggleChances));
}
