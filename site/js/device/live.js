// The page's side of a live table. Its worker starts at the first request, so nobody else pays for it.
const SITE_PATIENCE = 4000;

const waiting = new Map();
let worker = null;
let lastNumber = 0;
let lastRun = "";
let alarm;

function ask(effect) {
  lastNumber += 1;
  worker.postMessage({ number: lastNumber, effect });
  return new Promise((resolve) => waiting.set(lastNumber, resolve));
}

function giveUp(bridge) {
  worker?.terminate();
  worker = null;
  for (const resolve of waiting.values()) resolve({ trouble: "no worker" });
  waiting.clear();
  bridge.tell("shell.news.live", { news: { run: lastRun, stopped: true } });
}

function start(bridge) {
  worker = new Worker(`${document.documentElement.dataset.app}/live.js`);
  worker.onerror = () => giveUp(bridge);
  worker.onmessage = ({ data: { news, number, answer } }) => {
    if (news) return bridge.tell("shell.news.live", { news });
    waiting.get(number)?.(answer);
    waiting.delete(number);
  };
}

const wake = (hasMoved) => worker && ask({ request: "wake", hasMoved });
addEventListener("online", () => wake(true));
addEventListener("offline", () => wake(true));
document.addEventListener("visibilitychange", () => document.hidden || wake(false));

export const liveEffects = {
  live(effect, bridge) {
    try {
      if (!worker) start(bridge);
    } catch {
      return { trouble: "no worker" }; // as in a sandboxed tab
    }
    lastRun = effect.run ?? lastRun;
    return ask(effect);
  },

  "live-alarm"({ run, milliseconds }, bridge) {
    clearTimeout(alarm);
    alarm = setTimeout(() => bridge.tell("shell.news.live", { news: { run } }), milliseconds);
  },

  "site-relays": () =>
    fetch("relays.json", { cache: "no-store", signal: AbortSignal.timeout(SITE_PATIENCE) })
      .then((response) => response.json())
      .catch(() => ({})),
};
