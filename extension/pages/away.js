// Where a search lands while Hearth is away. The query is in the fragment.

import { byId, say } from "../shared/dom.js";
import { connection, TROUBLE } from "../shared/hearth.js";
import { canSearch, searchPage } from "../shared/opening.js";
import { load } from "../shared/storage.js";

const DEFAULT_ENGINE = { label: "DuckDuckGo", link: "https://duckduckgo.com/?q=searchTerms" };

const query = decodeURIComponent(location.hash.slice(1));

async function show() {
  const { label, link } = (await load("rules"))?.engine ?? DEFAULT_ENGINE;
  const href = link.replace("searchTerms", encodeURIComponent(query));
  say("query", `“${query}”`);
  say("direct", link && `Search ${label}`).setAttribute("href", href);
  say("trouble", TROUBLE[(await connection()) === "stranger" ? "stranger" : "down"]);
}

byId("retry").onclick = async () => {
  if (!(await canSearch())) throw new Error("There is still no answer.");
  const here = await chrome.tabs.getCurrent();
  await chrome.tabs.create({ url: searchPage(query), index: here?.index });
  if (here?.id) await chrome.tabs.remove(here.id);
};

show();
