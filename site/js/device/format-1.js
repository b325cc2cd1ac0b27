// The database of format 1's saves. It is only ever read.
import { realIndexedDB } from "../boot/inert-storage.js";
import { isTimeout, resultOf, within } from "./requests.js";

const NAME = "counterpool";
const PATIENCE = 8000;

/** The database, or null where there has never been one. */
function connect() {
  return new Promise((resolve, reject) => {
    const request = realIndexedDB.open(NAME);
    request.onupgradeneeded = () => request.transaction.abort();
    request.onsuccess = () => resolve(request.result);
    request.onerror = (event) => {
      event.preventDefault();
      if (request.error.name === "AbortError") resolve(null);
      else reject(request.error);
    };
  });
}

/** In doubt it says yes, so that saves which cannot be read just now are reported and not passed over. */
export async function hasFormat1(patience) {
  try {
    const database = await within(patience, connect());
    database?.close();
    return Boolean(database);
  } catch {
    return true;
  }
}

async function read({ store, after, limit }) {
  const database = await within(PATIENCE, connect());
  if (!database) return { items: [] };
  try {
    const range = after === null ? null : IDBKeyRange.lowerBound(after, true);
    return { items: await resultOf(database.transaction(store).objectStore(store).getAll(range, limit)) };
  } finally {
    database.close();
  }
}

export const format1Effects = {
  "format-1": (effect) => read(effect).catch((error) => ({ trouble: isTimeout(error) ? "slow" : "failed" })),
};
