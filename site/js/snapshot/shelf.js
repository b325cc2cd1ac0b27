// Where a snapshot is kept: Python's memory, and beside it the unpacked files that it was made from.
const PARTS = ["wasm", "memory", "library", "app"];

// The service worker tidies the caches whose names start with "counterpool ", and leaves this one alone.
const cacheFor = (folder) => `counterpool-snapshot ${new URL("..", folder).pathname}`;
const addressOf = (folder, part) => new URL(`snapshot/${part}`, folder);

/** It only has to show damage, so the quickest will do. */
async function digestOf(bytes) {
  return new Uint32Array(await crypto.subtle.digest("SHA-1", bytes)).join("-");
}

export async function clear(folder) {
  await caches.delete(cacheFor(folder));
}

export async function put(folder, parts) {
  const cache = await caches.open(cacheFor(folder));
  for (const part of PARTS) {
    const headers = { Digest: await digestOf(parts[part]) };
    await cache.put(addressOf(folder, part), new Response(parts[part], { headers }));
  }
}

/** Fails if any part is missing or damaged. */
export async function take(folder) {
  async function checked(part) {
    const response = await caches.match(addressOf(folder, part), { cacheName: cacheFor(folder) });
    const bytes = await response.arrayBuffer();
    if ((await digestOf(bytes)) !== response.headers.get("Digest"))
      throw new Error(`The snapshot's ${part} is damaged.`);
    return [part, bytes];
  }
  return Object.fromEntries(await Promise.all(PARTS.map(checked)));
}
