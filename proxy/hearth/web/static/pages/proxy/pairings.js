// Who may use Hearth.

import { $, action, api, confirmed, day, el, showPairingCode } from "../../lib.js";

export async function showPairings() {
  const { pairings } = await api("GET", "/api/pairings");
  $("#pairings").replaceChildren(...pairings.map(row));
}

function row(pairing) {
  const about = el(
    "div",
    { class: "grow" },
    el("strong", {}, pairing.name),
    pairing.current && el("span", { class: "badge" }, "This browser"),
    el("p", { class: "muted small" }, `Paired on ${day(pairing.paired_at)}`),
  );
  const revoking = action("Revoke", pairing.name, () => revoke(pairing));
  return el("li", { class: "row" }, about, el("div", { class: "actions" }, revoking));
}

async function revoke({ id, name, current }) {
  const detail = `${current ? "This browser" : "It"} is shut out until it is paired again.`;
  if (!(await confirmed(`Revoke ${name}?`, detail, "Revoke"))) return;
  await api("DELETE", `/api/pairings/${id}`);
  await showPairings();
  $("#new-code").focus();
}

$("#new-code").addEventListener("click", () => showPairingCode($("#code")));
// The code is used in another window, from which the user then comes back.
addEventListener("focus", () => $("#code").hasChildNodes() && showPairings());
