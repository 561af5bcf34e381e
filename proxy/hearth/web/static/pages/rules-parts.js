// What the sections of the site rules page share.

import { $, $$, el, toast } from "../lib.js";

/** A row of a list: what it is about, then its controls. */
export const entry = (about, ...controls) =>
  el("li", {}, el("div", { class: "about" }, about), el("div", { class: "actions" }, controls));

/** Redraw a list without losing the keyboard's place in it. */
export function fill(list, rows) {
  const focused = list.contains(document.activeElement) && document.activeElement.ariaLabel;
  const heading = $("h2", list.closest("section"));
  list.replaceChildren(...rows);
  if (focused) ($$("button", list).find((b) => b.ariaLabel === focused) ?? heading).focus();
}

/** Gives a function that redraws with `load`, says what was done, and offers to undo it. */
export const announcer = (load) => async (message, undo) => {
  await load();
  toast(message, undo && (() => undo().then(load)));
};
