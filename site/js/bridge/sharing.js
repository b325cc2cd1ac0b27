// Copying and sharing happen inside the tap, with text that is already on the page: Safari allows nothing later.

export async function copy(id) {
  const field = document.getElementById(id);
  const said = document.getElementById(`${id}-said`);
  try {
    await navigator.clipboard.writeText(field.value);
    said.textContent = "Copied.";
  } catch {
    field.focus();
    field.select();
    said.textContent = "The clipboard is blocked here. The text is selected: copy it by hand.";
  }
}

export function share({ share: url, text, fallback = "share-line" }) {
  navigator.share({ text, url }).catch((error) => error.name === "AbortError" || copy(fallback));
}

/** The share sheet on a phone, and the clipboard elsewhere. Gives what came of it, or nothing if neither would do. */
export async function handOver({ link, line }) {
  try {
    if (navigator.share && matchMedia("(pointer: coarse)").matches) return await navigator.share({ text: line, url: link }).then(() => "shared");
    await navigator.clipboard.writeText(`${line} ${link}`);
    return "copied";
  } catch (error) {
    return error.name === "AbortError" ? "cancelled" : "";
  }
}
