// Setting up the browser: the search engine, and learning from its history or the extension.

import { $, $$, api, download, el, request, showPairingCode, toast } from "../../lib.js";
import { browserChoice, mark, openNext, remembered } from "./steps.js";

export async function setUpBrowser(browsers) {
  showStepsFor(browserInUse());
  onEach("[data-browser]", ({ dataset }) => showStepsFor(dataset.browser));
  onEach("[data-copy]", copy);
  onEach("[data-download]", ({ dataset }) => downloadExtension(dataset.download));
  onEach("[data-code]", () => showPairingCode($("#code")));

  const added = remembered("address-bar");
  onEach("#added", () => {
    added("Set in this browser");
    openNext("address-bar");
  });

  const none = el("p", { class: "muted small" }, "No browser profile was found on this computer.");
  $("#following").append(...(browsers.length ? browsers.flatMap(followChoice) : [none]));
  addEventListener("focus", markLearning); // the extension is paired in a window of its own
  await markLearning();
}

function onEach(selector, handle) {
  for (const button of $$(selector)) button.addEventListener("click", () => handle(button));
}

function browserInUse() {
  if (navigator.userAgent.includes("Firefox")) return "firefox";
  return navigator.userAgent.includes("Chrom") ? "chromium" : "safari";
}

function showStepsFor(browser) {
  for (const part of $$("[data-for]")) part.hidden = part.dataset.for !== browser;
  for (const button of $$("[data-browser]")) {
    button.setAttribute("aria-pressed", button.dataset.browser === browser);
  }
}

async function copy(button) {
  await navigator.clipboard.writeText(button.previousElementSibling.textContent);
  toast("Copied.");
}

async function downloadExtension(browser) {
  const reply = await request(`/api/extension/${browser}.zip`);
  download(`hearth-${browser}.zip`, await reply.blob());
}

function followChoice(browser) {
  const choice = browserChoice(browser, { checked: browser.followed, onchange: toggleFollowing });
  return browser.problem ? [choice, el("p", { class: "error small" }, browser.problem)] : [choice];
}

async function toggleFollowing({ target }) {
  const wanted = target.checked;
  try {
    await api(wanted ? "PUT" : "DELETE", `/api/following/${target.value}`);
  } catch (error) {
    target.checked = !wanted;
    throw error;
  }
  await markLearning();
}

async function markLearning() {
  const { pairings } = await api("GET", "/api/pairings");
  const followed = new Set($$("#following :checked + span b").map((name) => name.textContent));
  const paired = pairings.some(({ name }) => /extension/i.test(name));
  const following = followed.size > 0 && `Following ${[...followed].join(", ")}`;
  mark("learning", paired ? "Extension paired" : following);
}
