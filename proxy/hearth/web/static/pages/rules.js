// Site rules, ratings and notes, hidden titles and block lists. Every change can be undone.

import {
  $,
  action,
  answerTo,
  api,
  day,
  el,
  onFileChosen,
  onSubmit,
  plural,
  sealedSwitch,
  stars,
  upload,
  whileBusy,
} from "../lib.js";
import { loadBangs } from "./rules-bangs.js";
import { announcer, entry, fill } from "./rules-parts.js";

const RULES = {
  block: ["Block", "is blocked"],
  lower: ["Lower", "is lowered"],
  normal: ["Normal", "has no rule"],
  raise: ["Raise", "is raised"],
  pin: ["Pin", "is pinned"],
};

const done = announcer(load);
const withSealed = sealedSwitch(load);
let knownLists = new Set();
let beingRated;

async function load() {
  const held = await api("GET", "/api/rules", { sealed: withSealed() });
  const isJudged = ({ rule, rating, note }) => rule !== "normal" || rating || note;
  fill($("#sites"), held.sites.filter(isJudged).map(siteRow));
  fill($("#front-ends"), held.sites.filter((site) => site.front_end).map(frontEndRow));
  fill($("#pages"), held.pages.map(pageRow));
  fill($("#phrases"), held.phrases.map(phraseRow));
  fill($("#lists"), held.lists.map(listRow));
  knownLists = new Set(held.lists.map((list) => list.id));
  $("#rated").hidden = !held.pages.length;
  $("#refresh").hidden = !held.lists.some((list) => list.url);
  $("#withheld").hidden = !held.sealed;
  $("#withheld span").textContent = `${held.sealed} more on sealed subjects.`;
}

// Sites and pages

async function change({ site, url }, fields, describe) {
  const path = site ? `/api/sites/${encodeURIComponent(site)}` : "/api/opinions";
  const now = await api("PUT", path, { url, ...fields });
  await done(describe(now), () => api("PUT", path, now.previous));
}

const setRule = (site, rule) => change({ site }, { rule }, (now) => `${now.site} ${RULES[rule][1]}.`);

function siteRow(held) {
  const segments = Object.entries(RULES).map(([rule, [label]]) => {
    const state = { "aria-label": `${label}: ${held.site}`, "aria-pressed": `${rule === held.rule}` };
    return el("button", { type: "button", ...state, onclick: () => setRule(held.site, rule) }, label);
  });
  return entry(
    [held.site, ...opinion(held)],
    el("div", { class: "segments" }, segments),
    action("Rate", held.site, () => rate(held)),
  );
}

function pageRow(held) {
  const clear = () => change(held, { rating: null, note: "" }, () => "Removed the rating and note.");
  const link = el("a", { href: held.url, rel: "noreferrer" }, held.url.replace(/^\w+:\/\//, ""));
  return entry(
    [link, ...opinion(held)],
    action("Edit", held.url, () => rate(held)),
    action("Remove", held.url, clear),
  );
}

function opinion({ rating, note }) {
  return [rating && stars(rating), note ? el("p", { class: "muted" }, note) : null];
}

function rate(held) {
  const fields = $("#opinion form").elements;
  beingRated = held;
  fields.rating.value = held.rating ?? "";
  fields.note.value = held.note;
  $("#opinion-title").textContent = held.site ?? held.url;
  $("#opinion").showModal();
}

onSubmit($("#opinion form"), ({ rating, note }) => {
  $("#opinion").close();
  return change(beingRated, { rating: Number(rating) || null, note }, () => "Saved.");
});
$("#opinion [type=button]").addEventListener("click", () => $("#opinion").close());
onSubmit($("#add-site"), async ({ site, rule }, form) => {
  await setRule(site, rule);
  form.elements.site.value = "";
});
$("#withheld button").addEventListener("click", () => {
  $("#sealed").click();
  $("#sites-title").focus();
});

// Front ends

function setFrontEnd(site, address) {
  const describe = (now) => `Links to ${now.site} open on ${now.front_end ?? "the site itself"}.`;
  return change({ site }, { front_end: address }, describe);
}

function frontEndRow({ site, front_end: address }) {
  const remove = action("Remove", `the front end for ${site}`, () => setFrontEnd(site, null));
  return entry([site, el("p", { class: "muted" }, `Opens on ${address}`)], remove);
}

onSubmit($("#add-front-end"), async ({ site, address }, form) => {
  await setFrontEnd(site, address);
  form.reset();
});

// Hidden titles

const hide = (phrase) => api("POST", "/api/phrases", { phrase });
const unhide = (phrase) => api("DELETE", "/api/phrases", { phrase });

function phraseRow(phrase) {
  const drop = () => unhide(phrase).then(() => done("Those titles show again.", () => hide(phrase)));
  return entry(`“${phrase}”`, action("Remove", phrase, drop));
}

onSubmit($("#add-phrase"), async ({ phrase }, form) => {
  const { added } = await hide(phrase);
  form.reset();
  await done(`Titles with “${phrase}” are hidden.`, added ? () => unhide(phrase) : null);
});

// Block lists

const removeList = ({ id }) => api("DELETE", `/api/rules/lists/${id}`);

function importList(name, url, body, ifTaken) {
  const fields = new URLSearchParams({ name, url: url ?? "", if_taken: ifTaken });
  return upload("POST", `/api/rules/lists?${fields}`, body);
}

async function importFile(file) {
  try {
    await announceList(await importList(file.name, null, file, "refuse"));
  } catch (error) {
    if (error.status !== 409) throw error;
    $("#taken p").textContent = error.message;
    const answer = await answerTo($("#taken"));
    if (answer) await announceList(await importList(file.name, null, file, answer));
  }
}

function listRow(list) {
  const origin = `${list.url ? "updated" : "imported"} ${day(list.updated_at * 1000)}`;
  const drop = async () => {
    const { name, url, text } = await removeList(list);
    await done(`Removed ${name}.`, () => importList(name, url, text, "keep_both"));
  };
  const about = [
    list.name,
    el("p", { class: "muted" }, [plural(list.rules, "rule"), origin, list.url].filter(Boolean).join(" · ")),
    list.error && el("p", { class: "error" }, `Not updated, so the old rules stay. ${list.error}`),
    list.skipped > 0 && skippedLines(list),
  ];
  return entry(about, action("Remove", list.name, drop));
}

function skippedLines({ skipped, first_skipped: first }) {
  const lines = first.map(({ line, reason }) => el("li", {}, `Line ${line} is ${reason}.`));
  const summary = el("summary", {}, `${plural(skipped, "line")} skipped`);
  return el("details", { class: "muted small" }, summary, el("ul", {}, lines));
}

function announceList(list) {
  const undo = knownLists.has(list.id) ? null : () => removeList(list);
  return done(`${undo ? "Added" : "Updated"} ${list.name}: ${plural(list.rules, "rule")}.`, undo);
}

onSubmit($("#subscribe"), async (fields, form) => {
  const subscribing = api("POST", "/api/rules/subscriptions", fields);
  await announceList(await whileBusy($("button", form), "Fetching…", subscribing));
  form.reset();
});
onFileChosen($("#import-list"), ".txt,text/plain", importFile);
$("#refresh").addEventListener("click", ({ target }) =>
  whileBusy(target, "Fetching…", api("POST", "/api/rules/subscriptions/refresh").then(load)),
);

await Promise.all([load(), loadBangs()]);
