// A worker that makes the snapshot, from a new interpreter that has seen nothing of the user's.
import { downloadPacks } from "../boot/packs.js";
import { startPyodide } from "../boot/pyodide.js";
import { clear, put } from "./shelf.js";
import { compacted } from "./sparse.js";

const folder = new URL(".", import.meta.url);

async function make() {
  const packs = downloadPacks(folder);
  const [files, rest] = await Promise.all([packs.first, packs.rest]);
  new Uint8Array(files.app).set(new Uint8Array(rest));
  const module = await WebAssembly.compile(files.wasm);
  const pyodide = await startPyodide({ ...files, module }, { _makeSnapshot: true });
  const room = pyodide._module.HEAP8.length;
  pyodide.runPython("import counterpool.browser.snapshot as snapshot; snapshot.prepare(); del snapshot");
  if (pyodide._module.HEAP8.length > room) throw new Error("Pyodide cannot restore a memory that has grown.");
  const memory = await compacted(pyodide.makeMemorySnapshot());
  await clear(folder);
  await put(folder, { ...files, memory });
}

make().then(
  () => postMessage({ isMade: true }),
  () => postMessage({ isMade: false }),
);
