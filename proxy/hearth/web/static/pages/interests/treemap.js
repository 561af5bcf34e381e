// A treemap of nested flex boxes. A tile never shrinks below its label, so all stay readable.

import { el } from "../../lib.js";

const NARROWEST = 134; // pixels, enough for a long word

const weightOf = (items) => items.reduce((sum, item) => sum + item.weight, 0);

/** Lay out items, heaviest first. `tile(item, width, height)` makes the element for each. */
export function treemap(items, width, height, tile) {
  if (items.length === 1) return tile(items[0], width, height);
  const cut = evenCut(items);
  const parts = [items.slice(0, cut), items.slice(cut)];
  const first = weightOf(parts[0]) / weightOf(items) || 0.5;
  const shares = [first, 1 - first];
  // Labels are wide, so tiles are cut to be wider than tall.
  const sideBySide = width > 1.3 * height && width * Math.min(...shares) >= NARROWEST;
  const boxes = parts.map((part, side) => {
    const box = sideBySide
      ? treemap(part, width * shares[side], height, tile)
      : treemap(part, width, height * shares[side], tile);
    box.style.flexGrow = 1000 * shares[side] + 1;
    return box;
  });
  return el("div", { class: sideBySide ? "beside" : "stacked" }, boxes);
}

/** Where to cut the list so that both parts weigh most nearly the same. */
function evenCut(items) {
  const half = weightOf(items) / 2;
  const miss = (cut) => Math.abs(weightOf(items.slice(0, cut)) - half);
  let cut = 1;
  while (cut < items.length - 1 && miss(cut + 1) < miss(cut)) cut += 1;
  return cut;
}
