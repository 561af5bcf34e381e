// The sites that the user has filed or sealed as a whole.

import { $, action, el, onSubmit } from "../../lib.js";
import { moveSite, releaseSite, SEALED_BY_USER } from "./corrections.js";

export const showSites = (sites) => $("#site-list").replaceChildren(...sites.map(row));

const row = ({ site, topic, sealed }) =>
  el(
    "li",
    { class: "row" },
    el(
      "div",
      { class: "grow" },
      el("div", {}, site),
      el("span", { class: "muted small" }, topic.replaceAll("/", " › "), " "),
      sealed && topic !== SEALED_BY_USER && el("span", { class: "badge" }, "Sealed"),
    ),
    action("Change", site, () => moveSite(site)),
    action("Reset", site, () => releaseSite(site)),
  );

onSubmit($("#add-site"), async ({ site }, form) => (await moveSite(site.trim())) && form.reset());
