// Back closes a dialog. Opening one adds a top entry to the history, over a twin of the page under it.
// Nothing is taken off when it closes by other means, as that would race with links. The two then count as one page:
// they have the same `pair`, and a move from one to the other carries on in the same direction.
let here = { state: history.state, address: location.href };

function put(method, state, address) {
  history[method](state, "", address);
  here = { state, address };
}

export function noteDialog() {
  if (history.state?.top || window !== top) return;
  const twin = { ...history.state, pair: Math.random(), top: false };
  history.replaceState(twin, "");
  put("pushState", { ...twin, top: true }, location.href);
}

/** Write the current entry, or a new one. */
export function write(place, address, isNew) {
  const { pair, top } = history.state ?? {};
  put(isNew ? "pushState" : "replaceState", pair && !isNew ? { ...place, pair, top } : place, address);
}

/** Says whether a move through the history stayed within a pair, and so is no link to follow. */
export function staysOnThePage(closeDialog) {
  const left = here;
  const { pair, top } = history.state ?? {};
  here = { state: history.state, address: location.href };
  if (!pair || pair !== left.state?.pair || top === left.state.top) return false;
  put("replaceState", { ...left.state, top }, left.address);
  if (top) history.forward();
  else if (document.getElementById("dialog").open) closeDialog();
  else history.back();
  return true;
}
