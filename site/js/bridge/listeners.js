// Turning what the user does into events. All of it is delegated, since elements come and go.
import { tryAgain } from "../boot/retry.js";
import { shakeTheDice } from "../boot/waiting.js";
import { listenToCharts } from "./charts.js";
import { staysOnThePage } from "./dialog-history.js";
import { ignoreDoubleTaps } from "./double-tap.js";
import { isUnsent, markSent, markUnsent } from "./fields.js";
import { upload } from "./files.js";
import { copy, handOver, share } from "./sharing.js";

const root = document.documentElement;
const TYPED = "input[data-do]:is([type=text], [type=number], :not([type])), textarea[data-do]";
const TAKES_KEYS = "textarea, select, dialog, input:not([type=radio], [type=checkbox])";
const PAUSE_IN_TYPING = 600;

export function listen(bridge) {
  ignoreDoubleTaps();
  listenToTaps(bridge);
  listenToFields(bridge);
  listenToForms(bridge);
  listenToDialogs(bridge);
  listenToTheDock();
  listenToShortcuts(bridge);
  listenToCharts();
  addEventListener("popstate", () => {
    leaveField();
    if (!staysOnThePage(() => bridge.send("shell.nav.close"))) bridge.followLink();
  });
}

/** The address, and what this entry of the browser's history knows beyond it. */
export function currentLink() {
  return { fragment: location.hash.slice(1), place: history.state };
}

function listenToTaps(bridge) {
  addEventListener("click", (event) => {
    const control = event.target.closest?.("button, a[data-do]");
    if (!control) return;
    const opensNewTab = control.href && (event.ctrlKey || event.metaKey);
    if (opensNewTab) return;
    const { dataset } = control;
    if (control.id === "roll") shakeTheDice();
    if (dataset.copy) copy(dataset.copy);
    else if (dataset.share) share(dataset);
    if (dataset.do) {
      event.preventDefault();
      // Safari leaves focus in a field when a button is tapped, so its change would come too late.
      leaveField();
      // A link that is on the page is out of date until Python has answered all that came before.
      if (dataset.link && !root.hasAttribute("data-stale")) {
        const tapped = { ...dataset }; // The page may be redrawn while the share sheet is up.
        handOver(tapped).then((handed) => bridge.send(tapped.do, { ...tapped, handed }));
      } else sendControl(bridge, control);
    } else if (dataset.step) step(bridge, document.getElementById(dataset.for), Number(dataset.step));
    else if ("retry" in dataset) tryAgain();
  });
}

function listenToFields(bridge) {
  let pause;
  // Words are also saved at a pause, though the field stays the user's until they leave it. Numbers are not,
  // since the 15 on the way to a refused 150 must not be taken.
  addEventListener("input", ({ target: field }) => {
    clearTimeout(pause);
    if (field.dataset.live) return sendField(bridge, field);
    markUnsent(field);
    const holdsWords = field.matches(TYPED) && ["text", "textarea"].includes(field.type) && field.value.trim();
    if (holdsWords) pause = setTimeout(sendIfUnsent, PAUSE_IN_TYPING, field);
  });

  function sendIfUnsent(field) {
    if (field === document.activeElement && isUnsent(field)) sendControl(bridge, field, { value: field.value });
  }

  addEventListener("change", ({ target: field }) => {
    if (field.type === "file") sendFile(bridge, field);
    else if (field.dataset.do) sendField(bridge, field);
  });

  // Typing that ends where it began fires no change, and the field would wait for one for ever.
  addEventListener("focusout", ({ target: field }) => {
    if (field.matches?.(TYPED) && isUnsent(field)) sendField(bridge, field);
  });
}

function listenToForms(bridge) {
  addEventListener("submit", (event) => {
    event.preventDefault();
    const { target: form, submitter } = event;
    // Safari leaves focus in a field here too, so one that is sent by itself may not have been yet.
    for (const field of form.elements) {
      if (field.matches(TYPED) && isUnsent(field)) sendField(bridge, field);
    }
    const values = Object.fromEntries(new FormData(form));
    if (submitter?.name) values[submitter.name] = submitter.value;
    const number = sendControl(bridge, form, values);
    for (const field of form.elements) markSent(field, number);
    if (document.activeElement.name === "number" && form.elements.name) {
      form.elements.name.focus(); // ready for the next term or trait
      form.elements.name.select();
    }
  });
}

function listenToDialogs(bridge) {
  const close = () => bridge.send("shell.nav.close");
  addEventListener("click", (event) => {
    if (event.target.id === "dialog" && isOutside(event)) close();
  });

  function closeOnEscape(event) {
    if (event.target.id !== "dialog") return;
    event.preventDefault();
    close();
  }
  addEventListener("cancel", closeOnEscape, { capture: true });
}

/** Its odds open over the page, so they close when the user turns to anything else. */
function listenToTheDock() {
  for (const type of ["pointerdown", "focusin", "keydown"]) {
    addEventListener(type, ({ target, key }) => {
      const open = document.querySelector(".dock details[open]");
      const turnsAway = key ? key === "Escape" : open && !open.contains(target) && !target.contains?.(open);
      if (open && turnsAway) open.open = false;
    });
  }
}

function listenToShortcuts(bridge) {
  addEventListener("keydown", (event) => {
    const isForSomethingElse = event.target.closest?.(TAKES_KEYS) || event.ctrlKey || event.metaKey || event.altKey;
    if (isForSomethingElse || root.dataset.shortcuts === "false") return;
    const digit = /^Digit([1-8])$/.exec(event.code)?.[1];
    const key = event.key.toLowerCase();
    if (digit) step(bridge, document.querySelectorAll("[data-size]")[digit - 1], event.shiftKey ? -1 : 1);
    else if (key === "r" && !event.repeat) document.getElementById("roll")?.click();
    else if (key === "u" && !event.repeat) bridge.send(event.shiftKey ? "shell.undo.redo" : "shell.undo.undo");
  });
}

/** Sends what is being typed, ahead of whatever comes next. */
function leaveField() {
  if (document.activeElement?.matches(TYPED)) document.activeElement.blur();
}

function sendControl(bridge, control, values = {}) {
  return bridge.send(control.dataset.do, { ...control.dataset, ...values });
}

function sendField(bridge, field) {
  const value = field.type === "checkbox" && !field.checked ? "" : field.value;
  markSent(field, sendControl(bridge, field, { value }));
}

function step(bridge, field, by) {
  if (!field) return;
  const wanted = Number(field.value) + by;
  if ((by < 0 && wanted < Number(field.min)) || (by > 0 && field.max && wanted > Number(field.max))) return;
  field.value = wanted;
  sendField(bridge, field);
}

async function sendFile(bridge, input) {
  const [file] = input.files;
  if (!file) return;
  sendControl(bridge, input, { file: await upload(file, Number(input.dataset.limit ?? Infinity)) });
  input.value = "";
}

function isOutside({ target, clientX, clientY }) {
  const box = target.getBoundingClientRect();
  return clientX < box.left || clientX > box.right || clientY < box.top || clientY > box.bottom;
}
