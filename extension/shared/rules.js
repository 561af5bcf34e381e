// Which pages may be read. Hearth applies the same rules; here they keep a page from being read.

import { ADDRESS } from "./address.js";
import { api, Refused, unlessAway } from "./hearth.js";
import { load, save } from "./storage.js";

const LOCAL_ENDINGS = ["local", "lan", "internal", "home.arpa", "localhost"];

/** @type {Rules} */
const SEARCH_ONLY = { role: "search", paused: false, skip_list: [] };

/** Hearth's rules as they are now, or else as they last were; null before the first pairing. */
export async function currentRules() {
  try {
    await save({ rules: await api("GET", "/api/extension/rules") });
  } catch (error) {
    if (error instanceof Refused && error.status === 403) await save({ rules: SEARCH_ONLY });
    else unlessAway(error);
  }
  return load("rules");
}

/** @param {string} url */
export const siteOf = (url) => URL.parse(url)?.hostname.replace(/^www\.|\.+$/g, "") ?? "";

/**
 * The address under which a visit is recorded when only its site may be kept.
 * @param {string} url
 */
export const frontPageOf = (url) => `${new URL(url).origin}/`;

/**
 * The entry of a list that covers an address: its site, or a domain above it.
 * @param {string[]} sites
 * @param {string} url
 */
export function covering(sites, url) {
  const dotted = `.${siteOf(url)}`;
  return sites.find((site) => dotted.endsWith(`.${site}`));
}

/**
 * Bare IP addresses count as private, as nearly all that people browse to are.
 * @param {string} url
 */
export const isPublic = (url) =>
  /^https?:/.test(url) &&
  /\.[a-z][^.]*$/.test(siteOf(url)) &&
  !covering(LOCAL_ENDINGS, url) &&
  !url.startsWith(`${ADDRESS}/`);

/**
 * @param {Rules | null} rules
 * @param {string} url
 */
export const mayRead = (rules, url) =>
  rules !== null &&
  rules.role !== "search" &&
  !rules.paused &&
  isPublic(url) &&
  !covering(rules.skip_list, url);
