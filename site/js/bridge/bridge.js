// The loop's browser half: events go to Python in order, and its HTML and effects come back.
import { isOnTheWayToAFirstRoll } from "../boot/first-roll.js";
import { dropSnapshot, noteGoodStart } from "../snapshot/keeper.js";
import { noteDialog } from "./dialog-history.js";
import { pageEffects } from "./effects.js";
import { settle } from "./fields.js";
import { currentLink, listen } from "./listeners.js";
import { paint } from "./page.js";

const root = document.documentElement;

const pageLoaded = new Promise((resolve) => {
  if (document.readyState === "loading") addEventListener("DOMContentLoaded", resolve);
  else resolve();
});

export class Bridge {
  #effects;
  #python = null;
  #queue = [];
  #isRunning = false;
  #isWhole = false;
  #onReady = () => {};
  // The user's events are numbered, so that a reply can be told from what has been done since.
  #lastSent = 0;
  #lastLink = 0;
  touched = false;
  onTouch = () => {};

  constructor(effects) {
    this.#effects = { ...pageEffects, ...effects };
    listen(this);
  }

  /** Queue something that the user did, and give its number. */
  send(action, args = {}) {
    this.#queue.push({ do: action, args });
    this.#lastSent += 1;
    this.touched = true;
    this.onTouch();
    root.toggleAttribute("data-stale", true);
    this.#run();
    return this.#lastSent;
  }

  /** The address has changed. */
  followLink() {
    this.#lastLink = this.send("shell.nav.arrive", currentLink());
  }

  /** Queue news from the browser. */
  tell(action, args = {}) {
    this.#queue.push({ do: action, args, news: true });
    this.#run();
  }

  /** Begin once Python and the saves are there, and resolve once the whole app is. Earlier taps follow the start. */
  start(python, surroundings) {
    const opening = currentLink();
    const begin = ([started, known]) => {
      const opened = { do: "shell.news.opened", args: known, news: true };
      this.#queue.unshift(opened, { do: "shell.nav.start", args: opening });
      this.#python = started;
      this.#run();
    };
    Promise.all([python, surroundings(), pageLoaded]).then(begin, fail);
    return new Promise((resolve) => {
      this.#onReady = resolve;
    }).then(() => {
      noteGoodStart();
      return new Promise((resolve) => this.#python.whole.then(resolve, failInPart));
    });
  }

  async #run() {
    if (this.#isRunning || !this.#python) return;
    this.#isRunning = true;
    try {
      let isBusy = false;
      while (isBusy || this.#queue.length) {
        if (!(this.#isWhole || this.#queue.every(isOnTheWayToAFirstRoll))) await this.#waitForTheRest();
        const answered = this.#lastSent;
        const events = JSON.stringify(this.#queue.splice(0));
        const reply = JSON.parse(await this.#python.handle(events));
        this.#apply(reply, answered);
        isBusy = reply.busy;
      }
    } catch (error) {
      fail(error);
    }
    this.#isRunning = false;
  }

  /** If the rest of the app will not come, the events that need it are dropped, and the table goes on working. */
  async #waitForTheRest() {
    root.toggleAttribute("data-awaits-rest", true);
    try {
      await this.#python.whole;
      this.#isWhole = true;
    } catch (error) {
      if (root.dataset.state !== "ready") throw error;
      this.#queue = this.#queue.filter(isOnTheWayToAFirstRoll);
      document.getElementById("boot").scrollIntoView({ block: "end" });
    } finally {
      root.removeAttribute("data-awaits-rest");
    }
  }

  /** While Python is `waiting` for storage, the user's events are not yet answered, whatever it sends. */
  #apply({ html, effects, waiting, refused }, answered) {
    if (Object.keys(html).length) paint(html, waiting ? [] : settle(answered, refused));
    for (const effect of effects) {
      // An address from before the user followed a link must not replace that link.
      if (effect.do !== "address" || answered >= this.#lastLink) this.#perform(effect);
    }
    if (html.dialog) noteDialog();
    if (waiting) return;
    if (answered === this.#lastSent) root.removeAttribute("data-stale");
    root.removeAttribute("data-unknown");
    if (root.dataset.state !== "ready") root.dataset.state = "ready";
    this.#onReady();
  }

  async #perform(effect) {
    const answer = await this.#effects[effect.do]?.(effect, this);
    if (effect.ticket) this.tell("shell.news.answered", { ticket: effect.ticket, answer: answer ?? {} });
  }
}

function failInPart(error) {
  document.getElementById("rest-cause").textContent = error.message;
  root.toggleAttribute("data-lacks-rest", true);
}

async function fail(error) {
  if (root.dataset.snapshot === "restored") await dropSnapshot();
  await pageLoaded;
  const lines = String(error?.message ?? error)
    .trim()
    .split("\n");
  document.getElementById("boot-cause").textContent = lines.at(-1);
  root.dataset.state = "failed";
}
