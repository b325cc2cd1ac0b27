// The entry for wiki.html, the hidden frame that answers a wiki's page. It listens to that page alone, and it opens
// no storage of the user's.
const python = new URL("wiki-python.js", document.currentScript.src);
const tell = (message) => parent.postMessage(message, "*");
const fail = (error) => tell({ counterpool: "failed", error: `Counterpool could not start. ${error}` });

/** Gives the function that passes on a request. A worker fails silently in a sandbox, so there Python runs here. */
function start() {
  if (globalThis.origin === "null") {
    const loaded = import(python.href);
    return (asked) => loaded.then(({ answer }) => answer(asked)).then(tell, ({ message }) => fail(message));
  }
  const worker = new Worker(python, { type: "module" });
  worker.onmessage = ({ data }) => (data.error ? fail(data.error) : tell(data));
  worker.onerror = () => fail("Its script did not download. Check the connection.");
  return (asked) => worker.postMessage(asked);
}

if (parent !== window) {
  const pass = start();
  addEventListener("message", ({ data, source }) => {
    if (source === parent && data?.counterpool === "ask") pass({ id: data.id, request: String(data.request) });
  });
  tell({ counterpool: "listening" });
}
