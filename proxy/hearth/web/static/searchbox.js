// Suggestions while typing, from the device alone, and `/` to reach the box.

import { $, api, el, session } from "./lib.js";

const input = $("#q");
const list = el("ul", { id: "suggestions", role: "listbox", "aria-label": "Suggestions", hidden: true });
const isPrivate = () => input.form.elements.private?.checked;
let typed = input.value;
let selected = -1;

input.parentElement.append(list);
input.role = "combobox";
input.ariaAutoComplete = "list";
input.setAttribute("aria-controls", list.id);
offer([]);

/** Offers past searches, and below them sites and pages that open directly. */
function offer(texts, pages = []) {
  const options = [
    ...texts.map((text) => el("li", { onmousedown: () => choose(text) }, text)),
    ...pages.map(pageOption),
  ];
  options.forEach((option, index) => Object.assign(option, { id: `suggestion-${index}`, role: "option", dir: "auto" }));
  list.replaceChildren(...options);
  list.hidden = !options.length;
  input.ariaExpanded = String(!list.hidden);
  input.removeAttribute("aria-activedescendant");
  selected = -1;
}

function pageOption({ url, title, site }) {
  const link = el("a", { href: url, rel: "noreferrer", tabindex: -1 }, title);
  if (title !== site) link.append(" ", el("small", { class: "muted" }, site));
  // The box keeps the focus, or the list would close before the click arrives.
  return el("li", { class: "page", onmousedown: (event) => event.preventDefault() }, link);
}

const selectedLink = () => list.children[selected]?.querySelector("a");

function choose(text) {
  input.value = text;
  input.form.requestSubmit();
}

function step(by) {
  const options = [...list.children];
  const places = options.length + 1; // the last place is what was typed
  selected = ((selected + 1 + by + places) % places) - 1;
  options.forEach((option, index) => (option.ariaSelected = String(index === selected)));
  input.value = selectedLink() ? typed : (options[selected]?.textContent ?? typed);
  input.setAttribute("aria-activedescendant", options[selected]?.id ?? "");
}

input.addEventListener("input", async () => {
  const q = (typed = input.value);
  if (!session.learns || isPrivate()) return;
  const { suggestions, pages } = await api("GET", "/api/suggest", { q });
  if (q === input.value && document.activeElement === input) offer(suggestions, pages);
});

input.addEventListener("keydown", (event) => {
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.isComposing) return;
  if (by && !list.hidden) step(by);
  else if (event.key === "Enter" && selectedLink()) selectedLink().click();
  else if (event.key === "Escape") list.hidden ? input.blur() : offer([]);
  else return;
  event.preventDefault();
});

input.addEventListener("blur", () => offer([]));

input.form.addEventListener("submit", () => {
  const isNew = input.value.trim() && input.value !== input.defaultValue;
  if (isNew && session.learns && !isPrivate()) api("POST", "/api/searches", { query: input.value });
});

/** Whether a key press is meant for the page, and not for a field or the browser. */
export const isShortcut = (event) =>
  !(event.ctrlKey || event.metaKey || event.altKey) &&
  !event.target.closest("input, textarea, select, dialog");

addEventListener("keydown", (event) => {
  if (event.key !== "/" || !isShortcut(event)) return;
  event.preventDefault();
  input.select();
});
