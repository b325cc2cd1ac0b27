// The telling of a roll. The style sheet plays its beats while the page is marked, and any tap or key ends them.
import { clatter } from "./sound.js";

const root = document.documentElement;
const MILLISECONDS = 1050;
const VERDICT_SECONDS = 0.72;
const RATTLE = [14, 50, 10, 70, 8, 110, 6];
let timer;

function end() {
  clearTimeout(timer);
  root.removeAttribute("data-telling");
}

for (const type of ["pointerdown", "keydown"]) addEventListener(type, end, { capture: true });

export function tell({ dice, success, sound, vibration }) {
  const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
  end();
  root.toggleAttribute("data-telling", !isStill);
  timer = setTimeout(end, MILLISECONDS);
  if (sound) clatter(dice, success, isStill ? 0.3 : VERDICT_SECONDS);
  if (vibration) navigator.vibrate?.(RATTLE);
}
