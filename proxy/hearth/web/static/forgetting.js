// Tells the user how much will be, or was, forgotten.

import { confirmed, plural } from "./lib.js";

/** The counts in words, or "" if they are all zero. */
export function amount({ pages, visits, queries, bookmarks, decisions, requests }) {
  const counts = [
    [pages, "page"],
    [visits, "visit"],
    [queries, "search", "searches"],
    [bookmarks, "bookmark"],
    [decisions, "rating or rule", "ratings and rules"],
    [requests, "logged request"],
  ];
  const phrases = counts.filter(([count]) => count).map((parts) => plural(...parts));
  return new Intl.ListFormat("en-GB").format(phrases);
}

/** Ask first, with the counts from /api/forget/preview. */
export function agreesToForget(what, counts) {
  const found = amount(counts);
  const detail = found
    ? `This removes ${found}. It cannot be undone, and engines keep what they were told.`
    : "Hearth holds nothing of that now. Forgetting it keeps an import from bringing it in.";
  return confirmed(`Forget ${what}?`, detail, "Forget");
}
