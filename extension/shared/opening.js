// Hearth's own pages open in a new tab: Chromium marks any other way there as cross-site.

import { ADDRESS } from "./address.js";
import { api, connection, isListening } from "./hearth.js";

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
export async function openApp() {
  const { code } = await api("POST", "/api/pairings");
  await chrome.tabs.create({ url: `${ADDRESS}/pair#${code}` });
}
