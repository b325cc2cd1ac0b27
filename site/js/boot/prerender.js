// Makes the prerendered table show a plain link's sizes while Python starts.

/** Says whether the odds on the page are the link's own. */
export function showLinkEarly(fragment) {
  if (!fragment || document.documentElement.dataset.state !== "loading") return true;
  const link = new URLSearchParams(fragment);
  const other = [...document.querySelectorAll("template[data-game]")].find((own) => own.dataset.game === link.get("game"));
  if (other) document.getElementById("screen").replaceChildren(other.content);

  const fields = [...document.querySelectorAll("[data-size]")];
  const plain = [...link].every(([key, value]) => key === "game" || (fields.some((field) => field.dataset.pool === key) && /^\d+$/.test(value)));
  if (!plain || link.get("game") !== document.getElementById("table").dataset.game) {
    document.documentElement.toggleAttribute("data-unknown", true);
    return false;
  }
  const sizes = fields.map((field) => link.get(field.dataset.pool) ?? "0");
  const same = fields.every((field, index) => field.value === sizes[index]);
  fields.forEach((field, index) => (field.value = sizes[index]));
  if (!same) document.querySelectorAll(".column ul").forEach((terms) => terms.replaceChildren());
  return same;
}
