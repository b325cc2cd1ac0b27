// Starting PyScript, and getting from it the one function that the bridge calls. The build defines PYSCRIPT_MODULES.
import { dropSnapshot, storedSnapshot } from "../snapshot/keeper.js";
import { keepPyScriptOutOfStorage } from "./inert-storage.js";
import { downloadPacks } from "./packs.js";
import { showProgress } from "./waiting.js";

const root = document.documentElement;
const PLUGINS = ["codemirror", "deprecations-manager", "donkey", "error", "py-editor", "py-game", "py-terminal"];
const SILENCE = 60_000;
const at = (path) => new URL(path, location.href).href;

/** Gives `handle`, which can make a first roll, and a promise that the app is `whole` and can do anything. */
export function startPython({ worker }) {
  return new Promise((resolve, reject) => {
    let watchdog;
    let whole;
    let onSilence;
    const silence = new Promise((_, fail) => (onSilence = fail));
    silence.catch(reject);
    const started = (handle) => resolve({ handle, whole });
    const hear = ({ progress, failure, filesTo, isUnrestorable }) => {
      if (filesTo) whole = handOver(files, filesTo, silence);
      if (isUnrestorable) dropSnapshot();
      if (failure) reject(new Error(failure));
      if (progress === undefined) return;
      showProgress(progress);
      clearTimeout(watchdog);
      watchdog = setTimeout(onSilence, SILENCE, new Error("Nothing has arrived for a minute. Check the connection."));
    };
    hear({ progress: 0 });
    globalThis.counterpoolHear = hear;
    // Each call waits for a task of its own, so that work on the main thread lets the page paint.
    globalThis.counterpoolStarted = (handle) =>
      started((message) => new Promise((turn) => setTimeout(turn)).then(() => handle(message)));
    if (location.protocol === "file:") {
      throw new Error(
        "Browsers don’t run it from files on disk. Run “counterpool serve”, or put this folder on a web host.",
      );
    }
    if (!globalThis.WebAssembly || !globalThis.DecompressionStream) {
      throw new Error("This browser is too old, or has WebAssembly switched off.");
    }
    const files = obtainFiles((share) => hear({ progress: 0.9 * share }));
    Promise.all([files, launch(worker, hear, started)]).catch(reject);
  });
}

async function obtainFiles(onProgress) {
  const snapshot = await storedSnapshot();
  if (snapshot) return { first: snapshot };
  const { first, rest } = downloadPacks(at(`${root.dataset.app}/`), onProgress);
  rest.catch(() => {}); // Whatever needs it hears of a failure.
  return { first: await first, rest };
}

/** Resolves once the interpreter has them all, unless `silence` fails first. */
function handOver(files, port, silence) {
  const taken = files.then(async ({ first, rest }) => {
    const buffers = Object.values(first).filter((part) => part instanceof ArrayBuffer);
    port.postMessage(first, buffers);
    if (!rest) return;
    port.postMessage({ rest: await rest }, [await rest]);
    await new Promise((resolve) => (port.onmessage = resolve));
  });
  const whole = Promise.race([taken, silence]);
  whole.catch(() => {});
  return whole;
}

/** PyScript would find its modules in three rounds of requests. The full app's page asks for them in its head. */
export function preloadPyScript() {
  for (const name of PYSCRIPT_MODULES) {
    const href = at(`${root.dataset.runtime}/${name}`);
    document.head.append(Object.assign(document.createElement("link"), { rel: "modulepreload", href }));
  }
}

async function launch(inWorker, hear, started) {
  keepPyScriptOutOfStorage();
  const config = JSON.stringify({
    interpreter: at(`${root.dataset.app}/interpreter.js`),
    sync_main_only: true,
    plugins: PLUGINS.map((name) => `!${name}`),
  });
  const script = Object.assign(document.createElement("script"), {
    type: "py",
    src: at(`${root.dataset.app}/main.txt`),
  });
  // PyScript loads plugins for both of its Pythons, unless an element of each says not to.
  for (const tag of ["py-config", "mpy-config"]) {
    document.head.append(Object.assign(document.createElement(tag), { textContent: config }));
  }
  script.setAttribute("async", "false"); // Python has no event loop here.
  script.toggleAttribute("worker", inWorker);
  document.head.append(script);

  const { hooks } = await import(at(`${root.dataset.runtime}/core.js`)).catch(() => {
    throw new Error("PyScript did not download. Check the connection.");
  });
  hooks.worker.onBeforeRunAsync.clear(); // Its one hook needs eval, which our policy forbids, for a feature we don't use.
  hooks.main.onWorker.add((_, worker) => {
    worker.addEventListener("message", ({ data }) => data?.counterpool && hear(data.counterpool));
    worker.addEventListener("error", ({ message }) =>
      hear({ failure: message || "The browser refused to start a worker." }),
    );
    worker.ready.then(
      () => started((message) => worker.sync.handle(message)),
      (error) => hear({ failure: error.message }),
    );
  });
}
