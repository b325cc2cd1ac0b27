// Asking the page's one Python, which runs in a hidden frame from our own origin.
import { make } from "./dom.js";
import { site } from "./site.js";

const SILENCE = 3000; // milliseconds after the frame has loaded
const BLOCKED = "Counterpool’s frame did not load. Check the connection, and that this site allows frames.";
const waiting = new Map();
let started;
let asked = 0;

function start() {
  const frame = make("iframe", { src: `${site}wiki.html`, title: "Counterpool’s dice" });
  frame.style.setProperty("display", "none", "important");
  const listening = new AbortController();
  return new Promise((resolve) => {
    let timer;

    /** The next request starts afresh. */
    function fail(error) {
      listening.abort();
      frame.remove();
      started = undefined;
      for (const answer of waiting.values()) answer({ error, isFailure: true });
      waiting.clear();
      resolve();
    }

    function hear({ data, source }) {
      if (source !== frame.contentWindow) return;
      clearTimeout(timer);
      frame.onload = null;
      if (data.counterpool === "listening") resolve(source);
      else if (data.counterpool === "failed") fail(String(data.error));
      else if (data.counterpool === "answer") waiting.get(data.id)?.(JSON.parse(data.answer));
    }

    addEventListener("message", hear, { signal: listening.signal });
    frame.onload = () => (timer = setTimeout(fail, SILENCE, BLOCKED));
    // Outside the body, which some sites replace.
    document.documentElement.append(frame);
  });
}

export async function ask(request) {
  asked += 1;
  const id = asked;
  const answered = new Promise((resolve) => waiting.set(id, resolve));
  started ??= start();
  (await started)?.postMessage({ counterpool: "ask", id, request: JSON.stringify(request) }, "*");
  return answered.finally(() => waiting.delete(id));
}

/** A pointer on one of our buttons, or the keyboard's focus. */
export function startOnIntent() {
  function notice({ target }) {
    if (target.closest?.(".counterpool-roll, .counterpool-bar > button")) started ??= start();
  }
  for (const type of ["pointerover", "focusin"]) addEventListener(type, notice, { capture: true });
}
