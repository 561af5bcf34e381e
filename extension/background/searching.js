// Searching from the browser: the address bar's keyword, the right-click menu, and searches that
// find Hearth away.

import { IS_FIREFOX } from "../shared/browser.js";
import { api } from "../shared/hearth.js";
import { awayPage, canSearch, isSearchPage, searchPage } from "../shared/opening.js";
import { load } from "../shared/storage.js";

const MAX_QUERY_LENGTH = 1000;

/** Firefox sends the search of its own menu item as if the page had made it, so Hearth refuses it. */
export async function addMenuItem() {
  await chrome.contextMenus.removeAll();
  const title = "Search Hearth for “%s”";
  chrome.contextMenus.create({ id: "search", title, contexts: ["selection"] });
}

/** @param {chrome.contextMenus.OnClickData} click */
export function searchSelection({ selectionText = "" }) {
  return search(selectionText.trim().slice(0, MAX_QUERY_LENGTH), "newForegroundTab");
}

/** @param {string} typed */
export async function suggest(typed) {
  if ((await load("rules"))?.role === "search") return [];
  /** @type {{suggestions: string[], pages: {url: string, title: string, site: string}[]}} */
  const { suggestions, pages } = await api("GET", "/api/suggest", { q: typed });
  return [
    ...suggestions.map((content) => ({ content, description: asDescription(content) })),
    ...pages.map(({ url, title, site }) => ({
      content: url,
      description: asDescription(title === site ? site : `${title} – ${site}`),
    })),
  ];
}

/**
 * The browser hands over a chosen suggestion as text, which for a page is its address.
 * @param {string} text
 * @param {string} disposition
 */
export async function enter(text, disposition) {
  if (!/^https?:\/\/\S+$/.test(text)) return search(text, disposition);
  await chrome.tabs.create({ url: text, active: disposition !== "newBackgroundTab" });
}

/**
 * @param {string} query
 * @param {string} disposition
 */
export async function search(query, disposition) {
  const url = (await canSearch()) ? searchPage(query) : awayPage(query);
  await chrome.tabs.create({ url, active: disposition !== "newBackgroundTab" });
}

/**
 * Replace the browser's error page, or a stranger's page, with one that helps.
 * The browser shows the extension no tab's address but those on Hearth's host.
 * @param {number} tabId
 * @param {{status?: string}} change
 * @param {chrome.tabs.Tab} tab
 */
export async function rescueSearch(tabId, { status }, { url }) {
  if (status !== "complete" || !url || !isSearchPage(url)) return;
  if (await canSearch()) return;
  const stillThere = (await chrome.tabs.get(tabId)).url === url;
  const query = new URL(url).searchParams.get("q") ?? "";
  if (stillThere) await chrome.tabs.update(tabId, { url: awayPage(query) });
}

/**
 * Chromium reads a description as XML, and Firefox as text.
 * @param {string} text
 */
const asDescription = (text) =>
  IS_FIREFOX ? text : text.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
