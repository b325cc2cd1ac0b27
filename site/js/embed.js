// The script for a wiki's page. It finds what the page has marked, and draws what Python answers, always as text.
// The build defines PAGE_STYLE.
import { listenToCards, makeCards } from "./wiki/cards.js";
import { listenToChips, makeChips, makeChipsInProse } from "./wiki/chips.js";
import { listenToClocks, makeClocks } from "./wiki/clocks.js";
import { styleSheet } from "./wiki/dom.js";
import { startOnIntent } from "./wiki/python.js";
import { findsPlainDice, options } from "./wiki/site.js";
import { listenToTables, makeTables } from "./wiki/tables.js";

const RUNNING = Symbol.for("counterpool");
const changed = new Set();

function scan(root) {
  makeCards(root);
  makeChips(root);
  makeClocks(root);
  if (options.isAuto) makeChipsInProse(root);
}

/** Some sites swap a page's content without loading another, and some morph it in place. */
const observer = new MutationObserver((records) => {
  if (!changed.size) setTimeout(scanWhatChanged);
  for (const { target } of records) changed.add(target instanceof Element ? target : target.parentElement);
});

function scanWhatChanged() {
  for (const root of changed) if (root?.isConnected) scan(root);
  makeTables();
  changed.clear();
  observer.takeRecords();
}

function scanAll() {
  changed.add(document.body);
  scanWhatChanged();
}

function start() {
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, styleSheet(PAGE_STYLE)];
  for (const listen of [listenToCards, listenToChips, listenToClocks, listenToTables, startOnIntent]) listen();
  scanAll();
  const watched = { childList: true, characterData: true, attributeFilter: ["class", "href"] };
  observer.observe(document.documentElement, { subtree: true, ...watched });
}

function whenParsed(step) {
  if (document.readyState === "loading") addEventListener("DOMContentLoaded", step);
  else step();
}

// A page may have the script's line once for each thing that was pasted into it.
if (!window[RUNNING]) {
  window[RUNNING] = { options, scanAll };
  whenParsed(start);
} else if (findsPlainDice) {
  window[RUNNING].options.isAuto = true;
  whenParsed(window[RUNNING].scanAll);
}
