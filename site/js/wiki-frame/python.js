// The Python of a wiki's page. It is Pyodide without PyScript, and downloads the games only if a request needs them.
import { downloadPacks } from "../boot/packs.js";
import { startPyodide } from "../boot/pyodide.js";

const { promise: gamesAreWanted, resolve: wantGames } = deferred();
const packs = downloadPacks(new URL(".", import.meta.url), () => {}, gamesAreWanted);

function deferred() {
  let resolve;
  return { promise: new Promise((given) => (resolve = given)), resolve };
}

const started = packs.first.then(async (files) => {
  const pyodide = await startPyodide({ ...files, module: await WebAssembly.compile(files.wasm) }, {});
  return pyodide.pyimport("counterpool.browser.wiki_page").start();
});

const withGames = Promise.all([started, packs.first, packs.rest]).then(([page, { app }, rest]) => {
  new Uint8Array(app).set(new Uint8Array(rest));
  page.has_games = true;
});
withGames.catch(() => {}); // Whatever needs it hears of a failure.

export async function answer({ id, request }) {
  // What may be a game's roll starts that download at once, so that it runs while Python starts.
  if (/"link":"|=/.test(request) && !request.includes('"tables"')) wantGames();
  const page = await started;
  let answered = page.handle(request);
  if (JSON.parse(answered).needsGames) {
    wantGames();
    await withGames;
    answered = page.handle(request);
  }
  return { counterpool: "answer", id, answer: answered };
}

if (!globalThis.document) {
  addEventListener("message", ({ data }) =>
    answer(data).then(postMessage, ({ message }) => postMessage({ error: message })),
  );
}
