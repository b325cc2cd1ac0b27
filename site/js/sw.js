// The service worker. The build defines VERSION, SAVES_FORMAT, and FILES: each path's SHA-256.
// A version has a cache of its own and serves nothing until that is whole, so old and new files never mix.
const site = new URL("./", location.href);
const PREFIX = `counterpool ${site.pathname} `;
const SUFFIX = ` saves ${SAVES_FORMAT}`;
const CACHE = PREFIX + VERSION + SUFFIX;
const isFingerprinted = (path) => /^(app|runtime)-\w+\//.test(path);
const ourCaches = async () => (await caches.keys()).filter((name) => name.startsWith(PREFIX));
const windows = () => clients.matchAll({ type: "window" });

/** A clean copy of a response, if it is the right file. Some hosts add to pages, so a page need only name this version. */
async function verified(path, response) {
  if (!response?.ok) return null;
  const bytes = await response.arrayBuffer();
  const digest = btoa(String.fromCharCode(...new Uint8Array(await crypto.subtle.digest("SHA-256", bytes))));
  const page = path.endsWith(".html") && new TextDecoder().decode(bytes);
  if (digest !== FILES[path] && !(page && page.includes(VERSION) && page.includes("</html>"))) return null;
  const headers = { "Content-Type": response.headers.get("Content-Type") ?? "", "Access-Control-Allow-Origin": "*" };
  return new Response(bytes, { headers });
}

async function obtain(path) {
  const url = new URL(path, site);
  const sources = [
    ...(await ourCaches()).map((cacheName) => () => caches.match(url, { cacheName })),
    () => fetch(url, { cache: "force-cache" }),
    () => fetch(`${url}?${VERSION}`, { cache: "reload" }), // past any cache that still holds an older file
  ];
  for (const source of sources) {
    const response = await verified(path, await source());
    if (response) return response;
  }
  throw new Error(`${path} is not from version ${VERSION}`);
}

/** Store whatever this version lacks. What an interrupted attempt stored is used by the next. */
async function complete() {
  const cache = await caches.open(CACHE);
  const held = new Set((await cache.keys()).map((request) => request.url));
  const missing = Object.keys(FILES).filter((path) => !held.has(new URL(path, site).href));
  await Promise.all(missing.map(async (path) => cache.put(new URL(path, site), await obtain(path))));
}

/** Older files go only when no other tab can still be running them, and no newer version is on its way. */
async function tidy(tabsAllowed) {
  if (registration.installing || registration.waiting || (await windows()).length > tabsAllowed) return;
  await Promise.all((await ourCaches()).filter((name) => name !== CACHE).map((name) => caches.delete(name)));
}

let updatingTab; // which reloads itself

/** A tab with an older format of saves would go on writing them after they had been migrated, so it is reloaded. */
async function activate() {
  const hasOlderSaves = (await ourCaches()).some((name) => !name.endsWith(SUFFIX) && !name.endsWith("first-visit"));
  const others = (await windows()).filter((tab) => tab.frameType !== "nested" && tab.id !== updatingTab);
  await tidy(0);
  await clients.claim();
  // Not awaited, as a page cannot load until this has ended.
  for (const tab of hasOlderSaves ? others : []) tab.navigate(tab.url.split("#")[0]).catch(() => {});
}

addEventListener("install", (event) => event.waitUntil(complete()));
addEventListener("activate", (event) => event.waitUntil(activate()));

addEventListener("message", (event) => {
  if (event.data.ask.startsWith("take-over")) updatingTab = event.source.id;
  const answers = {
    "take-over": () => skipWaiting(),
    "take-over-if-alone": async () => {
      const open = await clients.matchAll({ type: "window", includeUncontrolled: true });
      if (open.filter((client) => client.url.startsWith(site.href)).length <= 1) await skipWaiting();
    },
    async check() {
      const whole = await complete().then(() => true, () => false);
      if (whole && event.data.version === VERSION) await tidy(1);
      event.source.postMessage({ whole });
    },
  };
  event.waitUntil(answers[event.data.ask]?.());
});

addEventListener("fetch", (event) => {
  const url = new URL(event.request.url);
  if (event.request.method !== "GET" || !url.href.startsWith(site.href)) return;
  const asked = url.pathname.slice(site.pathname.length) || "index.html";
  const path = `${asked}.html` in FILES ? `${asked}.html` : asked;
  if (!(path in FILES) && !isFingerprinted(path)) return;
  // A fingerprinted path means one file for ever, so a tab on the older version may have it from the older cache.
  const stored = caches.match(new URL(path, site), isFingerprinted(path) ? {} : { cacheName: CACHE });
  event.respondWith(stored.catch(() => null).then((response) => response ?? fetch(event.request)));
});
