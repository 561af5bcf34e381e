// Hearth's own pages open in a new tab: Chromium marks any other way there as cross-site.

import { ADDRESS } from "./address.js";
import { api, connection, isListening } from "./hearth.js";

const PATIENCE_MS = 15_000;
const POLL_MS = 50;

/** Whether a search may go to the port. Before pairing, the server cannot prove itself. */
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

/** Open the web app, which shares the extension's pairing. */
export const openApp = async () => chrome.tabs.create({ url: await pairingLink() });

/**
 * Pair the web app in a tab that closes again. The cookie alone would let it search, but not learn
 * from the results that are chosen.
 */
export async function pairApp() {
  const tab = await chrome.tabs.create({ url: await pairingLink(), active: false });
  const deadline = Date.now() + PATIENCE_MS; // the tab then stays, and says what went wrong
  // A listener could be added only now that the tab has an id, and might have missed the change.
  while (tab.id && Date.now() < deadline) {
    const { url = "" } = await chrome.tabs.get(tab.id);
    if (url.startsWith(ADDRESS) && !url.includes("/pair")) return chrome.tabs.remove(tab.id);
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

const pairingLink = async () => `${ADDRESS}/pair#${(await api("POST", "/api/session/code")).code}`;
