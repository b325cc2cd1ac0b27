// What floats over the page: the popover, and the layer that it shares with the tray. The build defines OVERLAY_STYLE.
import { make, styleSheet } from "./dom.js";

const MARGIN = 6;
const popover = make("div", { className: "popover", hidden: true });
const announcer = make("div", { className: "unseen" });
let host;
let anchor;

/** The layer, in the font and the colours that the page has around an element. */
export function layerNear(element) {
  if (!host) {
    host = make("counterpool-layer");
    host.attachShadow({ mode: "open" }).adoptedStyleSheets = [styleSheet(OVERLAY_STYLE)];
    popover.setAttribute("role", "tooltip");
    announcer.setAttribute("aria-live", "polite");
    host.shadowRoot.append(popover, announcer);
    document.documentElement.append(host);
    for (const type of ["pointerdown", "focusout", "popstate"]) addEventListener(type, hidePopover, { capture: true });
    addEventListener("keydown", ({ key }) => key === "Escape" && hidePopover());
    addEventListener("scroll", place, { capture: true, passive: true });
  }
  if (element?.isConnected) {
    const { color, fontFamily } = getComputedStyle(element.closest("p, li, div, body"));
    for (const [name, value] of Object.entries({ ink: color, font: fontFamily, paper: paperUnder(element, color) })) {
      host.style.setProperty(`--${name}`, value);
    }
  }
  return host.shadowRoot;
}

/** The nearest solid background or, with none, whichever of black and white suits the ink. */
function paperUnder(element, ink) {
  for (let each = element.closest("p, li, div, body"); each; each = each.parentElement) {
    const { backgroundColor } = getComputedStyle(each);
    if (!/^rgba|\//.test(backgroundColor)) return backgroundColor;
  }
  return Number(ink.match(/[\d.]+/g)[1]) > 128 ? "#121212" : "#fff";
}

export function announce(text) {
  layerNear();
  // A region that has only just been made is not read out.
  setTimeout(() => announcer.replaceChildren(make("p", {}, text)), 50);
}

export const isShowing = (element) => anchor === element;

export function hidePopover() {
  anchor = undefined;
  popover.hidden = true;
}

export function showPopover(element, { title, dice = [], lines = [], odds }) {
  layerNear(element);
  anchor = element;
  const paragraphs = [...lines, ...(odds?.lines ?? [])].map((line) => make("p", {}, line));
  popover.replaceChildren(...(title ? [make("b", {}, title)] : []), ...dice.map(handful), ...paragraphs);
  if (odds?.bars.length) popover.append(make("div", { className: "bars" }, ...odds.bars.map(bar)));
  popover.hidden = false;
  place();
}

function handful({ name, faces }) {
  const drawn = faces.map(({ text, counts }) => make("span", { className: counts ? "die counts" : "die" }, text));
  return make("div", { className: "dice" }, make("small", {}, name), ...drawn);
}

function bar({ label, height, came_up: cameUp }, place, { length }) {
  const drawn = make("i", { className: cameUp ? "came-up" : "" });
  drawn.style.height = `${Math.max(4, 100 * height)}%`;
  if (place === 0 || place === length - 1) drawn.dataset.label = label;
  return drawn;
}

/** Above its chip where there is room, as a finger covers what is below. */
function place() {
  if (!anchor) return;
  if (!anchor.isConnected) return hidePopover();
  const { left, top, bottom } = anchor.getBoundingClientRect();
  const { offsetWidth, offsetHeight } = popover;
  const furthest = document.documentElement.clientWidth - offsetWidth - MARGIN;
  popover.style.left = `${Math.max(MARGIN, Math.min(left, furthest))}px`;
  popover.style.top = `${top > offsetHeight + 2 * MARGIN ? top - offsetHeight - MARGIN : bottom + MARGIN}px`;
}
