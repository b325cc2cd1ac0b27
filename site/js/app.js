// The entry for the full app.
import { sayWhatArrived } from "./boot/arrival.js";
import { applyTheme, savedHints } from "./boot/hints.js";
import { showLinkEarly } from "./boot/prerender.js";
import { startPython } from "./boot/python.js";
import { Bridge } from "./bridge/bridge.js";
import { deviceEffects, deviceFacts, watchDevice } from "./device/device.js";
import { discordEffects } from "./device/discord.js";
import { format1Effects } from "./device/format-1.js";
import { liveEffects } from "./device/live.js";
import { offlineEffects, storeForOffline } from "./device/offline.js";
import { Store } from "./device/store.js";
import { makeSnapshotWhenIdle } from "./snapshot/keeper.js";

const root = document.documentElement;
const hints = savedHints();
applyTheme(hints.theme);
root.dataset.skin = hints.skin ?? "felt";
// Until we know that the prerendered odds are the right ones, they stay hidden.
root.toggleAttribute("data-stale", Boolean(location.hash || hints.home));
root.toggleAttribute("data-booting", true);

// A tab opened from a sandboxed frame is sandboxed too, and there a worker fails silently.
const python = startPython({ worker: globalThis.origin !== "null" });
const store = new Store(() => bridge.tell("shell.news.stored"));
const effects = { ...deviceEffects, ...offlineEffects, ...format1Effects, ...liveEffects, ...discordEffects };
const bridge = new Bridge({ ...effects, ...store.effects });
watchDevice(bridge);

async function surroundings() {
  const storage = await store.open();
  return { device: deviceFacts(), storage };
}

bridge
  .start(python, surroundings)
  .then(() => storeForOffline(bridge))
  .then(makeSnapshotWhenIdle);

addEventListener("DOMContentLoaded", () => {
  const oddsAreRight = showLinkEarly(location.hash.slice(1) || hints.home);
  if (root.dataset.state !== "loading") return;
  sayWhatArrived();
  root.toggleAttribute("data-stale", !oddsAreRight || hints.odds === false || bridge.touched);
});
