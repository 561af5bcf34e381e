// The dialog behind each result's ⋯: rules, opinions and forgetting.

import { rankAfresh } from "./address.js";
import { agreesToForget } from "./forgetting.js";
import { $, $$, api, onSubmit, toast } from "./lib.js";

const dialog = $("#options");
const opinion = $("#opinion");
const DONE = { block: "Blocked", lower: "Lowered", normal: "Reset", raise: "Raised", pin: "Pinned" };
let site, url, title;
let ownRule, inherited; // `inherited` applies while the site has no rule of its own

// The host keeps its "www.", without which a site such as www.gov.uk would pass for a mere ending.
const host = () => new URL(url).hostname;
const sitePath = (name = host()) => `/api/sites/${encodeURIComponent(name)}`;

/** Rank again, which sends nothing, and then say what happened. `undo` is a call's arguments. */
function redraw(message, undo) {
  sessionStorage.setItem("said", JSON.stringify({ message, undo }));
  rankAfresh();
}

const said = JSON.parse(sessionStorage.getItem("said"));
sessionStorage.removeItem("said");
if (said) toast(said.message, said.undo && (() => api(...said.undo).then(() => redraw("Undone."))));

async function showOpinion() {
  const held = await (opinion.scope.value === "site"
    ? api("GET", sitePath(), { url, title })
    : api("GET", "/api/opinions", { url }));
  opinion.rating.value = held.rating ?? "";
  opinion.note.value = held.note;
  return held;
}

for (const button of $$(".more")) {
  button.addEventListener("click", async () => {
    const result = button.closest(".result");
    site = $("#options-site").textContent = result.dataset.site;
    url = result.dataset.url ?? $("h2 a", result).getAttribute("href");
    title = $("h2 a", result).textContent;
    opinion.reset();
    ({ rule: ownRule, inherited } = await showOpinion());
    showRule();
    dialog.showModal();
    $("[data-rule][aria-pressed=true]").focus(); // the first button would let a stray Enter block
  });
}

const inheritedFrom = () => (inherited.site ? `your rule for ${inherited.site}` : "one of your lists");
const inherits = () => ownRule === "normal" && !!inherited;

function showRule() {
  const rule = inherits() ? inherited.rule : ownRule;
  for (const choice of $$("[data-rule]")) choice.ariaPressed = String(choice.dataset.rule === rule);
  $("#options-rule").textContent = inherits()
    ? `${DONE[rule]} by ${inheritedFrom()}`
    : "Where this site stands in all your results";
  $("[data-rule=normal]").disabled = inherits() && !inherited.site; // a list cannot be edited
}

for (const button of $$("[data-rule]")) {
  button.addEventListener("click", async () => {
    const { rule } = button.dataset;
    const resets = rule === "normal";
    const path = resets && inherits() ? sitePath(inherited.site) : sitePath();
    const changed = await api("PUT", path, { rule });
    const rest = resets && inherited && !inherits() ? ` It now follows ${inheritedFrom()}.` : "";
    redraw(`${DONE[rule]} ${changed.site}.${rest}`, ["PUT", path, { rule: changed.previous.rule }]);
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
    const [name, target] = button.dataset.forget === "site" ? [site, { site: host() }] : [`“${title}”`, { url }];
    dialog.close();
    if (!(await agreesToForget(name, await api("POST", "/api/forget/preview", target)))) return;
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
