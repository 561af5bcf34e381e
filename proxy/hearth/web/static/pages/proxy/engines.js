// The list of engines, and their API keys. The server makes each change to the list.

import { $, $$, action, api, confirmed, el, toast, withCode } from "../../lib.js";
import { onSave } from "./forms.js";

const adding = $("#add-engine");
let kinds = {};

export async function showEngines() {
  await load();
  const options = Object.values(kinds).map(({ kind, label }) =>
    el("option", { value: kind }, label),
  );
  adding.elements.kind.replaceChildren(...options);
  describeChosenKind();
}

async function load() {
  const { engines, kinds: known } = await api("GET", "/api/engines");
  kinds = Object.fromEntries(known.map((kind) => [kind.kind, kind]));
  $("#keys").replaceChildren(...known.filter((kind) => kind.key_url).map(keyRow));
  $("#engines").replaceChildren(...engines.map(engineRow));
}

/** The list is shown afresh after a refusal too, as another tab may have changed it. */
const changeList = (method, fields) => api(method, "/api/engines", fields).finally(load);

function engineRow({ label, settings: engine }, place, engines) {
  const { note, needs_key, has_key } = kinds[engine.kind];
  const verdict = el("p", { class: "small", role: "status" });
  const about = el(
    "div",
    { class: "grow" },
    el("strong", {}, label),
    place === 0 && el("span", { class: "badge ember" }, "Default"),
    " ",
    needs_key && !has_key && el("span", { class: "badge bad" }, "Needs a key"),
    el("p", { class: "muted small" }, engine.url && [el("code", {}, engine.url), " "], note),
    verdict,
  );
  const actions = [
    place > 0 && action("Make default", label, () => moveTo(0, engine)),
    place > 1 && action("Move up", label, () => moveTo(place - 1, engine)),
    action("Test", label, () => test(engine, verdict)),
    engines.length > 1 && action("Remove", label, () => remove(engine, place, label)),
  ];
  return el("li", { class: "row" }, about, el("div", { class: "actions" }, actions));
}

async function moveTo(place, engine) {
  await changeList("PATCH", { ...engine, place });
  $("button", $$("#engines > li")[place]).focus();
}

async function remove(engine, place, label) {
  await changeList("DELETE", engine);
  adding.elements.kind.focus();
  toast(`${label} is removed.`, () => changeList("POST", { ...engine, place }));
}

async function test(engine, verdict) {
  verdict.className = "small muted";
  verdict.textContent = "Sending a test query…";
  const failure = (error) => ({ state: "failed", detail: error.message });
  const check = await api("POST", "/api/engines/test", engine).catch(failure);
  verdict.className = check.state === "ok" ? "small verdict" : "small error";
  verdict.replaceChildren(...withCode(check.detail));
}

function describeChosenKind() {
  const { kind, url } = adding.elements;
  url.hidden = url.disabled = kind.value !== "searxng";
  $("#kind-note").textContent = kinds[kind.value].note;
}

function keyRow({ kind, label, key_url, needs_key, has_key }) {
  const path = `/api/engines/${kind}/key`;
  const state = has_key
    ? [el("span", { class: "badge good" }, "Saved"), " ", action("Delete", `${label} key`, discard)]
    : [
        el(
          "a",
          { href: key_url, rel: "noreferrer", class: "small" },
          needs_key ? "Get a key" : "Get a key (optional)",
        ),
      ];
  const input = el("input", {
    ...{ id: `key-${kind}`, name: "key", type: "password", class: "grow", required: true },
    ...{ autocomplete: "off", "aria-label": `${label} API key` },
    placeholder: has_key ? "Replace the key" : "Paste the key",
  });
  const form = el(
    "form",
    { class: "row" },
    el("div", {}, el("strong", {}, label), state),
    el(
      "div",
      { class: "row entry" },
      input,
      el("button", { "aria-label": `Save: ${label} key` }, "Save"),
    ),
    el("p", { class: "error", role: "alert" }),
  );
  onSave(form, ({ key }) => change("PUT", { key }, `The ${label} key is saved.`));
  return el("li", {}, form);

  async function discard() {
    if (
      await confirmed(`Delete the ${label} key?`, "You would have to paste it again.", "Delete")
    ) {
      await change("DELETE", {}, `The ${label} key is deleted.`);
    }
  }

  async function change(method, fields, message) {
    await api(method, path, fields);
    await load();
    $(`#key-${kind}`).focus();
    toast(message);
  }
}

adding.elements.kind.addEventListener("change", describeChosenKind);
onSave(adding, async ({ kind, url }) => {
  await changeList("POST", { kind, url });
  toast(`${kinds[kind].label} is added.`);
});
