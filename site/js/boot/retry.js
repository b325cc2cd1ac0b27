// "Try again". A reload alone would take a wrong answer from the browser's cache. The build defines PYSCRIPT_MODULES.

export async function tryAgain() {
  const { app, runtime } = document.documentElement.dataset;
  const ours = ["interpreter.js", "main.txt", "xz.js"].map((name) => `${app}/${name}`);
  const theirs = [...PYSCRIPT_MODULES, "pyodide.js", "pyodide.asm.js"].map((name) => `${runtime}/${name}`);
  const fetchAnew = async (path) => (await fetch(path, { cache: "reload" })).arrayBuffer();
  await Promise.allSettled([...ours, ...theirs].map(fetchAnew));
  location.reload();
}
