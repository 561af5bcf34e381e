// A rating and a note, on the site or on the page alone.

import { byId, inputById, onSubmit, say } from "../shared/dom.js";
import { api } from "../shared/hearth.js";
import { siteOf } from "../shared/rules.js";
import { showChoice } from "./choice.js";

/** @param {string} url */
export async function showOpinion(url) {
  const sitePath = `/api/sites/${siteOf(url)}`;
  const { from, to, subject } =
    inputById("subject").value === "site"
      ? { from: sitePath, to: sitePath, subject: {} }
      : { from: "/api/extension/opinion", to: "/api/opinions", subject: { url } };
  const held = await api("GET", from, subject);

  /** @param {number | null} rating */
  async function keep(rating) {
    await api("PUT", to, { ...subject, rating, note: inputById("note").value });
    await showOpinion(url);
    say("done", "Saved");
  }

  inputById("note").value = held.note;
  // Pressing the present rating again takes it back.
  showChoice("stars", String(held.rating), (stars) => keep(+stars === held.rating ? null : +stars));
  onSubmit("opinion", () => keep(held.rating));
  byId("subject").onchange = () => showOpinion(url);
}
