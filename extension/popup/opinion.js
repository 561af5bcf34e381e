// A rating and a note, on the site or on the page alone.

import { byId, inputById, onSubmit, say } from "../shared/dom.js";
import { api } from "../shared/hearth.js";
import { siteOf } from "../shared/rules.js";
import { showChoice } from "./choice.js";

/** @param {string} url */
export async function showOpinion(url) {
  const ofSite = inputById("subject").value === "site";
  const sitePath = `/api/sites/${siteOf(url)}`;
  const held = await (ofSite ? api("GET", sitePath) : api("GET", "/api/extension/opinion", { url }));

  /** @param {number | null} rating */
  async function keep(rating) {
    const opinion = { rating, note: inputById("note").value };
    await (ofSite ? api("PUT", sitePath, opinion) : api("PUT", "/api/opinions", { url, ...opinion }));
    await showOpinion(url);
    say("done", "Saved");
  }

  inputById("note").value = held.note;
  // Pressing the present rating again takes it back.
  showChoice("stars", String(held.rating), (stars) => keep(+stars === held.rating ? null : +stars));
  onSubmit("opinion", () => keep(held.rating));
  byId("subject").onchange = () => showOpinion(url);
}
