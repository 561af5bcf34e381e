// Browsers report a page that the user deleted and one that expired alike. Expiry takes the oldest
// first, so Hearth is also told how far back the history still reaches, and tells them apart.

import { isSearchPage } from "../shared/opening.js";
import { discardVisits, postRemovals } from "../shared/outbox.js";
import { isPublic } from "../shared/rules.js";
import { load, save } from "../shared/storage.js";

const DAY_MS = 86_400_000;
const URLS_AT_ONCE = 500;

/** @param {chrome.history.RemovedResult} removed */
export async function followRemoval({ allHistory, urls = [] }) {
  if (!(await load("pairing"))) return;
  if (allHistory) {
    await discardVisits();
    await save({ cleared: true });
    return;
  }
  const unsent = urls.filter((url) => isPublic(url) || isSearchPage(url));
  if (!unsent.length) return;
  const times = { at: new Date().toISOString(), history_since: await historySince() };
  const removals = [];
  while (unsent.length) removals.push({ urls: unsent.splice(0, URLS_AT_ONCE), ...times });
  await postRemovals(removals);
}

/** A time within a day after the oldest visit. History comes newest first, hence the bisection. */
async function historySince() {
  let [before, after] = [0, Date.now()];
  while (after - before > DAY_MS) {
    const endTime = Math.round((before + after) / 2);
    const found = await chrome.history.search({ text: "", startTime: 0, endTime, maxResults: 1 });
    if (found.length) after = endTime;
    else before = endTime;
  }
  return new Date(after).toISOString();
}
