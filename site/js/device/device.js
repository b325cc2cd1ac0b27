// What this browser can do: installing, staying awake, keeping storage.
import { applyTheme, saveHints } from "../boot/hints.js";

const wide = matchMedia("(min-width: 50rem)");
let awake = false;
let wakeLock = null;
let askedToPersist = false;

export function deviceFacts() {
  const installed = matchMedia("(display-mode: standalone)").matches || navigator.standalone;
  const ios = /iPhone|iPad/.test(navigator.userAgent) || (/Macintosh/.test(navigator.userAgent) && navigator.maxTouchPoints > 1);
  return {
    base: new URL(".", location.href).href,
    zone: -new Date().getTimezoneOffset(),
    wide: wide.matches,
    can_share: "share" in navigator,
    can_stay_awake: "wakeLock" in navigator,
    install: installed ? "installed" : ios ? "ios" : "",
  };
}

export function watchDevice(bridge) {
  const tell = (news) => bridge.tell("shell.news.device", { changes: news });
  let prompt;
  wide.addEventListener("change", () => tell({ wide: wide.matches }));
  addEventListener("beforeinstallprompt", (event) => {
    prompt = event;
    tell({ install: "prompt" });
  });
  addEventListener("appinstalled", () => tell({ install: "installed" }));
  addEventListener("click", ({ target }) => {
    if (!target.closest?.("[data-install]")) return;
    prompt.prompt();
    tell({ install: "" });
  });
  document.addEventListener("visibilitychange", holdScreen);
  addEventListener("click", holdScreen); // Safari grants the lock only after a tap.
  navigator.storage?.persisted?.().then((persistent) => persistent && tell({ persistent }), () => {});
}

async function holdScreen() {
  try {
    if (!awake) await wakeLock?.release();
    else if (!document.hidden && (!wakeLock || wakeLock.released)) wakeLock = await navigator.wakeLock.request("screen");
  } catch {
    // Refused, as on a low battery. At the next tap, or when the page is next shown, we ask again.
  }
}

export const deviceEffects = {
  prefs({ theme, skin, odds, shortcuts, sound, awake: wanted, home }) {
    applyTheme(theme);
    saveHints({ theme, skin, odds, home });
    document.documentElement.dataset.sound = sound;
    document.documentElement.dataset.shortcuts = shortcuts;
    awake = wanted;
    holdScreen();
  },
  async persist(_, bridge) {
    if (askedToPersist) return;
    askedToPersist = true;
    if (await navigator.storage?.persist?.().catch(() => false)) bridge.tell("shell.news.device", { changes: { persistent: true } });
  },
};
