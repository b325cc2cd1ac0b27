// IndexedDB, which only puts and gets. What is kept, and how it merges, is decided in Python.
import { realIndexedDB } from "../boot/inert-storage.js";
import { dropSnapshot } from "../snapshot/keeper.js";
import { hasFormat1 } from "./format-1.js";
import { endOf, isTimeout, resultOf, within } from "./requests.js";

const NAME = "counterpool-2";
const STORES = ["facts", "log", "records", "notes"];
const EPOCH = "epoch"; // a note that names one life of the database, so that clearing it shows
const PATIENCE_AT_START = 8000;

function createStores(database) {
  const facts = database.createObjectStore("facts", { autoIncrement: true });
  facts.createIndex("id", "id", { unique: true });
  facts.createIndex("about", "about", { multiEntry: true });
  database.createObjectStore("log", { keyPath: "subject" }).createIndex("place", "place");
  database.createObjectStore("records", { keyPath: "id" });
  database.createObjectStore("notes");
}

function addIfAbsent(store, value, key) {
  store.add(value, key).onerror = (event) => {
    if (event.target.error.name !== "ConstraintError") return;
    event.preventDefault();
    event.stopPropagation();
  };
}

const REQUESTS = {
  async write({ facts, log, records, notes }, batch) {
    const damaged = await Promise.all(batch.replacing.map((id) => resultOf(facts.index("id").getKey(id))));
    for (const position of damaged.filter(Boolean)) facts.delete(position);
    for (const row of batch.rows) {
      addIfAbsent(facts, row);
      if (row.place) addIfAbsent(log, { subject: row.about[0], place: row.place });
    }
    for (const record of batch.records) records.put(record);
    for (const id of batch.removed) records.delete(id);
    for (const [key, text] of Object.entries(batch.notes)) notes.put(text, key);
    return {};
  },

  async rowsAfter({ facts }, { position, limit }) {
    const range = IDBKeyRange.lowerBound(position, true);
    const requests = [facts.getAll(range, limit), facts.getAllKeys(range, limit)];
    const [rows, positions] = await Promise.all(requests.map(resultOf));
    return { rows, position: positions.at(-1) ?? position };
  },

  async rowsBetween({ facts }, { after, through }) {
    return { rows: await resultOf(facts.getAll(IDBKeyRange.bound(after, through, true))) };
  },

  async rowsAbout({ facts }, { subjects }) {
    const requests = subjects.map((subject) => facts.index("about").getAll(subject));
    const histories = await Promise.all(requests.map(resultOf));
    return { rows: histories.flat() };
  },

  async rowsWithIds({ facts }, { ids }) {
    const rows = await Promise.all(ids.map((id) => resultOf(facts.index("id").get(id))));
    return { rows: rows.filter(Boolean) };
  },

  async placesBefore({ log }, { place, limit }) {
    const range = place ? IDBKeyRange.upperBound(place, true) : null;
    const request = log.index("place").openKeyCursor(range, "prev");
    const places = [];
    for (let cursor = await resultOf(request); cursor; cursor = await resultOf(request)) {
      places.push(cursor.key);
      if (places.length === limit) break;
      cursor.continue();
    }
    return { places };
  },

  async counts({ facts, log }) {
    const last = await resultOf(facts.openKeyCursor(null, "prev"));
    return { facts: last?.key ?? 0, rolls: await resultOf(log.count()) };
  },

  async records({ records }) {
    return { records: await resultOf(records.getAll()) };
  },

  async note({ notes }, { key }) {
    return { text: (await resultOf(notes.get(key))) ?? "" };
  },

  async swapNote({ notes }, { key, before, after }) {
    const isSwapped = ((await resultOf(notes.get(key))) ?? "") === before;
    if (isSwapped) notes.put(after, key);
    return { isSwapped };
  },
};

export class Store {
  #database;
  #channel;
  #onChange;
  #staged = new Map(); // the rows of large writes, which come in parts and are stored at once

  effects = {
    "drop-staged": ({ staging }) => void this.#staged.delete(staging),
    "stage-rows": (effect) => this.#stage(effect),
    store: (effect) => (effect.request === "open" ? this.open(effect.patience) : this.#request(effect)),
    pause: ({ milliseconds }) => new Promise((resolve) => setTimeout(resolve, milliseconds)),
  };

  /** `onChange` hears whenever storage may hold something that this tab has not seen. */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** Gives what a start needs, or the trouble. Python asks again unless storage is blocked. */
  async open(patience = PATIENCE_AT_START) {
    if (!realIndexedDB) return { trouble: "blocked" };
    const opening = within(patience, this.#epochAndRecords()).catch(asTroubleOpening);
    const [opened, hasEarlierSaves] = await Promise.all([opening, hasFormat1(patience)]);
    return { ...opened, hasFormat1: hasEarlierSaves };
  }

  async #epochAndRecords() {
    const { records } = await REQUESTS.records(storesOf(await this.#transaction("readonly")));
    const epoch = await epochOf(this.#database);
    if (!this.#channel) this.#listenForChanges();
    return { epoch, records };
  }

  #listenForChanges() {
    this.#channel = new BroadcastChannel(NAME);
    this.#channel.onmessage = this.#onChange;
    document.addEventListener("visibilitychange", () => document.hidden || this.#onChange());
  }

  /** Gives the epoch. No version is asked for, so a database that a newer release has upgraded still opens. */
  async #connect() {
    const request = realIndexedDB.open(NAME);
    request.onupgradeneeded = () => createStores(request.result);
    const database = await resultOf(request);
    database.onclose = this.#onChange;
    database.onversionchange = () => {
      database.close();
      this.#onChange();
    };
    this.#database?.close();
    this.#database = database;

    return epochOf(database);
  }

  async #transaction(mode) {
    try {
      return this.#database.transaction(STORES, mode);
    } catch {
      await this.#connect(); // There is no connection yet, or the phone closed it while the page slept.
      return this.#database.transaction(STORES, mode);
    }
  }

  #request(effect) {
    return within(effect.patience, this.#answerMakingRoom(this.#withStaged(effect))).catch(asTrouble);
  }

  #stage({ staging, rows }) {
    if (!this.#staged.has(staging)) this.#staged.set(staging, []);
    this.#staged.get(staging).push(...rows);
  }

  #withStaged(effect) {
    const staged = this.#staged.get(effect.staging);
    this.#staged.delete(effect.staging);
    return staged ? { ...effect, rows: [...staged, ...effect.rows] } : effect;
  }

  /** Saves come before a quick start. */
  async #answerMakingRoom(effect) {
    try {
      return await this.#answer(effect);
    } catch (error) {
      if (asTrouble(error).trouble !== "full") throw error;
      await dropSnapshot({ forGood: true });
      return this.#answer(effect);
    }
  }

  /** Each request is one transaction, so a write is all or nothing. */
  async #answer(effect) {
    const isWrite = effect.request === "write";
    const transaction = await this.#transaction(isWrite || effect.request === "swapNote" ? "readwrite" : "readonly");
    const [answer] = await Promise.all([perform(transaction, effect), endOf(transaction)]);
    if (!answer) return { trouble: "cleared", epoch: await this.#connect() };
    const concernsOthers = isWrite && (effect.rows.length || effect.records.length || effect.removed.length);
    if (concernsOthers) this.#channel.postMessage(null);
    return answer;
  }
}

/** Gives null, and does nothing, if this is not the database that the request was meant for. */
async function perform(transaction, effect) {
  const stores = storesOf(transaction);
  if ((await resultOf(stores.notes.get(EPOCH))) !== effect.epoch) return null;
  try {
    return await REQUESTS[effect.request](stores, effect);
  } catch (error) {
    transaction.abort();
    throw error;
  }
}

/** It writes only to name a new database, since storage that is full must still open. */
async function epochOf(database) {
  const known = await resultOf(database.transaction("notes").objectStore("notes").get(EPOCH));
  if (known) return known;
  const transaction = database.transaction("notes", "readwrite");
  const notes = transaction.objectStore("notes");
  addIfAbsent(notes, crypto.getRandomValues(new Uint32Array(2)).join("-"), EPOCH);
  const [epoch] = await Promise.all([resultOf(notes.get(EPOCH)), endOf(transaction)]);
  return epoch;
}

function storesOf(transaction) {
  return Object.fromEntries(STORES.map((name) => [name, transaction.objectStore(name)]));
}

function asTroubleOpening(error) {
  if (isTimeout(error)) return { trouble: "slow" };
  return { trouble: error?.name === "SecurityError" ? "blocked" : "unreadable" };
}

function asTrouble(error) {
  return { trouble: error?.name === "QuotaExceededError" ? "full" : "failed" };
}
