import { el } from "../../lib.js";

/** One shared rating and note, the user's own or a friend's. */
export function opinion({ site, url, rating, note }, badge) {
  const stars = { class: "stars", role: "img", "aria-label": `${rating} of 5` };
  return el(
    "span",
    { class: "opinion" },
    el(
      "span",
      { class: "row" },
      url ?? site,
      rating && el("span", stars, "★".repeat(rating).padEnd(5, "☆")),
      badge,
    ),
    el("bdi", { class: "small muted" }, note),
  );
}

export const opinionItems = (opinions) => opinions.map((one) => el("li", {}, opinion(one)));
