// Reading a table or a list off the page, and finding the one that a link or a name leads to.
const LISTS = "table, ol, ul";
const HEADINGS = "h1, h2, h3, h4, h5, h6";
const NOT_ITS_WORDS = `.counterpool-chance, .counterpool-bar, .headerlink, .mw-editsection, .reference, .footnote-ref,
  [role=anchor], script, style`;
const BLOCKS = "br, p, div, li";
const keyFor = (name) => name.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");

export const rowsOf = (table) => [...(table.rows ?? table.children)].filter((row) => row.matches("tr, li"));

/** With `links`, a link to an anchor on this page is written as `[[#anchor|words]]`. */
export function wordsOf(node, links = false) {
  if (!(node instanceof Element)) return node instanceof Text ? node.data : "";
  if (node.matches(NOT_ITS_WORDS)) return "";
  if (node.matches(".counterpool-chip")) return chipWords(node);
  const words = [...node.childNodes].map((child) => wordsOf(child, links)).join("");
  const isOnThisPage = node.matches("a[href*='#']") && node.href.split("#")[0] === location.href.split("#")[0];
  if (links && isOnThisPage) return `[[${node.hash}|${words.replace(/[[\]]/g, "")}]]`;
  return node.matches(BLOCKS) ? ` ${words} ` : words;
}

function chipWords({ dataset, firstChild }) {
  if (dataset.link) return firstChild.firstChild.textContent;
  return `${/^\s*dice/i.test(dataset.written ?? "") ? "dice: " : ""}${dataset.text.replace(/\|[^\]]*$/, "")}`;
}

export function cellsOf(table) {
  const rows = rowsOf(table);
  const about = { name: nameOf(table), dice: table.closest("[data-dice]")?.dataset.dice ?? "" };
  if (!table.rows) return { ...about, items: rows.map((item) => wordsOf(item, true).trim()) };
  const hasHeading = Boolean(rows[0]) && [...rows[0].cells].every((cell) => cell.matches("th"));
  return { ...about, hasHeading, rows: rows.map((row) => [...row.cells].map((cell) => wordsOf(cell, true))) };
}

const landmarks = () => [...document.querySelectorAll(`${HEADINGS}, ${LISTS}`)];
const isAfter = (element, other) => other.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING;

/** Its caption, or else the heading that it comes first under. */
function nameOf(table) {
  const all = landmarks();
  const before = table.caption ?? all[all.indexOf(table) - 1];
  return before && !before.matches(LISTS) ? wordsOf(before).trim() : "";
}

/** The table that an element is or holds, or else the next one before any heading. */
function tableAt(element) {
  if (element.matches(LISTS)) return element;
  const next = landmarks().find(
    (each) => isAfter(each, element) && !(element.contains(each) && each.matches(HEADINGS)),
  );
  return next?.matches(LISTS) ? next : null;
}

/** Obsidian writes `^id` after a block. Other sites show that as text, in the block's last row or after it. */
function tableWithBlockId(id) {
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { data, parentElement } = texts.currentNode;
    if (data.trim().split(/\s+/).at(-1) !== `^${id}` || parentElement.closest("code")) continue;
    const before = landmarks().findLast((each) => isAfter(parentElement, each));
    return before?.matches(LISTS) ? before : null;
  }
  return null;
}

/** `reference` is an anchor, a table's name, or a wiki's link such as `Docks#Loot` or `Docks^loot`. */
export function tableFor(reference) {
  let name = reference.split(/[#^]/).at(-1).trim();
  try {
    name = decodeURIComponent(name);
  } catch {
    // It has a percent sign of its own.
  }
  const anchored = document.getElementById(name) ?? document.querySelector(`[data-block-id="${CSS.escape(name)}"]`);
  const isNamed = (element) => keyFor(wordsOf(element)) === keyFor(name);
  const titles = [...document.querySelectorAll(`${HEADINGS}, caption`)].filter(isNamed);
  const tables = [anchored, ...titles].map(
    (each) => each && (each.matches("caption") ? each.parentElement : tableAt(each)),
  );
  return tables.find(Boolean) ?? (reference.includes("^") ? tableWithBlockId(name) : null);
}
