// Making and finding elements on a page that is not ours.
const EDITORS = "[contenteditable]:not([contenteditable=false]), .CodeMirror, .cm-editor, .ace_editor, .monaco-editor";

/** Children that are strings go in as text. */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export const button = (className, ...children) => make("button", { type: "button", className }, ...children);

/** Unlike a style element, this passes a page's content policy and outlasts a swap of its head. */
export function styleSheet(text) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(text);
  return sheet;
}

export function isOffLimits(element) {
  return document.designMode === "on" || Boolean(element.closest(`${EDITORS}, pre, .counterpool-off`));
}

/** The elements that match, in a root or around it, less those in an editor. */
export function findAll(root, selector) {
  const found = [root.closest(selector), ...root.querySelectorAll(selector)];
  return found.filter((element) => element && !isOffLimits(element));
}

/** Delegated, and before the page's own handlers, since a tap on ours must not also sort a table or follow a link. */
export function onTap(selector, act) {
  function tapped(event) {
    const element = event.target.closest?.(selector);
    if (!element) return;
    event.preventDefault();
    event.stopPropagation();
    act(element);
  }
  addEventListener("click", tapped, { capture: true });
}

/** So that a result which is the same as the last still looks new. */
export function flash(element) {
  if (!matchMedia("(prefers-reduced-motion: reduce)").matches) element.animate({ opacity: [0.1, 1] }, 350);
}
