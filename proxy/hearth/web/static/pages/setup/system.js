// Checking the engine, and starting at login.

import { $, api, el, whileBusy, withCode } from "../../lib.js";
import { mark, openNext, remembered } from "./steps.js";

const BADGES = { ok: ["good", "Fine"], warning: ["ember", "Note"], failed: ["bad", "Failed"] };

export async function setUpEngine({ test_query }) {
  let engines = await showEngines();
  $("#test-query").textContent = test_query;
  $("#add-spare").addEventListener("click", async ({ target }) => {
    await api("POST", "/api/engines", { kind: target.value });
    engines = await showEngines();
    $("#check").focus();
  });

  const checked = remembered("engine");
  const isEngine = (check) => engines.some(({ label }) => label === check.name);
  $("#check").addEventListener("click", async ({ target }) => {
    const { checks } = await whileBusy(target, "Checking…", api("POST", "/api/doctor"));
    const first = checks.find(isEngine);
    const works = first?.state === "ok";
    checked(works ? `${first.name} answers` : null);
    showChecks(checks, (check) => isEngine(check) || check.state === "failed");
    target.classList.toggle("primary", !works);
    $("#engine [data-next]").hidden = !works;
  });
}

async function showEngines() {
  const { engines, kinds, proposed_spare } = await api("GET", "/api/engines");
  const about = (name) => kinds.find(({ kind }) => kind === name);
  const item = ({ label, settings }) =>
    el("li", {}, el("b", {}, label), el("div", { class: "muted" }, about(settings.kind).note));
  $("#engines").replaceChildren(...engines.map(item));
  $("#spare").hidden = !proposed_spare;
  if (proposed_spare) {
    const { kind, label, note } = about(proposed_spare);
    $("#spare-label").textContent = label;
    $("#spare-note").textContent = note;
    Object.assign($("#add-spare"), { value: kind, textContent: `Add ${label} as a spare` });
  }
  return engines;
}

function showChecks(checks, matters) {
  const list = (some) => el("ul", { class: "list" }, some.map(checkItem));
  const rest = checks.filter((check) => !matters(check));
  const summary = el("summary", { class: "muted small" }, "Hearth’s own setup");
  const folded = el("details", {}, summary, list(rest));
  $("#checks").replaceChildren(el("div", { class: "card" }, list(checks.filter(matters)), folded));
}

function checkItem({ name, state, detail }) {
  const [colour, word] = BADGES[state];
  const badge = el("span", { class: `badge ${colour}` }, word);
  return el("li", {}, badge, el("span", {}, el("b", {}, `${name}. `), withCode(detail)));
}

export async function setUpLogin() {
  let service = await api("GET", "/api/service");
  showService(service);
  $("#service").addEventListener("click", async ({ target }) => {
    const change = api(service.installed ? "DELETE" : "PUT", "/api/service");
    service = await whileBusy(target, "One moment…", change);
    showService(service);
    if (service.installed) openNext("login");
  });
}

function showService({ installed, manager, file, obstacle }) {
  mark("login", installed && "On");
  const what = installed ? "Set up" : "Hearth writes one file";
  const how = [`${what} for ${manager}: `, el("code", {}, file)];
  $("#service-text").replaceChildren(...(obstacle ? withCode(obstacle) : how));
  $("#service").textContent = installed ? "Do not start at login" : "Start at login";
  $("#service").classList.toggle("primary", !installed);
  $("#service").hidden = Boolean(obstacle) && !installed;
}
