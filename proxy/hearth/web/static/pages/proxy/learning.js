// Pausing, and the skip list.

import { $, api, el, plural, toast } from "../../lib.js";
import { onSave } from "./forms.js";

export async function showLearning() {
  showSkipped(await api("GET", "/api/skiplist"));
  $("#paused").checked = (await api("GET", "/api/status")).paused;
  $("#paused").disabled = false;
}

function showSkipped({ sites }) {
  const chip = (site) => {
    const attributes = { type: "button", class: "chip", "aria-label": `Stop skipping ${site}` };
    return el("li", {}, el("button", { ...attributes, onclick: () => stopSkipping(site) }, site));
  };
  $("#skipped-count").textContent = plural(sites.length, "skipped site");
  $("#skipped").replaceChildren(...sites.map(chip));
}

async function change(method, site) {
  showSkipped(await api(method, `/api/skiplist/${encodeURIComponent(site)}`));
}

async function stopSkipping(site) {
  await change("DELETE", site);
  $("#skipped-count").focus();
  toast(`${site} is off the skip list.`, () => change("PUT", site));
}

onSave($("#add-skipped"), async ({ site }) => {
  await change("PUT", site);
  $("#add-skipped").reset();
  toast("That site will not be recorded.");
});

$("#paused").addEventListener("click", async (event) => {
  const wish = { paused: event.target.checked };
  try {
    await api("PUT", "/api/pause", wish);
  } catch (error) {
    event.target.checked = !wish.paused; // it must not look paused while it records
    throw error;
  }
  toast(wish.paused ? "Learning is paused." : "Hearth is learning again.");
});
