// Browsers report a page that the user deleted and one that expired alike. Expiry takes the oldest
// first, so Hearth is also told how far back the history still reaches, and tells them apart.

import { isSearchPage } from "../shared/opening.js";
import { discardVisits, postRemovals } from "../shared/outbox.js";
import { frontPageOf, isPublic } from "../shared/rules.js";
import { load, save, update } from "../shared/storage.js";

export const AGEING_ALARM = "ageing";
const DAY_MS = 86_400_000;
const URLS_AT_ONCE = 500;
const TOO_YOUNG_TO_EXPIRE_MS = 85 * DAY_MS;
const NEXT_TO_EXPIRE_MS = 14 * DAY_MS;

/** @param {chrome.history.RemovedResult} removed */
export async function followRemoval({ allHistory, urls = [] }) {
  // Not at once: one sweep can come as many events, and each needs the list from before it.
  await chrome.alarms.create(AGEING_ALARM, { delayInMinutes: 0.5 });
  if (!(await load("pairing"))) return;
  if (allHistory) {
    await discardVisits();
    await save({ cleared: true, standIns: [] });
    return;
  }
  const [ageing, since] = [await load("ageing"), await historySince()];
  const hasExpired = (/** @type {string} */ url) => ageing[url] <= since;
  const unsent = urls.filter((url) => (isPublic(url) || isSearchPage(url)) && !hasExpired(url));
  unsent.push(...(await emptiedSites(unsent.filter(isPublic))));
  const times = { at: new Date().toISOString(), history_since: new Date(since).toISOString() };
  const removals = [];
  while (unsent.length) removals.push({ urls: unsent.splice(0, URLS_AT_ONCE), ...times });
  if (removals.length) await postRemovals(removals);
}

/**
 * Visits to private pages are recorded under the site's front page. They go when the last page of
 * that site leaves the browser's history.
 * @param {string[]} urls
 */
async function emptiedSites(urls) {
  const standIns = new Set(await load("standIns"));
  const emptied = standIns.intersection(new Set(urls.map(frontPageOf)));
  for (const front of emptied) {
    const found = await chrome.history.search({ text: new URL(front).hostname, startTime: 0 });
    if (found.some(({ url }) => url?.startsWith(front))) emptied.delete(front);
  }
  await update("standIns", (fronts) => fronts.filter((front) => !emptied.has(front)));
  return emptied;
}

/**
 * Remember the oldest pages while they are still there. Hearth may know a later visit from another
 * browser, and would take their expiry here for a deletion.
 */
export async function noteAgeing() {
  const soon = (await historySince()) + NEXT_TO_EXPIRE_MS;
  const endTime = Math.min(soon, Date.now() - TOO_YOUNG_TO_EXPIRE_MS);
  const found = await chrome.history.search({ text: "", startTime: 0, endTime, maxResults: 10_000 });
  const oldest = found.filter(({ lastVisitTime = Infinity }) => lastVisitTime <= endTime);
  await save({ ageing: Object.fromEntries(oldest.map((page) => [page.url, page.lastVisitTime])) });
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
  return after;
}
