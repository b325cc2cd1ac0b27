// Where a snapshot is kept: Python's memory, and beside it the unpacked files that it was made from.
const PARTS = ["wasm", "memory", "library", "app"];

// The service worker tidies the caches whose names start with "counterpool ", and leaves this one alone.
export const cacheFor = (folder) => `counterpool-snapshot ${new URL("..", folder).pathname}`;
const addressOf = (folder, part) => new URL(`snapshot/${part}`, folder);

/** Fletcher's sums over words. They only have to show damage, and a hash would take a tenth of the start. */
function digestOf(bytes) {
  const words = new Int32Array(bytes, 0, bytes.byteLength >> 2);
  let sum = 0;
  let sumOfSums = 0;
  for (let at = 0; at < words.length; at += 1) {
    sum = (sum + words[at]) | 0;
    sumOfSums = (sumOfSums + sum) | 0;
  }
  return [bytes.byteLength, sum, sumOfSums, ...new Uint8Array(bytes, words.byteLength)].join(" ");
}

export async function clear(folder) {
  await caches.delete(cacheFor(folder));
}

export async function put(folder, parts) {
  const cache = await caches.open(cacheFor(folder));
  for (const part of PARTS) {
    const headers = { Digest: digestOf(parts[part]) };
    await cache.put(addressOf(folder, part), new Response(parts[part], { headers }));
  }
}

/** The parts, with the WebAssembly compiled while the others are read. Fails if any is missing or damaged. */
export async function take(folder) {
  async function checked(part) {
    const response = await caches.match(addressOf(folder, part), { cacheName: cacheFor(folder) });
    const bytes = await (await response.blob()).arrayBuffer(); // Quicker than as a stream.
    if (digestOf(bytes) !== response.headers.get("Digest")) throw new Error(`The snapshot's ${part} is damaged.`);
    return part === "wasm" ? ["module", await WebAssembly.compile(bytes)] : [part, bytes];
  }
  return Object.fromEntries(await Promise.all(PARTS.map(checked)));
}
