// The effects that work on any page, embeds included.
import { write } from "./dialog-history.js";
import { tell } from "./telling.js";

let addressTimer;
let recentWrites = [];

addEventListener("popstate", () => clearTimeout(addressTimer));

function address(effect) {
  const { fragment, place, push, title } = effect;
  clearTimeout(addressTimer);
  document.title = title;
  // Browsers throw or go deaf after about a hundred history writes in ten seconds, so a flurry waits its turn.
  recentWrites = recentWrites.filter((time) => time > Date.now() - 10_000);
  if (recentWrites.length >= 60 && !push && recentWrites.at(-1) > Date.now() - 300) {
    addressTimer = setTimeout(address, 300, effect);
    return;
  }
  recentWrites.push(Date.now());
  const moved = push && location.hash !== `#${fragment}`;
  try {
    write(place, `#${fragment}`, moved);
  } catch {
    // Some sandboxed frames have no history to write to.
  }
}

function announce({ text }) {
  // A new node each time, so that the same words twice running are read twice. A modal dialog silences the rest.
  const region = document.getElementById("announcer");
  const dialog = document.querySelector("dialog[open]");
  if (dialog) dialog.ariaNotify?.(text);
  region.append(Object.assign(document.createElement("p"), { textContent: text }));
  while (region.children.length > 3) region.firstChild.remove();
}

function save(blob, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

async function downloadPng({ name, svg }) {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width: image.width * 2, height: image.height * 2 });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  canvas.toBlob((blob) => save(blob, name));
}

export const pageEffects = {
  address,
  announce,
  download: ({ name, mime, text }) => save(new Blob([text], { type: mime }), name),
  "download-png": downloadPng,
  reveal: ({ id }) => document.getElementById(id)?.scrollIntoView({ block: "nearest" }),
  skin: ({ skin }) => (document.documentElement.dataset.skin = skin),
  tell,
  report: ({ text }) => console.error(text),
};
