// A rating and a note, on the site or on the page alone.

import { byId, inputById, onSubmit, say } from "../shared/dom.js";
import { api } from "../shared/hearth.js";
import { siteOf } from "../shared/rules.js";
import { showChoice } from "./choice.js";

/** @param {string} url */
export async function showOpinion(url) {
  const { path, subject } =
    inputById("subject").value === "site"
      ? { path: `/api/sites/${siteOf(url)}`, subject: {} }
      : { path: "/api/opinions", subject: { url } };
  const held = await api("GET", path, subject);

  /** @param {number | null} rating */
  async function keep(rating) {
    await api("PUT", path, { ...subject, rating, note: inputById("note").value });
    await showOpinion(url);
    say("done", "Saved");
  }

  inputById("note").value = held.note;
  // Pressing the present rating again takes it back.
  showChoice("stars", String(held.rating), (stars) => keep(+stars === held.rating ? null : +stars));
  onSubmit("opinion", () => keep(held.rating));
  byId("subject").onchange = () => showOpinion(url);
}
