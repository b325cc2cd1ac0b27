// The entry for embed.html. It shows a still card, and starts Python only on the first tap.
import { applyTheme } from "./boot/hints.js";
import { preloadPyScript, startPython } from "./boot/python.js";
import { drawStill, readLink } from "./boot/still.js";
import { Bridge } from "./bridge/bridge.js";
import { listenForOpening } from "./bridge/opening.js";
import { makeSnapshotWhenIdle } from "./snapshot/keeper.js";

const LIVE_AT_ONCE = 3;
const root = document.documentElement;
const base = new URL(".", location.href).href;
const sandboxed = globalThis.origin === "null";

if (location.protocol !== "file:") {
  const content = document.currentScript.dataset.policy.replaceAll("'self'", base);
  document.head.append(Object.assign(document.createElement("meta"), { httpEquiv: "Content-Security-Policy", content }));
}
const followTheme = () => applyTheme(readLink().get("ui.theme")?.toLowerCase().replace(/\W+$/, ""));
followTheme();

const bridge = new Bridge({ reveal: ({ id }) => scrollWithin(document.getElementById(id)) });
listenForOpening();
const usedSince = new Set(); // the other embeds that have been used since this one was

function wake() {
  if (!root.hasAttribute("data-still")) return;
  root.removeAttribute("data-still");
  root.toggleAttribute("data-booting", true);
  preloadPyScript();
  // A worker fails silently in a sandbox, so there Python takes the main thread.
  const python = startPython({ worker: !sandboxed });
  const device = { base, embedded: true, zone: -new Date().getTimezoneOffset() };
  bridge.start(python, () => ({ device, storage: { trouble: "blocked" } })).then(makeSnapshotWhenIdle);
}

/** Scrolls this frame alone, never the wiki around it. */
function scrollWithin(element) {
  const overflow = element.getBoundingClientRect().bottom - innerHeight;
  if (overflow > 0) scrollBy(0, overflow);
}

bridge.onTouch = () => {
  wake();
  usedSince.clear();
  for (let index = 0; index < parent.length; index += 1) {
    if (parent[index] !== window) parent[index].postMessage({ counterpool: "used" }, "*");
  }
};

// Each live embed holds a whole Python. Reloading frees it, and the history entry keeps the card as it was.
addEventListener("message", ({ data, source }) => {
  if (data?.counterpool !== "used" || root.hasAttribute("data-still")) return;
  if (usedSince.add(source).size < LIVE_AT_ONCE) return;
  if (root.dataset.state === "ready") history.replaceState({ ...history.state, card: document.getElementById("screen").innerHTML, version: root.dataset.version }, "");
  if (sandboxed) window.name = JSON.stringify({ asleep: history.state });
  location.reload();
});

// A sandboxed frame gets a new origin with each load, and loses its history entry. Only its name carries over.
if (sandboxed && window.name.startsWith('{"asleep":')) {
  const { asleep } = JSON.parse(window.name);
  if (asleep?.fragment === location.hash.slice(1)) history.replaceState(asleep, "");
}

addEventListener("hashchange", followTheme);
addEventListener("DOMContentLoaded", () => {
  // A card kept by another version has controls that name that version's actions.
  if (history.state?.card && history.state.version === root.dataset.version) document.getElementById("screen").innerHTML = history.state.card;
  else drawStill();
  new ResizeObserver(() => parent.postMessage({ counterpool: "height", height: Math.ceil(document.body.offsetHeight) }, "*")).observe(document.body);
  if (parent === window) wake();
});
