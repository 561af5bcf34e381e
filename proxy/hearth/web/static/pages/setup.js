// The first-run page. Each step shows its own state; this file starts them and keeps them current.

import { $, api, el, whileBusy } from "../lib.js";
import { setUpBrowser } from "./setup/browser.js";
import { setUpImport, showLearning } from "./setup/import.js";
import { setUpLanguages, showLanguages } from "./setup/languages.js";
import { setUpProfile, showInterests } from "./setup/profile.js";
import { openNext } from "./setup/steps.js";
import { setUpEngine, setUpLogin } from "./setup/system.js";

const GETTING_READY =
  "Getting the language model ready. The first time, it is a 23 MB download. You can carry on.";

let learned; // how far learning had got when the interests were last fetched

async function refresh() {
  const status = await api("GET", "/api/status");
  showModel(status);
  showLearning(status);
  const now = `${status.pages} ${status.pending}`;
  if (now !== learned) await showInterests(status);
  learned = now;
  await showLanguages(status);
  return status;
}

function showModel({ ready, problem }) {
  const box = $("#model");
  const text = problem || (ready ? "" : GETTING_READY);
  box.hidden = !text;
  if (box.textContent === text) return;
  box.replaceChildren(text, problem ? "" : el("progress", { "aria-label": "Language model" }));
}

async function keepCurrent() {
  // A server that is restarting answers again soon, and every button reports its own failure.
  if (!document.hidden) await refresh().catch(() => {});
  setTimeout(keepCurrent, 2000);
}

async function openDemo({ target }) {
  const { link } = await whileBusy(target, "Preparing…", api("POST", "/api/demo"));
  location.assign(link);
}

if ($(".steps")) {
  $("#demo").addEventListener("click", openDemo);
  const [status, setup, { browsers }] = await Promise.all([
    refresh(),
    api("GET", "/api/setup"),
    api("GET", "/api/browsers"),
  ]);
  setUpProfile(status.threshold, setup.proposed_threshold);
  setUpLanguages(refresh);
  await setUpEngine(setup);
  await Promise.all([setUpImport(browsers, refresh), setUpBrowser(browsers), setUpLogin()]);
  openNext();
  keepCurrent();
}
