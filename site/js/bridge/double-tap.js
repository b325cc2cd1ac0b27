// Drops the second tap of a double tap, whatever has come under the finger since the first.
const MILLISECONDS = 300;
const PIXELS = 24;
const REPEATING = "[data-step], [data-repeats]";

export function ignoreDoubleTaps() {
  let last = null;
  addEventListener(
    "click",
    (event) => {
      const control = event.target.closest?.("button, a, label, summary, input, dialog") ?? null;
      // A tap on a label is passed on to its field as another click.
      if (last?.control?.control === control && !last.isPassedOn) {
        last.isPassedOn = true;
        return;
      }
      const tap = { control, time: event.timeStamp, x: event.clientX, y: event.clientY, isPointed: event.detail > 0 };
      if (last?.control && isSecondTap(tap, last)) {
        event.preventDefault();
        event.stopImmediatePropagation();
      } else last = tap;
    },
    { capture: true },
  );
}

function isSecondTap(tap, last) {
  const bothRepeat = tap.control?.matches(REPEATING) && last.control.matches(REPEATING);
  if (bothRepeat || tap.time - last.time > MILLISECONDS) return false;
  if (!tap.isPointed || !last.isPointed) return !tap.isPointed && !last.isPointed && tap.control === last.control;
  return Math.hypot(tap.x - last.x, tap.y - last.y) < PIXELS;
}
