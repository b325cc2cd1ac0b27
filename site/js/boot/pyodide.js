// Pyodide, started from files that are already in memory. The build defines RUNTIME (its folder) and LOCK (its lock file).
const APP_ZIP = "/lib/counterpool.zip";
const runtime = new URL(`../${RUNTIME}/`, import.meta.url);

export const scripts = Promise.all(["pyodide.js", "pyodide.asm.js"].map((name) => import(new URL(name, runtime).href)));

/** `module` is the compiled WebAssembly. Python reads `app` in place, so its gap can be filled later. */
export async function startPyodide({ module, library, app }, options) {
  const [{ loadPyodide }, { default: createPyodideModule }] = await scripts;
  // Pyodide insists on fetching its two big files, so for that moment we answer in the network's place.
  const real = { fetch, instantiate: WebAssembly.instantiateStreaming };
  globalThis.fetch = async (url) => new Response(String(url).endsWith(".zip") ? library : null);
  WebAssembly.instantiateStreaming = async (_, imports) => ({
    module,
    instance: await WebAssembly.instantiate(module, imports),
  });
  try {
    const pyodide = await loadPyodide({
      ...options,
      indexURL: runtime.href,
      lockFileContents: LOCK,
      createPyodideModule,
    });
    pyodide.FS.writeFile(APP_ZIP, new Uint8Array(app), { canOwn: true });
    pyodide.runPython(`import sys; sys.path[0] = "${APP_ZIP}"`);
    return pyodide;
  } finally {
    globalThis.fetch = real.fetch;
    WebAssembly.instantiateStreaming = real.instantiate;
  }
}
