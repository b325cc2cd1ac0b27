// Python's big downloads, which are xz whatever the host does. The build defines PACKS.
const SLICE = 1 << 16;

/** Unlike a timer, this is not slowed in a background tab. */
function nextTask() {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}

/** The service worker takes these from the cache when it installs, rather than downloading them again. */
async function keep(url, response, folder) {
  try {
    const name = `counterpool ${new URL("..", url).pathname} first-visit`;
    const cache = await caches.open(name);
    // An embed has no service worker to clear away the packs of earlier versions.
    const isCurrent = (request) => Object.values(PACKS).some(({ path }) => request.url === new URL(path, folder).href);
    for (const request of await cache.keys()) if (!isCurrent(request)) cache.delete(request);
    if (!(await caches.match(url))) await cache.put(url, response);
  } catch {
    // No cache here, and so no offline use either.
  }
  if (!response.bodyUsed) response.body.cancel();
}

async function forget(url) {
  try {
    const ours = (await caches.keys()).filter((name) => name.startsWith("counterpool "));
    await Promise.all(ours.map(async (name) => (await caches.open(name)).delete(url)));
  } catch {
    // No cache here.
  }
}

/** Any cache may be holding an earlier error or a wrong file, so a failure is tried once more past all of them. */
async function download(url, task) {
  try {
    return await unpacked(url, "force-cache", task);
  } catch {
    if (navigator.onLine) await forget(url); // Offline, the stored copy is the only one.
    return unpacked(url, "reload", task);
  }
}

function notDownloaded(name, response) {
  const status = response ? ` (error ${response.status})` : "";
  const isSandboxed = globalThis.origin === "null";
  const advice = isSandboxed ? " In a sandboxed frame, the host must send Access-Control-Allow-Origin: *." : "";
  return new Error(`${name} did not download${status}. Check the connection.${advice}`);
}

async function unpacked(url, cache, { folder, decoder, count }) {
  const name = url.pathname.split("/").pop();
  const response = await fetch(url, { cache }).catch(() => null);
  if (!response?.ok) throw notDownloaded(name, response);
  const { XzReadableStream } = (await decoder) ?? {};
  if (!XzReadableStream) throw notDownloaded("xz.js");
  const copy = response.clone();
  const bytes = await new Response(new XzReadableStream(inSlices(response.body, count))).arrayBuffer().catch(() => {
    throw new Error(`${name} arrived incomplete, or is not the right file. Check the connection and the host.`);
  });
  keep(url, copy, folder); // Only now has its checksum vouched for it.
  return bytes;
}

/** So that unpacking a file that arrives all at once never holds up the page. */
function inSlices(body, count) {
  const reader = body.getReader();
  let unread = new Uint8Array();
  let received = 0;
  async function pull(controller) {
    await nextTask();
    while (unread?.length === 0) unread = (await reader.read()).value;
    if (!unread) return controller.close();
    const slice = unread.subarray(0, SLICE);
    unread = unread.subarray(SLICE);
    received += slice.length;
    count(received);
    controller.enqueue(slice);
  }
  return new ReadableStream({ pull }, { highWaterMark: 0 });
}

/**
 * The unpacked WebAssembly, library and app, from beside the app's `folder`. The app's zip starts with a gap, for the
 * `rest` that a first roll does not need and that comes after it. `onProgress` hears the share of the `first` that is in.
 * The rest waits for the promise `restIsWanted`, if there is one.
 */
export function downloadPacks(folder, onProgress = () => {}, restIsWanted = undefined) {
  const decoder = import(new URL("xz.js", folder).href).catch(() => null);
  const needed = [PACKS.library, PACKS.app, PACKS.wasm];
  const received = new Map();
  const sum = (sizes) => sizes.reduce((total, size) => total + size, 0);

  function obtain(pack) {
    function count(bytes) {
      received.set(pack, bytes);
      onProgress(sum(needed.map((each) => received.get(each) ?? 0)) / sum(needed.map((each) => each.size)));
    }
    return download(new URL(pack.path, folder), { folder, decoder, count });
  }

  const first = Promise.all(needed.map(obtain)).then(([library, tail, wasm]) => {
    const app = new Uint8Array(PACKS.rest.unpacked + tail.byteLength);
    app.set(new Uint8Array(tail), PACKS.rest.unpacked);
    return { wasm, library, app: app.buffer };
  });
  return { first, rest: Promise.all([first, restIsWanted]).then(() => obtain(PACKS.rest)) };
}
