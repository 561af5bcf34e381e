import { $, action, api, el, sealedSwitch, toast } from "../lib.js";

const NOTHING = "Nothing to suggest yet. Make some searches, read with the extension on, or follow a circle.";
const withSealed = sealedSwitch(show);
let latest = 0;

async function show() {
  const turn = ++latest;
  const sealed = withSealed();
  const [{ sites }, { dismissals }] = await Promise.all([
    api("GET", "/api/discover", { surprise: $("#surprise").value, sealed }),
    api("GET", "/api/dismissals", { sealed }),
  ]);
  if (turn !== latest) return; // the controls have moved on
  $("#finds").replaceChildren(...sites.map(card));
  $("#state").textContent = NOTHING;
  $("#state").hidden = sites.length > 0;
  $("#dismissed ul").replaceChildren(...dismissals.map(dismissedRow));
  $("#dismissed").hidden = !dismissals.length;
}

function card({ site, why, predicted, notes }) {
  const onclick = (event) => dismiss(site, event.target.closest("li"));
  return el(
    "li",
    { class: "card" },
    el(
      "header",
      { class: "row" },
      el("h2", { class: "grow" }, el("a", { href: `https://${site}/`, rel: "noreferrer" }, site)),
      action("Dismiss", site, onclick),
    ),
    why.map((reason) => el("p", { class: "small muted" }, reason)),
    predicted &&
      el("p", {}, el("span", { class: "badge ember" }, `You might rate it ${predicted.toFixed(1)}`)),
    notes.filter(({ note }) => note).map(quote),
  );
}

function quote({ circle, url, rating, note }) {
  return el(
    "blockquote",
    {},
    el("p", { dir: "auto" }, note),
    el(
      "p",
      { class: "small muted" },
      el("bdi", {}, circle),
      rating && `, ${rating} of 5`,
      url && [", on ", el("a", { href: url, rel: "noreferrer" }, "this page")],
    ),
  );
}

function dismissedRow(dismissal) {
  const { kind, name } = dismissal;
  return el(
    "li",
    { class: "row" },
    el("span", { class: "grow" }, kind === "query" ? `“${name}”` : name),
    action("Restore", name, () => restore(dismissal)),
  );
}

async function dismiss(name, item) {
  const dismissal = { kind: "site", name };
  const place = [...$("#finds").children].indexOf(item);
  await api("POST", "/api/dismissals", dismissal);
  item.remove();
  toast(`${name} will not be suggested again.`, () => restore(dismissal));
  await show();
  $("#finds").children[place]?.querySelector("button").focus({ preventScroll: true });
}

async function restore(dismissal) {
  await api("DELETE", "/api/dismissals", dismissal);
  await show();
}

$("#surprise").addEventListener("change", show);
show();
