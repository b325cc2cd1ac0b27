// IndexedDB's requests and transactions, as promises.

export function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

export function endOf(transaction) {
  return new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
}

/** Storage can hang without a word. With no `milliseconds`, it is given as long as it takes. */
export function within(milliseconds, work) {
  if (!milliseconds) return work;
  return new Promise((resolve, reject) => {
    const timer = setTimeout(reject, milliseconds, new DOMException("Storage did not answer.", "TimeoutError"));
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

export function isTimeout(error) {
  return error?.name === "TimeoutError";
}
