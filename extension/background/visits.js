// Answers the content scripts, which can neither reach Hearth nor see its rules.

import { postVisit } from "../shared/outbox.js";
import { currentRules, frontPageOf, mayRead, siteOf } from "../shared/rules.js";
import { update } from "../shared/storage.js";

/**
 * Whether the page may be read, or its visit was taken.
 * @param {ToBackground} message
 * @param {chrome.runtime.MessageSender} sender
 */
export async function answer(message, sender) {
  const rules = await currentRules();
  if (message.type === "may-read") return mayRead(rules, sender.url ?? "");

  const { referrer = "", ...reported } = message.visit;
  if (!mayRead(rules, reported.url)) return false;
  if (message.audience === "private") await noteAccount(reported.url);
  const visit = message.isPdf ? await pdfVisit(reported) : reported;
  if (message.audience && visit.title === undefined) {
    await update("standIns", (fronts) => [...new Set([...fronts, visit.url])]);
  }
  await postVisit(mayRead(rules, referrer) ? { ...visit, referrer } : visit);
  return true;
}

/**
 * A PDF cannot show whose it is, so it counts as private on a site where the user has an account.
 * @param {Visit} visit
 * @returns {Promise<Visit>}
 */
async function pdfVisit(visit) {
  const { url, visited_at, seconds } = visit;
  if (await hasAccount(url)) return { url: frontPageOf(url), visited_at, seconds };
  return visit.title === "" ? { ...visit, title: await pdfTitle(url) } : visit;
}

/**
 * The viewer gives a PDF's title to the browser's history, but not to the page.
 * @param {string} url
 */
async function pdfTitle(url) {
  const found = await chrome.history.search({ text: url });
  return found.find((item) => item.url === url)?.title || (url.split("/").pop() ?? "");
}

// Session storage is held in memory, and is emptied when the browser closes.

/** @param {string} url */
const noteAccount = (url) => chrome.storage.session.set({ [siteOf(url)]: true });

/** @param {string} url */
const hasAccount = async (url) => siteOf(url) in (await chrome.storage.session.get(siteOf(url)));
