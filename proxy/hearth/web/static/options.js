// The dialog behind each result's ⋯: rules, opinions and forgetting.

import { $, $$, api, confirmed, onSubmit, toast } from "./lib.js";

const dialog = $("#options");
const opinion = $("#opinion");
const DONE = { block: "Blocked", lower: "Lowered", normal: "Reset", raise: "Raised", pin: "Pinned" };
let site, url, title;

const sitePath = () => `/api/sites/${encodeURIComponent(site)}`;

/** Rank again, which sends nothing, and then say what happened. `undo` is a call's arguments. */
function redraw(message, undo) {
  sessionStorage.setItem("said", JSON.stringify({ message, undo }));
  location.reload();
}

const said = JSON.parse(sessionStorage.getItem("said"));
sessionStorage.removeItem("said");
if (said) toast(said.message, said.undo && (() => api(...said.undo).then(() => redraw("Undone."))));

async function showOpinion() {
  const held = await (opinion.scope.value === "site"
    ? api("GET", sitePath())
    : api("GET", "/api/opinions", { url }));
  opinion.rating.value = held.rating ?? "";
  opinion.note.value = held.note;
  return held;
}

for (const button of $$(".more")) {
  button.addEventListener("click", async () => {
    const result = button.closest(".result");
    site = $("#options-site").textContent = result.dataset.site;
    url = $("h2 a", result).getAttribute("href");
    title = $("h2 a", result).textContent;
    opinion.reset();
    const { rule } = await showOpinion();
    for (const choice of $$("[data-rule]")) choice.ariaPressed = String(choice.dataset.rule === rule);
    dialog.showModal();
  });
}

for (const button of $$("[data-rule]")) {
  button.addEventListener("click", async () => {
    const { rule } = button.dataset;
    const { previous } = await api("PUT", sitePath(), { rule });
    redraw(`${DONE[rule]} ${site}.`, ["PUT", sitePath(), { rule: previous.rule }]);
  });
}

opinion.scope.addEventListener("change", showOpinion);

onSubmit(opinion, async ({ scope, rating, note }) => {
  const [path, target] = scope === "site" ? [sitePath(), {}] : ["/api/opinions", { url }];
  await api("PUT", path, { ...target, rating: Number(rating) || null, note });
  redraw("Saved.");
});

onSubmit($("#phrase"), async ({ phrase }) => {
  await api("POST", "/api/phrases", { phrase });
  redraw(`Titles with “${phrase}” are hidden.`, ["DELETE", "/api/phrases", { phrase }]);
});

for (const button of $$("[data-forget]")) {
  button.addEventListener("click", async () => {
    const [name, target] = button.dataset.forget === "site" ? [site, { site }] : [`“${title}”`, { url }];
    const detail = "Your visits and all that was learned from them are erased for good.";
    dialog.close();
    if (!(await confirmed(`Forget ${name}?`, detail, "Forget"))) return;
    await api("POST", "/api/forget", target);
    redraw(`Forgot ${name}.`);
  });
}

dialog.addEventListener("click", (event) => {
  const box = dialog.getBoundingClientRect();
  const { clientX: x, clientY: y } = event;
  const outside = x < box.left || x > box.right || y < box.top || y > box.bottom;
  if (event.target === dialog && outside) dialog.close();
});
