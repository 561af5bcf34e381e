// An engine's result page: the same results in Hearth's order, and the user's top sites.

import { byId, el } from "../shared/dom.js";
import { api } from "../shared/hearth.js";

const MAX_RESULTS = 200;
const TOP_SITES = 3;

/**
 * @typedef {object} Hit
 * @property {string} url
 * @property {string} title
 * @property {string} site
 * @property {number} rank
 * @property {number} engine_rank
 * @property {boolean} hinted
 * @property {string[]} why
 * @property {string} note
 */

/** @param {ResultPage} found */
export async function showResults(found) {
  await Promise.all([showOrder(found), showHeat(found.query)]);
}

/** @param {ResultPage} found */
async function showOrder({ query, results }) {
  const given = { query, results: results.slice(0, MAX_RESULTS) };
  /** @type {Hit[]} */
  const hits = (await api("POST", "/api/rerank", given)).results;
  const opaque = new Map(results.map((result) => [result.url, result.opaque]));
  const rows = hits.map((hit) => {
    // A note on a whole site is shown at its first result only.
    const isFirst = hit === hits.find(({ site, note }) => site === hit.site && note === hit.note);
    return row(isFirst ? hit : { ...hit, note: "" }, query, opaque.get(hit.url));
  });
  byId("hits").replaceChildren(...rows);
  byId("results").hidden = false;
}

/**
 * @param {Hit} hit
 * @param {string} query
 * @param {string} [opaque] the engine's own link, where the true address is unknown
 */
function row(hit, query, opaque) {
  const link = el("a", { href: opaque ?? hit.url, target: "_blank", title: hit.title }, hit.title);
  if (!opaque) {
    link.addEventListener("click", () => choose(hit, query));
    link.addEventListener("auxclick", ({ button }) => button === 1 && choose(hit, query));
  }
  const rise = hit.engine_rank - hit.rank;
  const badge = el("span", { className: "badge ember", hidden: rise <= 0 }, `up ${rise}`);
  const details = [hit.site, hit.note || hit.why[0]].filter(Boolean).join(" · ");
  const caption = el("span", { className: "muted small", title: details }, details);
  return el("li", {}, link, badge, caption);
}

/**
 * The popup closes as the link opens, so the background delivers this.
 * @param {Hit} hit
 * @param {string} query
 */
function choose({ url, title, rank, engine_rank, hinted }, query) {
  const ranks = hinted ? { rank } : { rank, engine_rank };
  const visit = { url, title, query, ...ranks, visited_at: new Date().toISOString() };
  chrome.runtime.sendMessage(/** @satisfies {ToBackground} */ ({ type: "visit", visit }));
}

/** @param {string} query */
async function showHeat(query) {
  /** @type {{sites: {site: string, heat: number}[]}} */
  const { sites } = await api("GET", "/api/heat", { q: query });
  const cells = sites
    .slice(0, TOP_SITES)
    .flatMap(({ site, heat }) => [
      el("a", { href: `https://${site}/`, target: "_blank" }, site),
      el("meter", { max: sites[0].heat, value: heat, ariaLabel: `Heat of ${site}` }),
      el("span", { className: "muted small" }, Math.max(heat, 0.01).toFixed(2)),
    ]);
  byId("hot-sites").replaceChildren(...cells);
  byId("heat").hidden = !sites.length;
}
