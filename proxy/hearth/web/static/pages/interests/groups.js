// The groups of words that keep turning up together, as places to zoom into, and their picture.

import { api, el, plural, topicName } from "../../lib.js";

const LEADING_WORDS = 3;
const AT_FIRST = 12;

export const groupPlaces = (groups) => ({
  id: "",
  name: "All word groups",
  children: folded(groups.map(place), ""),
});

function place(group) {
  const about = group.topic && `mostly ${topicName(group.topic)}`;
  return {
    id: group.id,
    name: group.words.slice(0, LEADING_WORDS).join(", "),
    words: group.words.slice(LEADING_WORDS),
    pages: group.pages,
    sealed: group.sealed,
    facts: [plural(group.pages, "page"), about, group.sealed && "sealed"]
      .filter(Boolean)
      .join(" · "),
    narrower: group.children.length,
    children: folded(group.children.map(place), group.id),
    fetch: (fields) => api("GET", `/api/interests/groups/${group.id}`, fields),
  };
}

function folded(places, parentId) {
  if (places.length <= AT_FIRST) return places;
  const rest = places.slice(AT_FIRST - 1);
  const words = rest.slice(0, 2).map((group) => group.name);
  const more = {
    id: `${parentId}+`,
    name: `${rest.length} more`,
    isFold: true,
    words,
    children: rest,
  };
  return [...places.slice(0, AT_FIRST - 1), more];
}

export function drawGroups(places, _width, button) {
  const card = (group) =>
    button(
      group,
      el("strong", {}, group.name),
      el("span", { class: "words" }, group.words.join(", ")),
      el(
        "span",
        { class: "muted small" },
        group.facts,
        group.narrower > 0 && ` · ${plural(group.narrower, "narrower group")}`,
      ),
    );
  return el("div", { class: "groups" }, places.map(card));
}
