// Files on their way to Python and from it. A large one goes in parts.
const PART_BYTES = 1 << 18;
const downloads = new Map();
const uploads = []; // Each is only a handle on the user's file.

function partOf(file, start) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(reader.result?.split(",")[1] ?? "");
    reader.readAsDataURL(file.slice(start, start + PART_BYTES));
  });
}

/** What Python first hears of a file. */
export async function upload(file, limit) {
  if (file.size > limit) return { size: file.size, base64: "" };
  return { id: uploads.push(file) - 1, size: file.size, base64: await partOf(file, 0) };
}

function save(blob, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function keepPart({ id, text, base64 }) {
  if (!downloads.has(id)) downloads.set(id, []);
  downloads.get(id).push(text ?? Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)));
}

function download({ id, name, mime, text }) {
  save(new Blob([...(downloads.get(id) ?? []), text], { type: mime }), name);
  downloads.delete(id);
}

async function downloadPng({ name, svg }) {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width: image.width * 2, height: image.height * 2 });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  canvas.toBlob((blob) => save(blob, name));
}

export const fileEffects = {
  download,
  "download-part": keepPart,
  "download-png": downloadPng,
  "upload-part": async ({ id, start }) => ({ base64: await partOf(uploads[id], start) }),
};
