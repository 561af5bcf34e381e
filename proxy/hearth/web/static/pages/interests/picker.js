// Choosing a topic by typing part of its name or description.

import { $, answerTo, api, el, onSubmit, parentOf, plural, topicName } from "../../lib.js";

const AT_MOST = 30;

const [dialog, words, list] = [$("#picker"), $("#picker-words"), $("#picker-topics")];
let topics = [];

/** Resolves to the chosen topic's path, or to "" when the user backs out. */
export async function pickTopic(pageTitle) {
  ({ topics } = await api("GET", "/api/topics"));
  $("#picker-page").textContent = pageTitle;
  words.value = "";
  offer();
  return answerTo(dialog);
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
