// Choosing a topic by typing part of its name or description.

import { $, answerTo, api, el, onSubmit, parentOf, plural, topicName } from "../../lib.js";

const AT_MOST = 30;

const [dialog, words, list] = [$("#picker"), $("#picker-words"), $("#picker-topics")];
const [wholeSite, unseal] = [$("#picker-site input"), $("#picker-unseal input")];
let topics = [];

/**
 * Resolves to `{topic, wholeSite, unseal}`, or to null when the user backs out. With a `site` the
 * user may choose to move all of it, and with `siteOnly` that is settled already.
 */
export async function pickTopic(subject, { site, siteOnly = false } = {}) {
  ({ topics } = await api("GET", "/api/topics"));
  $("#picker-page").textContent = subject;
  $("#picker-site").hidden = !site || siteOnly;
  $("#picker-site span").textContent = `All of ${site}, including what I read there later`;
  [wholeSite.checked, unseal.checked, words.value] = [siteOnly, false, ""];
  wholeSite.onchange = () => ($("#picker-unseal").hidden = !(wholeSite.checked && $("#sealed").checked));
  wholeSite.onchange();
  offer();
  const topic = await answerTo(dialog);
  return topic ? { topic, wholeSite: wholeSite.checked, unseal: unseal.checked } : null;
}

function offer() {
  const typed = words.value.trim().toLowerCase();
  const found = typed ? matching(typed) : ownTopics();
  list.replaceChildren(...found.slice(0, AT_MOST).map(choice));
  $("#picker-count").textContent = typed
    ? plural(found.length, "topic matches", "topics match")
    : "The topics that you read most. Type to find any other.";
}

const ownTopics = () =>
  topics.filter((topic) => topic.pages && !topic.sealed).sort((a, b) => b.pages - a.pages);

/** Matches in the name come first, then those in the path, then those in the description. */
function matching(typed) {
  const holdsAll = (text) =>
    typed.split(/[\s/]+/).every((word) => text.toLowerCase().includes(word));
  const place = ({ path, description }) =>
    [topicName(path), path, `${path} ${description}`].findIndex(holdsAll);
  return topics.filter((topic) => place(topic) >= 0).sort((a, b) => place(a) - place(b));
}

const choice = ({ path, sealed }) =>
  el(
    "button",
    { type: "button", onclick: () => dialog.close(path) },
    topicName(path),
    sealed && el("span", { class: "badge" }, "Sealed"),
    el("small", { class: "muted" }, parentOf(path).replaceAll("/", " › ")),
  );

words.addEventListener("input", offer);
onSubmit($("#picker-search"), () => words.value.trim() && list.firstElementChild?.click());
dialog.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const stops = [words, ...list.children];
  stops[stops.indexOf(document.activeElement) + step]?.focus();
});
