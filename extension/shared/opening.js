// Hearth's own pages open in a new tab: Chromium marks any other way there as cross-site.

import { ADDRESS } from "./address.js";
import { api, connection, isListening } from "./hearth.js";

const PATIENCE = 5000; // milliseconds

/** Whether a search may go to the port. Unpaired there is no proof, and Hearth offers help. */
export async function canSearch() {
  const state = await connection();
  return state === "unpaired" ? isListening() : state === "connected";
}

/** @param {string} query */
export const searchPage = (query) => `${ADDRESS}/search?${new URLSearchParams({ q: query })}`;

/** @param {string} url */
export const isSearchPage = (url) => url.startsWith(`${ADDRESS}/search?`);

/** @param {string} query */
export const awayPage = (query) =>
  chrome.runtime.getURL(`pages/away.html#${encodeURIComponent(query)}`);

/** Open the web app, paired by a code of its own. */
export const openApp = async () => chrome.tabs.create({ url: await pairingLink() });

/**
 * Pair the web app in a tab that closes again. The cookie alone would let it search, but not learn
 * from the results that are chosen.
 */
export async function pairApp() {
  const tab = await chrome.tabs.create({ url: await pairingLink(), active: false });
  await new Promise((resolve) => {
    setTimeout(resolve, PATIENCE); // the tab then stays, and says what went wrong
    chrome.tabs.onUpdated.addListener(function closeOncePaired(id, { url }) {
      if (id !== tab.id || !url?.startsWith(ADDRESS) || url.includes("/pair")) return;
      chrome.tabs.onUpdated.removeListener(closeOncePaired);
      resolve(chrome.tabs.remove(id));
    });
  });
}

const pairingLink = async () => `${ADDRESS}/pair#${(await api("POST", "/api/pairings")).code}`;
