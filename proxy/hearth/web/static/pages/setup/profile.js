// The interests found in the history, and the choice of a privacy threshold.

import { $, api, el, onSubmit, percent, plural, topicName } from "../../lib.js";
import { mark, openNext, remembered } from "./steps.js";

const PAGES_FOR_AN_INTEREST = 3;
const CHIPS = 12;

let interests = [];

export function setUpProfile(threshold, proposed) {
  const reviewed = remembered("interests");
  $("#reviewed").addEventListener("click", () => {
    if (interests.length) reviewed("Reviewed");
    openNext("interests");
  });

  $("#share").value = threshold ?? proposed;
  $("#share").addEventListener("input", explainThreshold);
  onSubmit($("#threshold-form"), ({ share }) => choose(Number(share)));
  $("#no-hints").addEventListener("click", () => choose(0));
  markThreshold(threshold);
  explainThreshold();
}

export async function showInterests({ pages, pending }) {
  const { topics } = await api("GET", "/api/topics");
  interests = topics
    .filter((topic) => !topic.sealed && topic.pages >= PAGES_FOR_AN_INTEREST)
    .sort((one, other) => other.pages - one.pages);
  const shown = interests.filter((topic) => !topic.muted).slice(0, CHIPS);
  $("#chips").replaceChildren(...shown.map(chip));
  $("#interests-text").textContent = summary(pages, pending, shown.length);
  $("#reviewed").textContent = interests.length ? "Looks right" : "Continue";
  explainThreshold();
}

const chip = ({ path, pages }) =>
  el(
    "span",
    { class: "chip", title: `${path}: ${plural(pages, "page")}` },
    `${topicName(path)} `,
    el("span", { class: "muted" }, pages.toLocaleString("en")),
  );

function summary(pages, pending, shown) {
  const still = pending ? ` Hearth is still learning ${plural(pending, "page")}.` : "";
  if (!pages) return "Your interests appear here once you import some history, or search a while.";
  if (!interests.length) return `No interests yet: each takes three pages on one topic.${still}`;
  const which = shown < interests.length ? "; these have the most pages" : "";
  return `Hearth found ${plural(interests.length, "interest")}${which}.${still}`;
}

function explainThreshold() {
  const share = $("#share").valueAsNumber;
  $("#share-text").value = $("#share").ariaValueText = percent(share);
  $("#hinted").hidden = $("#no-hints").hidden = share === 0;
  $("#confirm").textContent = `Use ${percent(share)}`;
  $("#meaning").textContent = meaning(share);
}

function meaning(share) {
  if (share === 0) return "The engine gets your query alone. Results are still sorted for you.";
  if (share === 1) return "An engine may be told all your interests, but never a sealed one.";
  const limit = `An engine may be told at most ${percent(share)} of your interests`;
  if (!interests.length) return `${limit}, and never a sealed one.`;
  const named = Math.floor(share * interests.length + 1e-9);
  const all = interests.length;
  return named
    ? `${limit}, and never a sealed one. Today that is ${named} of your ${all}.`
    : `${limit}. With only ${all} so far, none can be named; at most a broader subject.`;
}

async function choose(threshold) {
  await api("PATCH", "/api/settings", { changes: { "privacy.threshold": threshold } });
  $("#share").value = threshold;
  explainThreshold();
  markThreshold(threshold);
  openNext("threshold");
}

function markThreshold(threshold) {
  if (threshold === null) return;
  mark("threshold", threshold ? `At most ${percent(threshold)}` : "The query alone");
}
