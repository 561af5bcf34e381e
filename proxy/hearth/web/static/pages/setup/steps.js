// The list of steps: which are done, and which is open.

import { $, $$, el } from "../../lib.js";

const steps = $$(".steps > li > details");

/** Mark a step as done, with a few words on how it ended; or, with none, as still to do. */
export function mark(id, outcome) {
  const step = $(`#${id}`);
  step.classList.toggle("done", Boolean(outcome));
  const words = outcome ? [el("span", { class: "unseen" }, "Done: "), outcome] : [];
  $(".outcome", step).replaceChildren(...words);

  const done = $$(".steps .done").length;
  $("#tally").value = done;
  if (done) $("#tally-text").textContent = `${done} of ${steps.length} steps done`;
  $("#finish").classList.toggle("primary", done === steps.length);
}

/** Open the first step that is still to do; after a step, the next such one, with the focus. */
export function openNext(afterId) {
  if (!afterId && steps.some((step) => step.open)) return;
  const later = steps.slice(steps.findIndex((step) => step.id === afterId) + 1);
  const next = later.find((step) => !step.classList.contains("done"));
  for (const step of steps) step.open = step === next;
  if (afterId) (next ? $("summary", next) : $("#finish")).focus();
}

/** For what only this browser can know, such as whether Hearth is its search engine. */
export function remembered(id) {
  const key = `setup:${id}`;
  mark(id, localStorage.getItem(key));
  return (outcome) => {
    localStorage.setItem(key, outcome ?? "");
    mark(id, outcome);
  };
}

/** A browser profile with a checkbox. */
export const browserChoice = ({ id, browser, name }, attributes) =>
  el(
    "label",
    {},
    el("input", { type: "checkbox", value: id, ...attributes }),
    el("span", {}, el("b", {}, browser), " ", el("span", { class: "muted" }, name)),
  );

for (const button of $$("[data-next]")) {
  button.addEventListener("click", () => openNext(button.closest("details").id));
}
