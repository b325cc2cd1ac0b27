// Putting a reply's HTML on the page, keeping focus, typing and whatever is unfolded.
import { Idiomorph } from "idiomorph/dist/idiomorph.esm.js";

import { forgetEdits, holdsEdits, isEdited } from "./fields.js";

const root = document.documentElement;

export function paint(regions, settled) {
  const screenBefore = document.querySelector("#screen > *")?.id;
  const focused = document.activeElement;
  const stops = focused.closest("#screen") ? tabStops() : [];
  for (const [id, html] of Object.entries(regions)) {
    const region = document.getElementById(id);
    if (region) morph(region, html, settled);
  }
  if ("dialog" in regions) showDialog(Boolean(regions.dialog));
  const screen = document.querySelector("#screen > *")?.id;
  // For the style sheets. Asking them for `body:has(…)` would restyle the whole page at every change.
  if (root.dataset.screen !== screen) root.dataset.screen = screen;
  const moved = root.dataset.state === "ready" && screenBefore !== screen;
  if (moved) {
    scrollTo(0, 0);
    forgetEdits();
  }
  if (moved || (!focused.isConnected && document.activeElement === document.body)) {
    // When a row goes, focus goes to the nearest earlier control that is left.
    const neighbour = !moved && stops.slice(0, Math.max(0, stops.indexOf(focused))).findLast((stop) => stop.isConnected && !stop.matches("input, textarea, [data-do*=remove]"));
    (document.querySelector("dialog[open] h2") || neighbour || document.querySelector("#screen h1"))?.focus({ preventScroll: true });
  }
  document.querySelectorAll("[data-qr]:empty").forEach(drawCode);
  // Measuring now would lay the page out twice, since effects may still change it.
  requestAnimationFrame(() => document.querySelectorAll(".stage .sliding :checked").forEach(slideIntoView));
}

const slidTo = new WeakMap();

/** Once for each choice, so that a row stays where the user slid it. */
function slideIntoView(chosen) {
  const row = chosen.closest(".sliding");
  if (slidTo.get(row) === chosen.id) return;
  slidTo.set(row, chosen.id);
  const [inner, outer] = [chosen.getBoundingClientRect(), row.getBoundingClientRect()];
  row.scrollLeft += Math.max(0, inner.right - outer.right) + Math.min(0, inner.left - outer.left);
}

const tabStops = () => [...document.querySelectorAll("#screen :is(a[href], button, input, select, summary, textarea)")];

function morph(region, html, settled) {
  Idiomorph.morph(region, html, {
    morphStyle: "innerHTML",
    callbacks: {
      beforeNodeMorphed(old, fresh) {
        if (old.nodeType !== Node.ELEMENT_NODE) return true;
        if (old.dataset?.keep && old.dataset.keep === fresh.dataset?.keep) return false;
        return holdsEdits(old, settled) || !old.isEqualNode(fresh);
      },
      beforeAttributeUpdated(name, element) {
        if (name === "open") return false;
        return !(["value", "checked", "selected"].includes(name) && isEdited(element));
      },
    },
  });
}

function showDialog(wanted) {
  const dialog = document.getElementById("dialog");
  if (wanted && !dialog.open) {
    dialog.showModal();
    dialog.querySelector("h2").focus();
  } else if (!wanted && dialog.open) dialog.close();
}

async function drawCode(holder) {
  const { renderSVG } = await import(new URL(`${root.dataset.app}/qr.js`, location.href));
  holder.innerHTML = renderSVG(holder.dataset.qr, { border: 4, pixelSize: 1 });
  holder.firstChild.setAttribute("shape-rendering", "crispEdges");
}
