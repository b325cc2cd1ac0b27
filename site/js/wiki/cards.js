// Each link marked `class="counterpool"`, or inside an element so marked, becomes a card: a frame that sizes itself.
// A frame only ever shows the embed.html beside this script, whatever site the link names.
import { findAll, make } from "./dom.js";
import { site } from "./site.js";

const TALLEST = 4000;
const STYLE =
  "display:block;width:100%;max-width:560px;height:170px;margin:8px 0;" +
  "border:1px solid #8886;border-radius:12px;box-sizing:border-box";
const cards = new WeakSet();

export function makeCards(root) {
  for (const link of findAll(root, "a.counterpool[href*='#'], .counterpool a[href*='#']")) {
    const src = `${site}embed.html${link.hash}`;
    const frame = make("iframe", { loading: "lazy", title: link.textContent, allow: "clipboard-write", src });
    frame.style.cssText = STYLE;
    cards.add(frame);
    link.replaceWith(frame);
  }
}

export function listenToCards() {
  addEventListener("message", ({ data, source }) => {
    if (data?.counterpool !== "height") return;
    const frame = [...document.querySelectorAll("iframe")].find((each) => each.contentWindow === source);
    if (cards.has(frame)) frame.style.height = `${Math.min(Number(data.height), TALLEST) + 2}px`;
  });
}
