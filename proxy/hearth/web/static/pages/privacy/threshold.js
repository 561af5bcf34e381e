// The slider and its preview. Nothing changes until it is saved.

import { $, api, el, empty, onSubmit, percent, plural } from "../../lib.js";

const PROPOSED = 0.1;
const SHOWN_HINTS = 10;

const slider = $("#slider");
let saved; // null until the user has chosen
let tried;
let latestPreview = 0;

export function startThreshold(threshold, save) {
  saved = threshold;
  tried = threshold ?? PROPOSED;
  slider.value = tried * 100;
  slider.addEventListener("input", () => {
    tried = slider.value / 100;
    return showPreview();
  });
  onSubmit($("#threshold"), async () => {
    saved = (await save(tried)).privacy.threshold;
    showChoice();
    slider.focus();
  });
  showPreview();
}

export async function showPreview() {
  showChoice();
  const turn = ++latestPreview;
  const { engine, hints } = await api("GET", "/api/ledger/preview", { threshold: tried });
  if (turn !== latestPreview) return;
  $("#budget").textContent = describeBudget(engine);
  const fresh = hints.filter((hint) => !hint.told);
  const groups = [
    group("Your interests", fresh.filter((hint) => hint.is_interest)),
    group("Broader topics, which cost less", fresh.filter((hint) => !hint.is_interest)),
    group("Told before, so free to repeat", hints.filter((hint) => hint.told)),
  ];
  const none = empty("None. The engine would get your query alone.");
  $("#preview").replaceChildren(...(hints.length ? groups.filter(Boolean) : [none]));
}

function showChoice() {
  $("#share").textContent = percent(tried);
  $("#meaning").textContent = describeThreshold();
  slider.setAttribute("aria-valuetext", percent(tried));
  $("#save").textContent = `Use ${percent(tried)}`;
  $("#save").disabled = tried === saved;
  $("#standing").textContent = describeStanding();
}

function describeThreshold() {
  if (tried === 0) return "No hint is ever sent. Your results are still ranked for you.";
  const share = tried === 1 ? "all" : `at most ${percent(tried)}`;
  return `An engine may learn ${share} of your interests, counting all that it was ever told.`;
}

function describeStanding() {
  if (saved === null) return "You have not chosen yet, so no hint is sent.";
  if (saved === tried) return "This is your setting.";
  return `Only a preview: your setting is still ${percent(saved)}.`;
}

function describeBudget({ name, interests, risk }) {
  if (!interests) return "You have no interests yet. A topic becomes one after three pages.";
  const share = risk > 1 ? "was told more than that before" : `knows ${percent(risk)}`;
  const known = `the engine (${name}) ${share}`;
  const standing = `You have ${plural(interests, "interest")}, and ${known}.`;
  if (risk > tried + 1e-9) return `${standing} That is past this setting, and cannot be taken back.`;
  return `${standing} Any one hint below could be next, until the budget is spent.`;
}

function group(title, hints) {
  if (!hints.length) return null;
  const chips = hints.map(({ hint, topic }) => el("li", { class: "chip", title: topic }, hint));
  const list = (items) => el("ul", { class: "chips" }, items);
  const rest = chips.slice(SHOWN_HINTS);
  return el(
    "div",
    { class: "hints" },
    el("h4", {}, title),
    list(chips.slice(0, SHOWN_HINTS)),
    rest.length > 0 && el("details", {}, el("summary", {}, `${rest.length} more`), list(rest)),
  );
}
