import {
  $,
  api,
  confirmed,
  day,
  el,
  empty,
  parentOf,
  percent,
  plural,
  sealedSwitch,
  toast,
  topicName,
} from "../lib.js";

const FIRST_REQUESTS = 20;
const MOST_REQUESTS = 1000;

const view = { engine: null, sealed: false, limit: FIRST_REQUESTS };
const { privacy } = await api("GET", "/api/settings");

const amount = (number) => number.toLocaleString("en", { maximumFractionDigits: 2 });
const time = (at) => day(at, { dateStyle: "medium", timeStyle: "short" });

async function show(changes = {}) {
  Object.assign(view, changes);
  const { engines } = await api("GET", "/api/ledger");
  const account = engines.find(({ name }) => name === view.engine) ?? engines[0];
  view.engine = account.name;
  const { tree, requests } = await api("GET", "/api/ledger/statement", view);
  showEngines(engines);
  showBudget(account);
  showTree(tree, account);
  showRequests(requests);
  $("#reset").disabled = !account.told.length;
}

function showEngines(engines) {
  const chip = ({ name }) => {
    const onclick = async () => {
      await show({ engine: name, limit: FIRST_REQUESTS });
      $("#engines [aria-pressed=true]").focus();
    };
    const pressed = String(name === view.engine);
    return el("button", { type: "button", class: "chip", "aria-pressed": pressed, onclick }, name);
  };
  $("#engines").replaceChildren(...engines.map(chip));
}

function showBudget(account) {
  const [strong, rest] = summarise(account);
  $("#summary").replaceChildren(el("strong", {}, strong), rest);
  const budget = (privacy.threshold ?? 0) * account.interests;
  $("#spent").hidden = !budget;
  $("#spent").value = budget && account.spent / budget;
  $("#budget").textContent = describeBudget(budget, account);
}

function summarise({ told, risk, is_outdated }) {
  const topics = plural(told.length, "topic");
  if (!told.length) return ["Nothing", " beyond your queries"];
  if (is_outdated) return [topics, ", told when you had more interests than now"];
  return [percent(risk), ` of your interests, from ${topics}`];
}

function describeBudget(budget, { spent, interests }) {
  if (!privacy.threshold) return "No hints are being sent.";
  if (!interests) return "You have no interests now, so there is no budget and no hint is sent.";
  const size = `${amount(budget)}, which is ${percent(privacy.threshold)} of ${plural(interests, "interest")}`;
  return spent > budget + 1e-9
    ? `The budget is now ${size}. More was spent before, so no hint is sent.`
    : `Spent ${amount(spent)} of a budget of ${size}.`;
}

function showTree(tree, account) {
  const children = Map.groupBy(tree, ({ path }) => parentOf(path));
  const hidden = account.told.length - tree.filter((row) => row.told).length;
  const leadsToTold = (row) => row.told || children.get(row.path)?.some(leadsToTold);

  function item(row) {
    const below = children.get(row.path);
    if (!below) return el("li", {}, describe(row));
    const summary = el("summary", {}, describe(row, interestsUnder(row.path, tree)));
    const open = below.some(leadsToTold);
    return el("li", {}, el("details", { open }, summary, el("ul", {}, below.map(item))));
  }

  const parts = [
    tree.length
      ? el("ul", {}, children.get("").map(item))
      : empty("No interests yet. A topic becomes one after three pages."),
    hidden > 0 && el("p", { class: "muted small" }, `Hidden: ${plural(hidden, "topic")} sealed since.`),
  ];
  $("#tree").replaceChildren(...parts.filter(Boolean));
}

const interestsUnder = (above, tree) =>
  tree.filter(({ path, pages }) => pages && `${path}/`.startsWith(`${above}/`));

function describe({ path, pages, told }, interests = []) {
  const named = interests.filter((row) => row.told).length;
  const size = interests.length
    ? `${named} of ${plural(interests.length, "interest")} named`
    : pages > 0 && plural(pages, "page");
  const telling = told && [
    el("span", { class: "badge ember" }, told.hint ? `Told “${told.hint}”` : "Told"),
    el("small", { class: "muted" }, `${day(told.at)} · cost ${amount(told.charge)}`),
  ];
  return el(
    "span",
    { class: told ? "branch told" : "branch" },
    el("span", { class: "name" }, topicName(path)),
    el("small", { class: "muted grow" }, size),
    telling,
  );
}

function showRequests(requests) {
  const row = ({ at, text, page }) =>
    el(
      "li",
      {},
      text === null ? el("em", { class: "muted" }, "May be on a sealed subject") : el("code", {}, text),
      el("small", { class: "muted" }, page > 1 && `page ${page} · `, time(at)),
    );
  const why = privacy.request_log ? "None in the last 30 days." : "The log is switched off.";
  $("#requests").replaceChildren(
    requests.length ? el("ul", { class: "list" }, requests.map(row)) : empty(why),
  );
  $("#more").hidden = requests.length < view.limit || view.limit === MOST_REQUESTS;
}

async function reset() {
  const detail =
    "Hearth will act as if this engine knew nothing. If it can still recognise you, it may come " +
    "to know more than your threshold allows. This cannot be undone.";
  if (!(await confirmed(`Reset the ledger of ${view.engine}?`, detail, "Reset"))) return;
  await api("POST", "/api/ledger/reset", { engine: view.engine });
  await show();
  toast("The ledger is empty.");
}

sealedSwitch(({ target }) => show({ sealed: target.checked }));
$("#more").addEventListener("click", () => show({ limit: Math.min(4 * view.limit, MOST_REQUESTS) }));
$("#reset").addEventListener("click", reset);
await show();
