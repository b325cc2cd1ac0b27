// PyScript's `interpreter`: Pyodide, fed with the files that the page began to get before PyScript had loaded.
import { keepPyScriptOutOfStorage } from "./inert-storage.js";
import { scripts, startPyodide } from "./pyodide.js";

const inWorker = !globalThis.document;
const tell = (news, ports = []) =>
  inWorker ? postMessage({ counterpool: news }, ports) : globalThis.counterpoolHear(news);
const WRITES_A_SOURCE = /^_path\b.*\n|^if not _os\.path\.exists.*\n.*\n/gm;

if (inWorker) keepPyScriptOutOfStorage();

function report(error) {
  tell({ failure: error.message });
  return new Promise(() => {}); // The page has the cause now, and PyScript would only log it again.
}

const { port1: page, port2 } = new MessageChannel();
const files = new Promise((resolve) => {
  page.onmessage = ({ data }) => {
    if (!data.rest) return resolve(data);
    files.then(({ app }) => page.postMessage(new Uint8Array(app).set(new Uint8Array(data.rest))));
  };
});
tell({ filesTo: port2 }, [port2]);
const compiled = files.then(async (given) => ({
  ...given,
  module: given.module ?? (await WebAssembly.compile(given.wasm)),
}));
const everything = Promise.all([compiled, scripts]).catch(report);

async function restoredOrNew(given, options) {
  if (given.memory) {
    try {
      return await startPyodide(given, { ...options, _loadSnapshot: given.memory });
    } catch {
      tell({ isUnrestorable: true });
    }
  }
  return startPyodide(given, options);
}

/** PyScript first writes out its own sources, in one long program. Our library has them as bytecode. */
function skipPyScriptSources(pyodide) {
  const run = pyodide.runPython;
  pyodide.runPython = (code, options) =>
    run(
      code.includes("import pyscript as _pyscript") ? code.replace(WRITES_A_SOURCE, "").replace("del _path", "") : code,
      options,
    );
}

export async function loadPyodide(options) {
  const [given] = await everything;
  const pyodide = await restoredOrNew(given, options).catch(report);
  skipPyScriptSources(pyodide);
  globalThis.pythonMemory = () => pyodide._module.HEAP8.length; // for the benchmark
  tell({ progress: 0.95 });
  return pyodide;
}
