import {
  $,
  action,
  api,
  confirmed,
  day,
  el,
  onFileChosen,
  onSubmit,
  percent,
  plural,
  sealedSwitch,
  toast,
  upload,
} from "../lib.js";
import { opinionItems } from "./circles/opinion.js";
import { showOffers } from "./circles/sharing.js";

const withSealed = sealedSwitch(show);

function show() {
  return Promise.all([showFollowed(), showOffers(withSealed())]);
}

async function showFollowed() {
  const { circles } = await api("GET", "/api/circles");
  $("#followed").replaceChildren(...circles.map(card));
  $("#nobody").hidden = circles.length > 0;
}

function card(circle) {
  const { name, fingerprint, url, issued, problem } = circle;
  const path = `/api/circles/${fingerprint}`;
  const leave = action("Unfollow", name, () => unfollow(path, name));
  return el(
    "article",
    { class: "card circle" },
    el("header", { class: "row" }, el("h3", { class: "grow" }, name), leave),
    el("p", { class: "small muted" }, `Signed ${day(issued)} with key `, el("code", {}, fingerprint)),
    url && el("p", { class: "small muted" }, `Fetched daily from ${url}`),
    problem && el("p", { class: "small error" }, `The last update was not taken in. ${problem}`),
    trustControl(path, circle),
    contents(path, circle),
  );
}

function trustControl(path, { name, trust }) {
  const shown = el("output", { class: "muted" }, percent(trust));
  const slider = el("input", {
    ...{ type: "range", min: 0, max: 1, step: 0.05, value: trust, "aria-label": `Trust in ${name}` },
    oninput: () => (shown.value = percent(slider.valueAsNumber)),
    onchange: () => api("PUT", path, { trust: slider.valueAsNumber }),
  });
  return el("div", { class: "row trust" }, "Trust", slider, shown);
}

function contents(path, circle) {
  const list = el("ul", { class: "list opinions" });
  const remark = el("p", { class: "small muted" });
  async function ontoggle({ target }) {
    if (!target.open) return;
    const { opinions, unlisted } = await api("GET", path, { sealed: withSealed() });
    list.replaceChildren(...opinionItems(opinions));
    remark.textContent = unlisted;
  }
  const summary = el("summary", { class: "small muted" }, plural(circle.opinions, "opinion"));
  return el("details", { ontoggle }, summary, list, remark);
}

async function unfollow(path, name) {
  const detail = "Its opinions are removed, and its key is no longer pinned.";
  if (!(await confirmed(`Unfollow ${name}?`, detail, "Unfollow"))) return;
  await api("DELETE", path);
  await showFollowed();
}

/** A refusal stays on the page, since it may hold two fingerprints to compare. */
async function follow(attempt) {
  $("#refusal").textContent = "";
  try {
    toast(`Following ${(await attempt).name}. Check with them that the key is theirs.`);
  } catch (error) {
    $("#refusal").textContent = error.message;
  }
  await showFollowed();
}

onFileChosen($("#choose"), ".json", (file) => follow(upload("POST", "/api/circles/file", file)));
onSubmit($("#follow"), ({ url }) => follow(api("POST", "/api/circles", { url })));
show();
