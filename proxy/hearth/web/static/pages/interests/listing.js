// The list of pages under the picture, and the selection in it.

import { $, $$, action, day, el, plural, topicName } from "../../lib.js";
import { answerOffer, forgetPage, movePages, titleOf } from "./corrections.js";

const MOVE = { Move: movePages };
const DECIDE = {
  Unseal: (pages) => answerOffer(pages, true),
  "Keep sealed": (pages) => answerOffer(pages, false),
};

const [list, selectAll] = [$("#pages"), $("#select-all")];
let pages = [];
let lastTicked = 0;

const boxes = () => $$("input", list);
const selected = () => boxes().flatMap((box, index) => (box.checked ? [pages[index]] : []));
const actionsFor = (page) => (page.proposed === null ? MOVE : DECIDE);

export const listedCount = () => pages.length;

export function showPages(found) {
  pages = [];
  list.replaceChildren();
  addPages(found);
}

export function addPages(found) {
  list.append(...found.map(row));
  pages.push(...found);
  drawSelection();
}

function row(page) {
  const title = titleOf(page);
  const proposal = page.proposed !== null && ` → ${topicName(page.proposed) || "Unfiled"}`;
  const topic = page.topic && topicName(page.topic) + (proposal || "");
  const facts = [page.site, day(page.last_at), topic];
  const badge = (page.sealed && "Sealed") || (page.private && "Unfiled, kept private");
  return el(
    "li",
    { class: "row" },
    el("label", {}, el("input", { type: "checkbox", "aria-label": `Select: ${title}` })),
    el(
      "div",
      { class: "grow" },
      el("a", { href: page.url, rel: "noreferrer", dir: "auto" }, title),
      el("span", { class: "muted small" }, facts.filter(Boolean).join(" · "), " "),
      badge && el("span", { class: "badge" }, badge),
    ),
    Object.entries(actionsFor(page)).map(([verb, act]) => action(verb, title, () => act([page]))),
    !proposal && action("Forget", title, () => forgetPage(page)),
  );
}

function drawSelection() {
  const chosen = selected();
  const count = plural(chosen.length, "page");
  $("#selection").hidden = pages.length < 2 && !chosen.length;
  $("#selected-count").textContent = chosen.length ? `${count} selected` : "Select all shown";
  selectAll.checked = chosen.length === pages.length;
  selectAll.indeterminate = chosen.length > 0 && chosen.length < pages.length;
  const buttons = Object.entries(chosen.length ? actionsFor(chosen[0]) : {}).map(([verb, act]) => {
    const name = { "aria-label": `${verb}: ${count}` };
    return el("button", { type: "button", ...name, onclick: () => act(chosen) }, verb);
  });
  $("#bulk-actions").replaceChildren(...buttons);
}

selectAll.addEventListener("change", () => {
  for (const box of boxes()) box.checked = selectAll.checked;
  drawSelection();
});

// With Shift held, a click ticks everything back to the box that was ticked last.
list.addEventListener("click", ({ target, shiftKey }) => {
  const index = boxes().indexOf(target);
  if (index < 0) return;
  const [from, to] = shiftKey ? [lastTicked, index].sort((a, b) => a - b) : [index, index];
  for (const box of boxes().slice(from, to + 1)) box.checked = target.checked;
  lastTicked = index;
  drawSelection();
});
