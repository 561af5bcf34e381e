// Zooming through a tree of places: topics, or groups of words. Where the user is stays out of
// the address, or the browser's history would record it.

import { $, $$, api, el, empty, plural, sealedSwitch, toast, topicName } from "../lib.js";
import { drawGroups, groupPlaces } from "./interests/groups.js";
import { pageRow } from "./interests/rows.js";
import { drawTopics, topicPlaces } from "./interests/topics.js";

const PAGES_AT_ONCE = 15;

const VIEWS = {
  topics: {
    root: ({ tree }) => topicPlaces(tree),
    draw: drawTopics,
    empty: [
      "No interests to show yet. ",
      el("a", { href: "/setup" }, "Import your history"),
      " or search and read for a while.",
    ],
  },
  groups: {
    root: async () => groupPlaces((await api("GET", "/api/interests/groups", asked())).groups),
    draw: drawGroups,
    empty: [
      "No groups to show yet. They form when the same words turn up together on several pages.",
    ],
  },
  unfiled: {
    root: ({ unfiled }) => ({
      name: "Unfiled pages",
      pages: unfiled,
      facts: `${plural(unfiled, "page")} that Hearth could not place with confidence.`,
      children: [],
      fetch: (fields) => api("GET", "/api/interests/unfiled", fields),
    }),
    empty: ["No page is waiting for a topic."],
  },
};

let view = VIEWS.topics;
let trail = []; // from the root to the place that is open
let loads = 0; // counted so that a late answer, perhaps with sealed pages, can be dropped
let listings = 0;

const withSealed = sealedSwitch(restart);
const asked = () => ({ sealed: withSealed() });
const current = () => trail.findLast((place) => !place.isFold);

/** Fetch the tree afresh, and stay as near to the open place as it allows. */
async function load() {
  const turn = ++loads;
  const overview = await api("GET", "/api/interests", asked());
  const root = await view.root(overview);
  if (turn !== loads) return;
  $("#unfiled-count").textContent = overview.unfiled.toLocaleString("en");
  const nearest = trail.map(({ id }) => trailTo(root, id)).findLast(Boolean);
  await open(nearest ?? [root]);
}

function trailTo(place, id) {
  if (place.id === id) return [place];
  const rest = place.children.map((child) => trailTo(child, id)).find(Boolean);
  return rest && [place, ...rest];
}

function restart() {
  trail = [];
  listings += 1;
  for (const part of $$("#trail, #picture, #pages")) part.replaceChildren();
  $("#detail").hidden = true;
  return load();
}

function open(places) {
  trail = places;
  drawPicture();
  drawDetail(current());
  $("#pages").replaceChildren();
  return listPages();
}

/** A place with nothing inside is shown marked among its neighbours. */
function drawPicture() {
  const zoomed = trail.slice(0, trail.findLastIndex((place) => place.children.length) + 1);
  const button = (place, ...content) => {
    const state = { "aria-current": place === trail.at(-1) && "true" };
    return el(
      "button",
      { type: "button", ...state, onclick: () => go([...zoomed, place]) },
      content,
    );
  };
  const crumb = (place, index) => {
    const state = { "aria-current": index === trail.length - 1 && "location" };
    const onclick = () => go(trail.slice(0, index + 1));
    return el("button", { type: "button", ...state, onclick }, place.name);
  };
  const picture = $("#picture");
  $("#trail").replaceChildren(...(zoomed.length ? trail.map(crumb) : []));
  if (zoomed.length) {
    picture.replaceChildren(view.draw(zoomed.at(-1).children, picture.clientWidth, button));
  } else {
    picture.replaceChildren(current().pages ? "" : empty(view.empty));
  }
}

async function go(places) {
  const listing = open(places);
  ($("#picture [aria-current]") ?? $("#trail [aria-current]")).focus();
  await listing;
  // Nothing zoomed, so what changed is the list, which may be out of sight.
  if (!places.at(-1).children.length) $("#detail-name").scrollIntoView({ block: "nearest" });
}

function drawDetail(place) {
  const isWholeTopic = Boolean(place.topic) && place.id === place.topic;
  const mutedAbove = trail.slice(0, trail.indexOf(place)).find((above) => above.muted);
  const muting = mutedAbove ? `Muted with ${mutedAbove.name}` : "Muted: it shapes no results";
  $("#detail").hidden = !place.pages;
  $("#detail-name").textContent = place.id === "" ? "Latest pages" : place.name;
  $("#detail-facts").textContent = [place.facts, place.muted && muting].filter(Boolean).join(" · ");
  $("#mute").hidden = !isWholeTopic || Boolean(mutedAbove);
  $("#mute").textContent = place.muted ? "Unmute" : "Mute";
  $("#lens").hidden = !isWholeTopic || place.muted;
  $("#lens").elements.only.value = place.topic ?? "";
}

async function listPages() {
  const [turn, place, list] = [++listings, current(), $("#pages")];
  if (!place.pages) return;
  $("#more").hidden = true;
  const { pages } = await place.fetch({
    ...asked(),
    offset: list.children.length,
    limit: PAGES_AT_ONCE,
  });
  if (turn !== listings) return;
  list.append(...pages.map((page) => pageRow(page, afterChange)));
  $("#more").hidden = pages.length < PAGES_AT_ONCE || list.children.length >= place.pages;
}

async function afterChange() {
  await load();
  $("#detail-name").focus();
}

async function setMuted(topic, muted) {
  await api("PUT", `/api/topics/${encodeURI(topic)}`, { muted });
  await load();
}

$("#mute").addEventListener("click", async () => {
  const { topic, muted } = current();
  await setMuted(topic, !muted);
  toast(`${topicName(topic)} ${muted ? "counts again" : "is muted"}.`, () =>
    setMuted(topic, muted),
  );
});

$("#more").addEventListener("click", async () => {
  const before = $("#pages").children.length;
  await listPages();
  $$("#pages a")[before]?.focus();
});

for (const tab of $$("[data-view]")) {
  tab.addEventListener("click", () => {
    for (const other of $$("[data-view]")) other.setAttribute("aria-pressed", other === tab);
    view = VIEWS[tab.dataset.view];
    return restart();
  });
}

$("#picture").addEventListener("keydown", (event) => {
  if (event.key === "Escape" && trail.length > 1) go(trail.slice(0, -1));
});
addEventListener("resize", () => trail.length && view === VIEWS.topics && drawPicture());

await load();
