// What a packed link is, said on the first screen while Python starts. The words are in the page's #arrival.
import { peek, poolsLine, splitLink } from "./link-preview.js";

const PLAYED_AT_THE_TABLE = ["setup", "challenge"];
const root = document.documentElement;

export async function sayWhatArrived() {
  const link = splitLink(location.hash.slice(1));
  if (!link.has("cp.link")) return;
  const template = document.getElementById("arrival");
  // Python will say what is wrong with a link that cannot be read.
  const found = await peek(link, JSON.parse(template.dataset.games)).catch(() => null);
  const card = [...template.content.children].find(({ dataset }) => dataset.kind === found?.kind);
  if (!card || root.dataset.state !== "loading") return;
  card.querySelector("[data-name]").textContent = found.name ?? "";
  if (found.kind !== "game") card.querySelector("[data-pools]").textContent = poolsLine(found);
  if (PLAYED_AT_THE_TABLE.includes(found.kind)) document.getElementById("result").prepend(card);
  else document.getElementById("screen").replaceChildren(card);
}
