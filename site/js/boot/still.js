// The still card: an embed's name and pools, before Python has started.
import { peek, splitLink } from "./peek.js";

export function readLink() {
  return splitLink(location.hash.slice(1));
}

export async function drawStill() {
  const link = readLink();
  const games = JSON.parse(document.getElementById("still").dataset.games);
  document.getElementById("still-link").hash = location.hash;
  try {
    const card = await peek(link, games);
    put("still-name", card.name);
    put("still-pools", poolsLine(card));
    if (["result", "scene", "party"].includes(card.kind)) put("roll", `Show the ${card.kind}`);
    else if (link.get("ui.view") === "lab" || link.get("ui.show") === "odds") put("roll", "Show the odds");
  } catch {
    put("still-pools", ""); // The first tap gets Python's account of what is wrong with the link.
  }
}

function poolsLine({ player, opposition, difficulty }) {
  const against = difficulty ? [...opposition, { name: "difficulty", size: difficulty }] : opposition;
  const listed = (pools) => pools.map(({ name, size }) => `${name} ${size}`).join(", ");
  return [listed(player), listed(against)].filter(Boolean).join(" against ");
}

function put(id, text) {
  document.querySelector(`#still #${id}`)?.replaceChildren(text);
}
