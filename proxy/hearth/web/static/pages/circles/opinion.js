import { el, stars } from "../../lib.js";

/** One shared rating and note, the user's own or a friend's. */
export function opinion({ site, url, rating, note }, badge) {
  return el(
    "span",
    { class: "opinion" },
    el("span", { class: "row" }, url ?? site, rating && stars(rating), badge),
    el("bdi", { class: "small muted" }, note),
  );
}

export const opinionItems = (opinions) => opinions.map((one) => el("li", {}, opinion(one)));
