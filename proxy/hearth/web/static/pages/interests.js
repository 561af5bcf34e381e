// Zooming through a tree of places (topics, or groups of words) and listing the pages at each.

import { $, $$, api, el, empty, plural, sealedSwitch, toast, topicName } from "../lib.js";
import { SEALED_BY_USER } from "./interests/corrections.js";
import { drawGroups, groupPlaces } from "./interests/groups.js";
import { addPages, listedCount, showPages } from "./interests/listing.js";
import { showSites } from "./interests/sites.js";
import { currentStep, recordPosition, recordStep } from "./interests/steps.js";
import { drawTopics, topicPlaces } from "./interests/topics.js";

const PAGES_AT_ONCE = 25;
const MAX_PAGES_AT_ONCE = 1000;
const TYPING_PAUSE_MS = 200;

/** A place that is only a list. */
const listPlace = (name, pages, facts, path, narrowing) => ({
  id: "",
  name,
  pages,
  facts,
  children: [],
  fetch: (fields) => api("GET", path, { ...narrowing, ...fields }),
});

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
    root: ({ unfiled }) => {
      const facts = `${plural(unfiled, "page")} that Hearth could not place with confidence.`;
      const more = withSealed() ? "" : " Those that might be sensitive are hidden.";
      return listPlace("Unfiled pages", unfiled, facts + more, "/api/interests/unfiled");
    },
    empty: ["No unfiled page to show. Any that might be sensitive count as sealed subjects."],
  },
  sites: {
    root: async () => ({ children: [], ...(await api("GET", "/api/interests/sites", asked())) }),
  },
  search: {
    root: (_, q) => {
      const facts = withSealed() ? "" : "Sealed subjects are hidden.";
      return listPlace("Pages found", Infinity, facts, "/api/interests/search", { q });
    },
    empty: ["No page matches."],
  },
  leaving: {
    root: ({ leaving_seal: count }) => {
      const facts = `${plural(count, "page")}. Once unsealed, a page can count towards a hint.`;
      const shown = withSealed() ? count : 0;
      return listPlace("No longer sensitive?", shown, facts, "/api/interests/leaving");
    },
    empty: ["No page to review."],
  },
};

let view = "topics";
let trail = []; // from the root to the place that is open
let turns = 0; // counted so that a late answer, perhaps with sealed pages, can be dropped

const withSealed = sealedSwitch(() => {
  clear();
  return load();
});
const asked = () => ({ sealed: withSealed() });
const current = () => trail.findLast((place) => !place.isFold);

/** Fetch the tree afresh, and open the place nearest to that of the current step. */
async function load(count) {
  const [turn, step] = [++turns, currentStep()];
  const overview = await api("GET", "/api/interests", asked());
  const root = await VIEWS[step.view].root(overview, step.words);
  if (turn !== turns) return;
  view = step.view;
  $("#unfiled-count").textContent = overview.unfiled.toLocaleString("en");
  $("#offer").hidden = !overview.leaving_seal || view === "leaving";
  $("#sites").hidden = !root.sites;
  showSites(root.sites ?? []);
  for (const tab of $$("[data-view]")) tab.setAttribute("aria-pressed", tab.dataset.view === view);
  await open(step.ids.map((id) => trailTo(root, id)).findLast(Boolean) ?? [root], count);
}

function trailTo(place, id) {
  if (place.id === id) return [place];
  const rest = place.children.map((child) => trailTo(child, id)).find(Boolean);
  return rest && [place, ...rest];
}

function clear() {
  trail = [];
  for (const part of $$("#trail, #picture, #site-list")) part.replaceChildren();
  showPages([]);
  $("#detail").hidden = true;
}

/** The old list stays until the new one has come, so that the page never shrinks and scrolls. */
async function open(places, count = 0) {
  const turn = ++turns;
  const limit = Math.min(Math.max(count, PAGES_AT_ONCE), MAX_PAGES_AT_ONCE);
  trail = places;
  drawPicture();
  drawDetail(current());
  const { pages, hasMore } = await fetchPages(0, limit);
  if (turn !== turns) return;
  showPages(pages);
  $("#more").hidden = !hasMore;
  if (!pages.length && view === "search") $("#pages").append(el("li", {}, VIEWS.search.empty));
}

async function fetchPages(offset, limit) {
  const place = current();
  const { pages } = place.pages ? await place.fetch({ ...asked(), offset, limit }) : { pages: [] };
  return { pages, hasMore: pages.length === limit && offset + limit < place.pages };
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
  const [picture, { draw, empty: emptiness }] = [$("#picture"), VIEWS[view]];
  $("#trail").replaceChildren(...(zoomed.length ? trail.map(crumb) : []));
  if (zoomed.length) {
    picture.replaceChildren(draw(zoomed.at(-1).children, picture.clientWidth, button));
  } else {
    picture.replaceChildren(current().pages || !emptiness ? "" : empty(emptiness));
  }
}

async function go(places) {
  // The id of a group of words is a hash of what the user read.
  const isSensitive = view === "groups" || places.some((place) => place.sealed);
  const replace = places.at(-1) === trail.at(-1);
  recordStep({ view, ids: places.map(({ id }) => id) }, { isSensitive, replace });
  const listing = open(places);
  ($("#picture [aria-current]") ?? $("#trail [aria-current]")).focus();
  await listing;
  // Nothing zoomed, so what changed is the list, which may be out of sight.
  if (!places.at(-1).children.length) $("#detail-name").scrollIntoView({ block: "nearest" });
}

function drawDetail(place) {
  const isWholeTopic = place.id === place.topic && !["", SEALED_BY_USER].includes(place.id);
  const mutedAbove = trail.slice(0, trail.indexOf(place)).find((above) => above.muted);
  const muting = mutedAbove ? `Muted with ${mutedAbove.name}` : "Muted: it shapes no results";
  $("#detail").hidden = !place.pages;
  $("#detail-name").textContent = place.topic === "" ? "Latest pages" : place.name;
  $("#detail-facts").textContent = [place.facts, place.muted && muting].filter(Boolean).join(" · ");
  $("#mute").hidden = !isWholeTopic || Boolean(mutedAbove);
  $("#mute").textContent = place.muted ? "Unmute" : "Mute";
  $("#lens").hidden = !isWholeTopic || place.muted;
  $("#lens").elements.only.value = place.topic ?? "";
}

/** After a correction the list is as long as before, and stays where it was on the screen. */
async function refresh() {
  const list = $("#pages");
  const top = () => list.getBoundingClientRect().top;
  const [before, row] = [top(), $$("li", list).indexOf(document.activeElement.closest("li"))];
  await load(listedCount());
  if (!$("#detail").hidden && scrollY > 0) scrollBy(0, top() - before);
  if (document.activeElement !== document.body) return;
  const rowNow = list.children[Math.min(row, list.children.length - 1)];
  (rowNow?.querySelector("button") ?? $("#detail-name")).focus({ preventScroll: true });
}

/** Go to the top of a view. Typing on in the search box is not a further step. */
function show(name, words = "") {
  const replace = currentStep().view === name && !currentStep().ids.length;
  const isSensitive = name === "search" || name === "leaving";
  recordStep({ view: name, words }, { isSensitive, replace });
  return load();
}

/** Show the step that the browser is at. A link from a result names its page in the fragment. */
async function arrive() {
  const linked = new URLSearchParams(location.hash.slice(1)).get("page");
  if (linked) recordStep({ view: "search", words: linked }, { isSensitive: true, replace: true });
  const { words, count, top } = currentStep();
  $("#find").value = words;
  await load(count);
  if (top) scrollTo(0, top);
}

async function setMuted(topic, muted) {
  await api("PUT", `/api/topics/${encodeURI(topic)}`, { muted });
  await load(listedCount());
}

$("#mute").addEventListener("click", async () => {
  const { topic, muted } = current();
  await setMuted(topic, !muted);
  toast(`${topicName(topic)} ${muted ? "counts again" : "is muted"}.`, () =>
    setMuted(topic, muted),
  );
});

$("#more").addEventListener("click", async () => {
  const [turn, before] = [++turns, listedCount()];
  const { pages, hasMore } = await fetchPages(before, PAGES_AT_ONCE);
  if (turn !== turns) return;
  addPages(pages);
  $("#more").hidden = !hasMore;
  $$("#pages a")[before]?.focus();
});

for (const tab of $$("[data-view]")) {
  tab.addEventListener("click", () => {
    $("#find").value = "";
    clear();
    return show(tab.dataset.view);
  });
}

let typing;
$("#find").addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(() => {
    const words = $("#find").value.trim();
    if (words || currentStep().view === "search") show(words ? "search" : "topics", words);
  }, TYPING_PAUSE_MS);
});

$("#review").addEventListener("click", () => {
  $("#sealed").checked = true;
  return show("leaving");
});

$("#pages").addEventListener("click", ({ target }) => {
  if (target.closest("a")) recordPosition(listedCount());
});
$("#picture").addEventListener("keydown", (event) => {
  if (event.key === "Escape" && trail.length > 1) go(trail.slice(0, -1));
});
addEventListener("resize", () => trail.length && view === "topics" && drawPicture());
addEventListener("corrected", refresh);
addEventListener("popstate", arrive);

await arrive();
