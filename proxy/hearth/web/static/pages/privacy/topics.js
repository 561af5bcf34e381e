// The taxonomy as a tree, or as a flat list while it is filtered, with each topic's controls.

import { $, api, confirmed, el, empty, parentOf, plural, topicName } from "../../lib.js";

const SENSITIVITIES = new Map([
  [0, "Free to tell"],
  [1, "Ordinary"],
  [2, "Sensitive"],
  [4, "Very sensitive"],
]);
const MOST_MATCHES = 40;

const unfolded = new Set();
const isChanged = ({ mark }) => mark && (mark.sealed !== null || mark.sensitivity !== null);
let topics, children, onChange;

export async function startTopics(afterChange) {
  onChange = afterChange;
  await load();
  $("#find").addEventListener("input", show);
  $("#changed").addEventListener("click", ({ target }) => {
    target.ariaPressed = String(target.ariaPressed !== "true");
    show();
  });
}

async function load() {
  ({ topics } = await api("GET", "/api/topics"));
  children = Map.groupBy(topics, (topic) => parentOf(topic.path));
  show();
}

function show() {
  const focused = document.activeElement.id;
  const words = $("#find").value.toLowerCase().split(/\s+/).filter(Boolean);
  const onlyChanged = $("#changed").ariaPressed === "true";
  $("#topics").replaceChildren(words.length || onlyChanged ? matches(words, onlyChanged) : tree(""));
  document.getElementById(focused)?.focus();
}

function matches(words, onlyChanged) {
  const found = topics.filter((topic) => {
    const text = `${topic.path} ${topic.description} ${topic.hint}`.toLowerCase();
    return words.every((word) => text.includes(word)) && (!onlyChanged || isChanged(topic));
  });
  $("#found").textContent = plural(found.length, "topic");
  if (!found.length) {
    return empty(words.length ? "No topic matches." : "You have changed none.");
  }
  const items = found.slice(0, MOST_MATCHES).map((topic) => {
    const name = el("span", {}, topic.path.replaceAll("/", " › "));
    return el("li", {}, row(topic, name));
  });
  const hidden = found.length - items.length;
  const rest = hidden > 0 && el("li", { class: "topic muted" }, `${hidden} more; type another word.`);
  return el("ul", {}, items, rest);
}

function tree(above) {
  const item = (topic) =>
    el("li", {}, row(topic, fold(topic.path)), unfolded.has(topic.path) && tree(topic.path));
  return el("ul", { class: "nested" }, children.get(above).map(item));
}

function fold(path) {
  if (!children.has(path)) return el("span", {}, topicName(path));
  const onclick = () => {
    if (!unfolded.delete(path)) unfolded.add(path);
    show();
  };
  const state = { id: idOf("fold", path), "aria-expanded": String(unfolded.has(path)) };
  return el("button", { type: "button", class: "fold", onclick, ...state }, topicName(path));
}

function row(topic, name) {
  // Not how many pages a sealed topic has: someone may be looking over a shoulder.
  const pages = topic.pages ? ` · ${plural(topic.pages, "page")}` : "";
  const note = topic.sealed ? "Stays on this computer" : `“${topic.hint}”${pages}`;
  return el(
    "div",
    { class: "topic" },
    el("div", { class: "name" }, name, el("small", { class: "muted" }, note)),
    el("div", { class: "marks" }, resetButton(topic), sensitivity(topic), seal(topic)),
  );
}

function seal(topic) {
  const option = (label, sealed) => {
    const onclick = () => sealed !== topic.sealed && mark(topic, { sealed }, !sealed);
    const state = { id: idOf(label, topic.path), "aria-pressed": String(sealed === topic.sealed) };
    return el("button", { type: "button", class: label.toLowerCase(), onclick, ...state }, label);
  };
  const group = { class: "segments", role: "group", "aria-label": topic.path };
  return el("div", group, option("Open", false), option("Sealed", true));
}

function sensitivity(topic) {
  if (topic.sealed) return null;
  const values = new Set([...SENSITIVITIES.keys(), topic.sensitivity]);
  const option = (value) => {
    const label = SENSITIVITIES.get(value) ?? `Costs ${value}`;
    return el("option", { value, selected: value === topic.sensitivity }, label);
  };
  const onchange = ({ target }) => mark(topic, { sensitivity: Number(target.value) });
  const naming = { id: idOf("cost", topic.path), "aria-label": `Sensitivity of ${topic.path}` };
  return el("select", { onchange, ...naming }, [...values].map(option));
}

function resetButton(topic) {
  if (!isChanged(topic)) return null;
  const onclick = () => {
    document.getElementById(idOf("Open", topic.path)).focus(); // as this button is about to go
    return mark(topic, { sealed: null, sensitivity: null }, topic.mark.sealed === true);
  };
  const attributes = { type: "button", class: "quiet", "aria-label": `Reset ${topic.path}` };
  return el("button", { onclick, ...attributes }, "Reset");
}

async function mark(topic, fields, mayOpen = false) {
  const question = `Open ${topicName(topic.path)}?`;
  const detail = "What you read there may then shape hints, and an engine may be told the topic.";
  if (mayOpen && !(await confirmed(question, detail, "Open it"))) return;
  await api("PUT", `/api/topics/${encodeURI(topic.path)}`, fields);
  await Promise.all([load(), onChange()]);
}

const idOf = (control, path) => `${control}:${encodeURI(path)}`;
