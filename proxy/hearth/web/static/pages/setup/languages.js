// The offer to read other languages, and the progress of that model's download.

import { $, api, plural } from "../../lib.js";

const SHARE_OF_PAGES = 0.1; // in other languages, from which the box starts ticked
const STAGES = {
  downloading: ({ done, total }) => `Downloading: ${megabytes(done)} of ${megabytes(total)} MB`,
  converting: () => "Converting the model",
  fitting: () => "Fitting the model to Hearth’s topics",
};

const megabytes = (bytes) => Math.round(bytes / 1e6);
const ANSWERED = "setup:languages";

let isEnabled = false;

export function setUpLanguages(refresh) {
  async function save() {
    localStorage.setItem(ANSWERED, "yes");
    const wanted = $("#multilingual").checked;
    if (wanted === isEnabled) return;
    await api("PATCH", "/api/settings", { changes: { "ranking.multilingual": wanted } });
    await refresh();
  }
  // A box that Hearth has ticked is only a proposal until the user goes on.
  $("#multilingual").addEventListener("change", save);
  $("#reviewed").addEventListener("click", save);
}

export async function showLanguages({ pages }) {
  const state = await api("GET", "/api/languages");
  const isCalledFor =
    state.languages.includes(navigator.language.split("-")[0]) ||
    state.unread_pages > SHARE_OF_PAGES * pages;
  const isProposed = isCalledFor && !localStorage.getItem(ANSWERED);
  isEnabled = state.enabled;
  $("#multilingual").checked = isEnabled || isProposed;
  $("#languages-size").textContent = megabytes(state.download_bytes);
  $("#languages-state").textContent = describe(state, isProposed);
  showProgress(state.preparation);
}

function describe({ enabled, ready, problem, unread_pages }, isProposed) {
  if (enabled) return ready ? "Hearth reads other languages." : (problem ?? "Getting ready…");
  const found = unread_pages ? `Hearth cannot read about ${plural(unread_pages, "page")}. ` : "";
  return found + (isProposed ? "The download starts when you continue." : "");
}

function showProgress(preparation) {
  const bar = $("#languages-bar");
  $("#languages-progress").hidden = !preparation;
  if (!preparation) return;
  $("#languages-stage").textContent = STAGES[preparation.stage](preparation);
  Object.assign(bar, { max: preparation.total, value: preparation.done });
}
