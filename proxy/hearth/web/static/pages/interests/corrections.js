// What the user can do to pages and sites. Each change is followed by a "corrected" event.

import { api, confirmed, plural, toast, topicName } from "../../lib.js";
import { pickTopic } from "./picker.js";

export const SEALED_BY_USER = "Sealed by you";

export const titleOf = (page) => page.title || page.url;

const urlsOf = (pages) => pages.map(({ url }) => url);
const sitePath = (site) => `/api/interests/sites/${encodeURIComponent(site)}`;
const outcome = (topic) => (topic === SEALED_BY_USER ? "sealed" : `moved to ${topicName(topic)}`);
const announce = () => dispatchEvent(new Event("corrected"));

function done({ id }, message) {
  announce();
  toast(message, () => api("POST", "/api/interests/undo", { id }).then(announce));
}

export async function movePages(pages) {
  const [{ site }, count] = [pages[0], plural(pages.length, "page")];
  const isOneSite = pages.every((page) => page.site === site);
  const subject = pages.length > 1 ? count : titleOf(pages[0]);
  const choice = await pickTopic(subject, { site: isOneSite && site });
  if (!choice) return;
  if (choice.wholeSite) return putSite(site, choice);
  const { topic } = choice;
  const moved = await api("POST", "/api/interests/move", { urls: urlsOf(pages), topic });
  done(moved, `${count} ${outcome(topic)}.`);
}

/** Resolves to whether the user chose a topic. */
export async function moveSite(site) {
  const choice = await pickTopic(site, { site, siteOnly: true });
  if (choice) await putSite(site, choice);
  return Boolean(choice);
}

async function putSite(site, { topic, unseal }) {
  const moved = await api("PUT", sitePath(site), { topic, unseal });
  done(moved, `${moved.site} ${outcome(topic)}.`);
}

export async function releaseSite(site) {
  const released = await api("DELETE", sitePath(site));
  done(released, `Pages of ${site} will be filed by their content again.`);
}

export async function answerOffer(pages, unseal) {
  const answered = await api("POST", "/api/interests/leaving", { urls: urlsOf(pages), unseal });
  done(answered, `${plural(pages.length, "page")} ${unseal ? "unsealed" : "kept sealed"}.`);
}

export async function forgetPage(page) {
  const detail = `“${titleOf(page)}” and all that was learned from it will be removed for good.`;
  if (!(await confirmed("Forget this page?", detail, "Forget"))) return;
  await api("POST", "/api/forget", { url: page.url });
  announce();
  toast("The page is forgotten.");
}
