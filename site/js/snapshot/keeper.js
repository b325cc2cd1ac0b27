// When to start from a snapshot, when to make one, and when to give up. `data-snapshot` on the page says how it stands.
import { cacheFor, clear } from "./shelf.js";

const root = document.documentElement;
const folder = new URL(`${root.dataset.app}/`, location.href);
const KEY = cacheFor(folder); // of its record and its lock too
const MOST_TRIES = 3; // at making one, for each version, with no good start between
const MOST_UNFINISHED = 2; // starts in a row, since closing the tab early looks the same as a crash
const ROOM_FOR_SAVES = 300e6; // bytes that must be free: ten times a snapshot
const QUIET_MILLISECONDS = 1500;
const MAKING_MILLISECONDS = 120_000;

/** What is known of this version's snapshot. It fails where storage is blocked, and then there is none. */
function record(changes) {
  const kept = JSON.parse(localStorage.getItem(KEY));
  const known = kept?.version === root.dataset.app ? kept : { version: root.dataset.app, tries: 0 };
  if (changes) localStorage.setItem(KEY, JSON.stringify({ ...known, ...changes }));
  return known;
}

function readOne() {
  const reader = new Worker(new URL("reader.js", folder));
  return new Promise((resolve, reject) => {
    reader.onmessage = ({ data }) => (data ? resolve(data) : reject());
    reader.onerror = reader.onmessageerror = reject;
  }).finally(() => reader.terminate());
}

/** The snapshot's parts, or null for an ordinary start. */
export async function storedSnapshot() {
  try {
    const { isMade, unfinished = 0 } = record();
    if (!isMade) return null;
    if (unfinished >= MOST_UNFINISHED) throw new Error("The snapshot does not start.");
    record({ unfinished: unfinished + 1 });
    const parts = await readOne();
    root.dataset.snapshot = "restored";
    return parts;
  } catch {
    await dropSnapshot();
    return null;
  }
}

export function noteGoodStart() {
  if (root.dataset.snapshot === "restored") record({ tries: 0, unfinished: 0 });
}

/** With `forGood`, none is made again until the next version. */
export async function dropSnapshot({ forGood = false } = {}) {
  root.dataset.snapshot = "none";
  try {
    await clear(folder);
    record({ isMade: false, ...(forGood && { tries: MOST_TRIES }) });
  } catch {
    // Storage is blocked, so nothing was kept.
  }
}

async function isWanted() {
  const { isMade, tries } = record();
  if (isMade) return false;
  await clear(folder); // Another version's, or half of one.
  // Some WebKits cannot say. There too, a save that finds storage full takes the snapshot's room.
  const { quota, usage } = (await navigator.storage?.estimate?.()) ?? { quota: Infinity, usage: 0 };
  return tries < MOST_TRIES && quota - usage > ROOM_FOR_SAVES;
}

function onUse(listener, signal) {
  for (const type of ["pointerdown", "keydown", "click"]) addEventListener(type, listener, { capture: true, signal });
}

function quiet() {
  const waiting = new AbortController();
  return new Promise((resolve) => {
    let timer;
    function restart() {
      clearTimeout(timer);
      timer = setTimeout(resolve, QUIET_MILLISECONDS);
    }
    onUse(restart, waiting.signal);
    restart();
  }).finally(() => waiting.abort());
}

/** Any use of the page stops the work, so that it never slows a roll. */
function makeOne() {
  const making = new AbortController();
  const maker = new Worker(new URL("maker.js", folder), { type: "module" });
  return new Promise((resolve) => {
    maker.onmessage = ({ data }) => resolve(data);
    maker.onerror = () => resolve({ isMade: false });
    setTimeout(resolve, MAKING_MILLISECONDS, { isMade: false });
    onUse(() => resolve({ wasStopped: true }), making.signal);
  }).finally(() => {
    making.abort();
    maker.terminate();
  });
}

/** A try is counted before it begins, in case it takes the tab down. Says whether to try again. */
async function tryToMake() {
  if (!(await isWanted())) return false;
  const { tries } = record();
  const uncount = () => record({ tries });
  record({ tries: tries + 1 });
  addEventListener("pagehide", uncount);
  const { isMade, wasStopped } = await makeOne();
  removeEventListener("pagehide", uncount);
  if (wasStopped) uncount();
  else if (isMade) record({ isMade, unfinished: 0 });
  else await dropSnapshot();
  return wasStopped;
}

export async function makeSnapshotWhenIdle() {
  if (root.dataset.snapshot === "restored") return;
  try {
    do await quiet();
    while (await navigator.locks.request(KEY, tryToMake));
    root.dataset.snapshot = record().isMade ? "made" : "none";
  } catch {
    root.dataset.snapshot = "none"; // This browser, or this frame, has no storage for one.
  }
}
