// An ordinary page: what Hearth makes of it, and what the user can say about it and its site.

import { byId, el, say } from "../shared/dom.js";
import { api } from "../shared/hearth.js";
import { covering, currentRules, mayRead, siteOf } from "../shared/rules.js";
import { showChoice } from "./choice.js";
import { showOpinion } from "./opinion.js";
import { askTab } from "./tab.js";

const SIMILAR_SITES = 4;

/**
 * @param {string} url
 * @param {Rules} rules
 */
export async function showPage(url, rules) {
  const site = siteOf(url);
  say("site", site);
  showRule(site, (await api("GET", `/api/sites/${site}`)).rule);
  showSkipping(url, rules);
  await showOpinion(url);
  byId("forget").onclick = async () => {
    await api("POST", "/api/forget", { url });
    say("done", "Forgotten");
  };
  byId("page").hidden = false;
  await Promise.all([showTopic(url, rules), showSimilar(site)]);
}

/**
 * @param {string} url
 * @param {Rules} rules
 */
async function showTopic(url, rules) {
  const found = mayRead(rules, url) && (await askTab("page"));
  const page = found && found.audience === "public" && found.page;
  const verdict = page && (await api("POST", "/api/classify", { pages: [page] })).pages[0];
  const skipped = rules.paused ? "Not read while paused" : "On the skip list, so never read";
  const unread = found ? "May be private, so only the site is kept" : skipped;
  say("topic", verdict ? (verdict.topic?.replaceAll("/", " › ") ?? "No clear topic") : unread);
  byId("sealed").hidden = !verdict?.sealed;
}

/**
 * @param {string} site
 * @param {string} current
 */
function showRule(site, current) {
  showChoice("rule", current, async (rule) => {
    await api("PUT", `/api/sites/${site}`, { rule });
    showRule(site, rule);
  });
}

/**
 * @param {string} url
 * @param {Rules} rules
 */
function showSkipping(url, rules) {
  const entry = covering(rules.skip_list, url);
  say("skip", entry ? `Stop skipping ${entry}` : "Skip this site").onclick = async () => {
    await api(entry ? "DELETE" : "PUT", `/api/skiplist/${entry ?? siteOf(url)}`);
    const changed = (await currentRules()) ?? rules;
    showSkipping(url, changed);
    await showTopic(url, changed);
  };
  byId("skip").hidden = Boolean(entry) && rules.role !== "everything";
}

/** @param {string} site */
async function showSimilar(site) {
  /** @type {{sites: {site: string, why: string}[]}} */
  const { sites } = await api("GET", "/api/similar", { site });
  const links = sites
    .slice(0, SIMILAR_SITES)
    .map(({ site, why }) =>
      el("a", { className: "chip", href: `https://${site}/`, target: "_blank", title: why }, site),
    );
  byId("similar-sites").replaceChildren(...links);
  byId("similar").hidden = !links.length;
}
