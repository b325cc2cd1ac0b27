// Back closes a dialog. Opening one adds a `top` entry to the history, over a `twin` of the page under it.
// Nothing is taken off when it closes by other means, as that would race with links. Back then passes over the twin.
let isOnTop = Boolean(history.state?.top);
let latest = null;

export function noteDialog() {
  if (isOnTop || window !== top) return;
  history.replaceState({ ...history.state, twin: true }, "");
  history.pushState({ ...history.state, twin: false, top: true }, "");
  isOnTop = true;
  latest = { state: history.state, address: location.href };
}

/** Write the current entry, or a new one. */
export function write(place, address, isNew) {
  isOnTop &&= !isNew;
  history[isNew ? "pushState" : "replaceState"](isOnTop ? { ...place, top: true } : place, "", address);
  latest = { state: history.state, address };
}

/** Says whether a move through the history only left the top entry, and so is no link to follow. */
export function leavesTheTop(closeDialog) {
  const isToTheTwin = isOnTop && history.state?.twin;
  isOnTop = Boolean(history.state?.top);
  if (!isToTheTwin) return false;
  if (latest) history.replaceState({ ...latest.state, top: false }, "", latest.address);
  if (document.getElementById("dialog").open) closeDialog();
  else history.back();
  return true;
}
