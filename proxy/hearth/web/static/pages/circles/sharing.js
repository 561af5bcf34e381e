// The user's own circle: tick, preview, sign.

import { $, $$, answerTo, api, download, el, onSubmit, plural, request } from "../../lib.js";
import { opinion, opinionItems } from "./opinion.js";

const BADGES = { sealed: ["badge bad", "Sealed subject"], unread: ["badge", "Subject unknown"] };
const choices = new Map(); // what the user ticked or unticked, by id

export async function showOffers(sealed) {
  const { name, fingerprint, offers } = await api("GET", "/api/share", { sealed });
  $("#share [name=name]").value ||= name;
  $("#offers").replaceChildren(...offers.map(offerItem));
  $("#own").replaceChildren(...(fingerprint ? ["Your key: ", el("code", {}, fingerprint)] : []));
  $("#share").hidden = !offers.length;
  $("#unrated").hidden = offers.length > 0;
}

function offerItem(offer) {
  const [kind, words] = BADGES[offer.standing] ?? [];
  const box = el("input", {
    type: "checkbox",
    value: offer.id,
    checked: choices.get(offer.id) ?? (offer.standing === "open" && !offer.withheld),
    onchange: () => {
      choices.set(offer.id, box.checked);
      return api("PUT", "/api/share/withheld", { id: offer.id, withheld: !box.checked });
    },
  });
  const badge = kind && el("span", { class: kind }, words);
  return el("li", {}, el("label", {}, box, opinion(offer.opinion, badge)));
}

async function approved({ name, opinions }) {
  const dialog = $("#preview");
  $("h2", dialog).textContent = `Share ${plural(opinions.length, "opinion")} as “${name}”?`;
  $("ul", dialog).replaceChildren(...opinionItems(opinions));
  return (await answerTo(dialog)) === "yes";
}

onSubmit($("#share"), async ({ name }) => {
  const selection = { name, picked: $$("#offers :checked").map((box) => box.value) };
  if (!(await approved(await api("POST", "/api/share/preview", selection)))) return;
  const reply = await request("/api/share", { method: "POST", body: JSON.stringify(selection) });
  download("circle.json", await reply.blob());
  await showOffers($("#sealed").checked);
});
