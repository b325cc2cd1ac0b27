// A worker that reads the snapshot, while the page is busy with its first screen and with PyScript.
import { take } from "./shelf.js";
import { expanded } from "./sparse.js";

async function read() {
  const parts = await take(new URL(".", location.href));
  parts.memory = expanded(parts.memory).buffer;
  postMessage(parts, [parts.memory, parts.library, parts.app]);
}

read().catch(() => postMessage(null));
