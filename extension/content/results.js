// Reads an engine's results for the popup. It changes nothing: the page's scripts would see that.

/**
 * `title` and `snippet` are looked for inside each `result`; the link is the one around the title.
 * @typedef {{host: RegExp, result: string, title: string, snippet: string}} Layout
 * @type {Layout[]}
 */
const LAYOUTS = [
  {
    host: /^(www\.)?google\.(com|cat|(com?\.)?[a-z]{2})$/,
    result: "#rso .MjjYud",
    title: "a h3",
    snippet: ".VwiC3b, [data-sncf='1']",
  },
  {
    host: /(^|\.)bing\.com$/,
    result: "li.b_algo",
    title: "h2 a",
    snippet: ".b_caption p, [class*=b_lineclamp]",
  },
  {
    host: /(^|\.)duckduckgo\.com$/,
    result: "article[data-testid=result], .web-result:not(.result--ad)",
    title: "h2 a",
    snippet: "[data-result=snippet], .result__snippet",
  },
  {
    host: /^search\.brave\.com$/,
    result: ".snippet[data-type=web]",
    title: "a .title",
    snippet: ".generic-snippet .content, .description",
  },
  {
    host: /(^|\.)startpage\.com$/,
    result: ".w-gl .result",
    title: "a.result-title",
    snippet: ".description",
  },
  {
    host: /^(www\.)?mojeek\.(com|co\.uk|de|fr)$/,
    result: "ul.results-standard > li",
    title: "h2 a",
    snippet: "p.s",
  },
];

// Hearth also learns queries from the addresses of these engines, whose results are not read here.
const OTHER_ENGINES =
  /^(www\.)?(kagi|ecosia|qwant|yandex|ya|baidu|marginalia-search|scholar\.google|([a-z]+\.)?search\.(yahoo|naver|seznam))(\.[a-z]{2,3}){1,2}$/;

function isResultsPage() {
  const hosts = [OTHER_ENGINES, ...LAYOUTS.map(({ host }) => host)];
  const hasQuery = /[?&](q|query|p|text|wd)=/.test(location.search);
  return Boolean(readResults()) || (hasQuery && hosts.some((host) => host.test(location.hostname)));
}

/** @returns {ResultPage | null} */
function readResults() {
  const layout = LAYOUTS.find(({ host }) => host.test(location.hostname));
  if (!layout) return null;
  const blocks = [...document.querySelectorAll(layout.result)];
  const results = blocks.flatMap((block) => readResult(block, layout) ?? []);
  const query = searchedFor();
  return query && results.length ? { query, results } : null;
}

/** After a POST the query is not in the address, but the engine writes it into its search box. */
function searchedFor() {
  const fields = new URLSearchParams(location.search);
  const box = document.querySelector("input[name=q], input[name=query]");
  return (fields.get("q") ?? fields.get("query") ?? box?.getAttribute("value") ?? "").trim();
}

/**
 * @param {Element} block
 * @param {Layout} layout
 * @returns {EngineResult | null}
 */
function readResult(block, layout) {
  const title = block.querySelector(layout.title);
  const link = title?.closest("a");
  if (!link || !/^https?:$/.test(link.protocol)) return null;
  const words = { title: wordsOf(title), content: wordsOf(block.querySelector(layout.snippet)) };
  if (link.host !== location.host || link.pathname !== "/goto") return { url: link.href, ...words };

  // Google encrypts these links, which leaves the address as it is displayed: "host › a › b".
  const shown = wordsOf(block.querySelector("cite")).replaceAll(" › ", "/");
  return /^https?:\/\//.test(shown) ? { url: shown, opaque: link.href, ...words } : null;
}

/** @param {Element | null} element */
function wordsOf(element) {
  if (!(element instanceof HTMLElement)) return "";
  return element.innerText.replace(/\s+/g, " ").trim();
}
