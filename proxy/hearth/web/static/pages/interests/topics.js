// The topic profile as places to zoom into, and their picture.

import { api, el, percent, plural, topicName } from "../../lib.js";
import { treemap } from "./treemap.js";

const HUES = [55, 150, 245, 95, 20, 195, 305];
const SMALLEST_SHARE = 0.025;
const FEWEST_TILES = 3;

const sum = (places, field) => places.reduce((total, place) => total + place[field], 0);

export function topicPlaces(tree) {
  const place = (interest, hue) => {
    const below = interest.children.map((child, rank) =>
      place(child, hue ?? HUES[rank % HUES.length]),
    );
    const own = { ...describe(interest, tree.weight, {}), hue };
    const pages = interest.pages - sum(below, "pages");
    if (below.length && pages) {
      const weight = Math.max(0, interest.weight - sum(below, "weight"));
      const general = describe({ ...interest, pages, weight }, tree.weight, { exact: true });
      below.push({
        ...general,
        id: `${own.id}/`,
        name: `${own.name} in general`,
        hue,
        children: [],
      });
    }
    return {
      ...own,
      children: folded(
        below.sort((a, b) => b.weight - a.weight),
        own,
      ),
    };
  };
  return place(tree);
}

function describe(interest, total, narrowing) {
  const { topic, pages, weight } = interest;
  const part = total ? weight / total : 0;
  const facts = [topic && `${percent(part)} of your interests`, plural(pages, "page")];
  return {
    ...interest,
    part,
    id: topic,
    name: topicName(topic) || "All interests",
    facts: facts.filter(Boolean).join(" · "),
    fetch: (fields) => api("GET", "/api/interests/pages", { topic, ...narrowing, ...fields }),
  };
}

/** Gather the places that are too small to draw into one, which zooms like any other. */
function folded(places, parent, depth = 1) {
  const least = SMALLEST_SHARE * sum(places, "weight");
  const count = Math.max(FEWEST_TILES, places.filter((place) => place.weight > least).length);
  const rest = places.slice(count);
  if (rest.length < 2) return places;
  const more = {
    id: `${parent.id}+${depth}`,
    name: `${rest.length} more`,
    isFold: true,
    ...Object.fromEntries(["weight", "part", "pages"].map((field) => [field, sum(rest, field)])),
    children: folded(rest, parent, depth + 1),
  };
  return [...places.slice(0, count), more];
}

export function drawTopics(places, pixels, button) {
  // The sizes below suit 16px text, so with larger text the map is laid out as a narrower one.
  const width = (pixels * 16) / parseFloat(getComputedStyle(document.documentElement).fontSize);
  const height = Math.min(width < 500 ? 440 : 400, 90 + 60 * places.length);
  // The smallest are drawn a little too large, or their labels would not fit.
  const least = (9000 / (width * height)) * sum(places, "weight") || 1;
  const items = places.map((place) => ({ place, weight: Math.max(place.weight, least) }));
  const tiles = treemap(items, width, height, ({ place }, w, h) => tile(place, w, h, button));
  const map = el("div", { class: "treemap" }, tiles);
  map.style.minHeight = `${height / 16}rem`;
  return map;
}

function tile(place, width, height, button) {
  const state = [place.sealed && "sealed", place.muted && "muted"].filter(Boolean);
  const roomy = width > 150 && height > 115;
  const facts = [percent(place.part), width > 170 && plural(place.pages, "page"), ...state];
  const node = button(
    place,
    el("strong", {}, place.name),
    el("span", { class: "facts" }, facts.filter(Boolean).join(" · ")),
    roomy && place.children.length > 0 && inside(place.children),
  );
  node.classList.add("tile");
  node.classList.toggle("roomy", roomy);
  node.classList.toggle("plain", Boolean(place.isFold || place.muted));
  node.style.setProperty("--hue", place.hue ?? HUES[0]);
  return node;
}

/** A glimpse of what zooming in would show. */
function inside(children) {
  const bars = children.map((child) => {
    const bar = el("span");
    bar.style.flexGrow = 1 + (1000 * child.weight) / (sum(children, "weight") || 1);
    return bar;
  });
  const names = el("span", { class: "names" }, children.map((child) => child.name).join(", "));
  return el("span", { class: "inside" }, names, el("span", { class: "bars" }, bars));
}
