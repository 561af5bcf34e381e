// The threshold, and the last thing that an engine was told.

import { byId, inputById, say } from "../shared/dom.js";
import { api } from "../shared/hearth.js";

export async function showPrivacy() {
  const [{ threshold }, last] = await Promise.all([
    api("GET", "/api/status"),
    api("GET", "/api/ledger/last"),
  ]);
  const slider = inputById("threshold");
  slider.value = threshold ?? 0;
  slider.oninput = () => explain(slider.valueAsNumber);
  slider.onchange = () =>
    api("PATCH", "/api/settings", { changes: { "privacy.threshold": slider.valueAsNumber } });
  explain(threshold);
  say("disclosed", last.hint ? disclosure(last) : "No interest has been disclosed.");
  byId("privacy").hidden = false;
}

/** @param {number | null} threshold */
function explain(threshold) {
  const share = `${Math.round((threshold ?? 0) * 100)}%`;
  const limit = `An engine is told at most ${share} of your interests.`;
  say("share", threshold === null ? "Not chosen" : share);
  say("meaning", threshold ? limit : "Engines get your query and nothing else.");
  inputById("threshold").ariaValueText = share;
}

/** @param {{hint: string, engine: string, at: string}} last */
function disclosure({ hint, engine, at }) {
  const day = new Date(at).toLocaleDateString("en-GB", { dateStyle: "medium" });
  return `Last disclosed: “${hint}” to ${engine}, ${day}.`;
}
