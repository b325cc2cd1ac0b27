// The still card: an embed's name and pools, before Python has started.
import { peek, poolsLine, splitLink } from "./link-preview.js";

const UNNAMED = { result: "A shared result", party: "The party" };

export function readLink() {
  return splitLink(location.hash.slice(1));
}

export async function drawStill() {
  const link = readLink();
  const games = JSON.parse(document.getElementById("still").dataset.games);
  document.getElementById("still-link").hash = location.hash;
  try {
    const card = await peek(link, games);
    put("still-name", card.name ?? UNNAMED[card.kind] ?? "Counterpool");
    put("still-pools", [poolsLine(card), link.get("foe.rolls")?.replaceAll(",", ", ")].filter(Boolean).join(", "));
    put("still-about", link.get("foe.about") ?? "");
    const isOpposed = card.opposition.length > 0 || card.difficulty > 0;
    const isAnOpponent =
      card.kind === "setup" && isOpposed && !card.player.length && (link.has("roll.name") || link.has("cp.link"));
    if (["result", "scene", "party"].includes(card.kind)) put("roll", `Show the ${card.kind}`);
    else if (link.get("ui.view") === "lab" || link.get("ui.show") === "odds") put("roll", "Show the odds");
    else if (isAnOpponent) put("roll", "Set your dice, then roll");
  } catch {
    put("still-pools", ""); // The first tap gets Python's account of what is wrong with the link.
  }
}

function put(id, text) {
  document.querySelector(`#still #${id}`)?.replaceChildren(text);
}
