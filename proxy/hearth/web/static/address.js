// The address holds the whole state of a results page, so Back and reload show the same controls.

import { $, $$ } from "./lib.js";

const { search, view, recalled } = $("main").dataset;
const form = $("#search");
const OWN_LINKS = "a[href^='/search?']";

function withParameter(address, name, value) {
  const url = new URL(address, location.href);
  if (value) url.searchParams.set(name, value);
  else url.searchParams.delete(name);
  return url;
}

/** Record a change that needs no new page. */
export function remember(name, value) {
  history.replaceState(null, "", withParameter(location.href, name, value));
}

export function setOnLinks(selector, name, value) {
  for (const link of $$(selector)) {
    const url = withParameter(link.href, name, value);
    link.href = url.pathname + url.search;
  }
}

/** Rank the same results again, which sends nothing. */
export function rankAfresh() {
  remember("view", null);
  location.reload();
}

// `view` identifies the list that is shown, so Back neither searches again nor shows a new order.
// A reload should rank afresh, but Firefox does not tell the server that it is one.
const wasReloaded = performance.getEntriesByType("navigation")[0]?.type === "reload";
if (recalled !== undefined && wasReloaded) rankAfresh();
else if (view) history.replaceState(null, "", withParameter(search, "view", view));

// The Private box decides for whatever is searched next, by box, tab, link or filter.
const privateValue = () => (form.elements.private.checked ? "true" : null);
const followPrivate = () => setOnLinks(OWN_LINKS, "private", privateValue());

form.addEventListener("change", ({ target }) => {
  if (target.name === "private") return followPrivate();
  if (target.name === "q") return;
  // A filter changes the search that is shown. Submitting the form would send what is half typed.
  const url = withParameter(location.href, "private", privateValue());
  url.searchParams.set(target.name, target.checked ?? target.value);
  for (const name of ["pageno", "view", "sense", "like"]) url.searchParams.delete(name);
  location.assign(url);
});

// A page from the back/forward cache comes back with its controls as they were left.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) form.reset();
  followPrivate();
});
