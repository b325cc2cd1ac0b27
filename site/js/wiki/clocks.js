// A stat block's clock, written as `clock: 2/4`. A tap fills a segment, for this reader and this visit only.
import { button, findAll, make, onTap } from "./dom.js";

const CLOCK = /^\s*clock:\s*(?:(\d{1,2})\s*(?:\/|of)\s*)?(\d{1,2})\s*$/i;

function draw(clock, filled, size) {
  const face = make("i");
  face.style.setProperty("--filled", filled);
  face.style.setProperty("--size", size);
  Object.assign(clock.dataset, { filled, size });
  clock.replaceChildren(face, `Clock ${filled} of ${size}`);
  return clock;
}

export function makeClocks(root) {
  for (const code of findAll(root, "code, tt")) {
    const [, filled = 0, size] = CLOCK.exec(code.textContent) ?? [];
    const isAClock = Number(size) > 0 && Number(filled) <= Number(size) && !code.closest("a[href], button");
    if (isAClock) code.replaceChildren(draw(button("counterpool-clock"), Number(filled), Number(size)));
  }
}

export function listenToClocks() {
  onTap(".counterpool-clock", (clock) => {
    const size = Number(clock.dataset.size);
    draw(clock, (Number(clock.dataset.filled) + 1) % (size + 1), size);
  });
}
