// Visits and removals on their way to Hearth, in order. Only what cannot be delivered is stored.

import { api, Refused } from "./hearth.js";
import { load, save } from "./storage.js";

const RETRY_ALARM = "deliver";
const MAX_PARCELS = 500;
const MAX_BYTES = 4_000_000;
const NEVER_ACCEPTED = [400, 403, 413];

/** @param {Visit} visit */
export const postVisit = (visit) =>
  deliver((parcels) => {
    const earlier = visitsIn(parcels).find(
      ({ url, visited_at }) => url === visit.url && visited_at === visit.visited_at,
    );
    if (!earlier) return [...parcels, { visit }];
    Object.assign(earlier, visit);
    return parcels;
  });

/** @param {Removal[]} removals */
export function postRemovals(removals) {
  const gone = new Set(removals.flatMap(({ urls }) => urls.map(withoutFragment)));
  return deliver((parcels) => [
    ...withoutVisits(parcels, ({ url }) => gone.has(withoutFragment(url))),
    ...removals.map((removal) => ({ removal })),
  ]);
}

export const discardVisits = () => deliver((parcels) => withoutVisits(parcels, () => true));

export const waitingVisits = async () => visitsIn(await load("outbox")).length;

/**
 * Send all that waits, after an optional change to it.
 * @param {(parcels: Parcel[]) => Parcel[]} [change]
 */
export function deliver(change = (parcels) => parcels) {
  return navigator.locks.request("outbox", async () => {
    const parcels = change(await load("outbox"));
    while (parcels.length && (await isSettled(parcels[0]))) parcels.shift();
    await keep(parcels);
    if (parcels.length) await chrome.alarms.create(RETRY_ALARM, { periodInMinutes: 1 });
    else await chrome.alarms.clear(RETRY_ALARM);
  });
}

/**
 * Whether the item needs no retry: Hearth accepted it, or refused it for good.
 * @param {Parcel} parcel
 */
async function isSettled(parcel) {
  try {
    if ("visit" in parcel) await api("POST", "/api/visits", { visits: [parcel.visit] });
    else await api("POST", "/api/extension/removals", parcel.removal);
    return true;
  } catch (error) {
    return error instanceof Refused && NEVER_ACCEPTED.includes(error.status);
  }
}

/**
 * Store what fits: removals before visits, and the new before the old.
 * @param {Parcel[]} parcels
 */
async function keep(parcels) {
  const removals = parcels.filter((parcel) => "removal" in parcel);
  const visits = parcels.filter((parcel) => "visit" in parcel);
  const byWorth = [...visits, ...removals].reverse().slice(0, MAX_PARCELS);
  let bytes = 0;
  const kept = new Set(byWorth.filter((parcel) => (bytes += sizeOf(parcel)) <= MAX_BYTES));
  await save({ outbox: parcels.filter((parcel) => kept.has(parcel)) });
  // Too much was deleted to remember it all, so ask as if everything had been.
  if (!removals.every((removal) => kept.has(removal))) await save({ cleared: true });
}

/** @param {Parcel} parcel */
const sizeOf = (parcel) => new TextEncoder().encode(JSON.stringify(parcel)).length;

/** @param {Parcel[]} parcels */
const visitsIn = (parcels) => parcels.flatMap((parcel) => ("visit" in parcel ? parcel.visit : []));

/**
 * @param {Parcel[]} parcels
 * @param {(visit: Visit) => boolean} unwanted
 */
const withoutVisits = (parcels, unwanted) =>
  parcels.filter((parcel) => !("visit" in parcel && unwanted(parcel.visit)));

/** @param {string} url */
const withoutFragment = (url) => url.split("#")[0];
