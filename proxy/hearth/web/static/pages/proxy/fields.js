// The plain settings. A control is named after the setting that it holds.

import { $, $$, api, el, toast } from "../../lib.js";
import { onSave } from "./forms.js";

const LANGUAGES =
  `ar bg bn ca cs da de el en es et fa fi fr he hi hr hu id is it ja ko lt lv ms nl no
  pl pt ro ru sk sl sr sv sw ta th tr uk ur vi zh`.split(/\s+/);
const REGIONS =
  `AE AR AT AU BE BG BR CA CH CL CN CO CZ DE DK EE EG ES FI FR GB GR HK HR HU ID IE IL IN
  IS IT JP KE KR LT LV MX MY NG NL NO NZ PE PH PK PL PT RO RS RU SA SE SG SI SK TH TR TW UA US VN
  ZA`.split(/\s+/);
const NEEDS_RESTART = { "network.port": "port", "ranking.model": "model" };

const NUMBERS = ["network.port", "search.engines_at_once"];

const forms = $$("#results, #network, #ranking");
let saved;

function savedValue(name) {
  const [section, key] = name.split(".");
  return saved[section][key];
}

export function showFields(settings, root = document) {
  saved = settings;
  for (const control of $$("[name*='.']", root)) control.value = savedValue(control.name) ?? "";
  if (!root.contains($("#language"))) return;
  const [language, region] = (settings.search.language ?? "").split("-");
  offer($("#language"), "language", LANGUAGES, language);
  offer($("#region"), "region", REGIONS, region);
  regionFollowsLanguage();
}

function offer(select, type, codes, chosen) {
  const names = new Intl.DisplayNames("en", { type });
  const options = [...new Set([...codes, chosen].filter(Boolean))]
    .map((code) => el("option", { value: code }, names.of(code)))
    .sort((a, b) => a.text.localeCompare(b.text));
  select.replaceChildren(el("option", { value: "" }, `Any ${type}`), ...options);
  select.value = chosen ?? "";
}

function regionFollowsLanguage() {
  $("#region").disabled = !$("#language").value;
  if ($("#region").disabled) $("#region").value = "";
}

/** Only what differs is sent, so the file gains no line that the user did not ask for. */
function changesIn({ language, region, ...fields }) {
  if (language !== undefined)
    fields["search.language"] = region ? `${language}-${region}` : language;
  const typed = (name, text) =>
    text && NUMBERS.includes(name) ? Number(text) : text.trim() || null;
  const values = Object.entries(fields).map(([name, text]) => [name, typed(name, text)]);
  return Object.fromEntries(values.filter(([name, value]) => value !== savedValue(name)));
}

$("#language").addEventListener("change", regionFollowsLanguage);
for (const form of forms) {
  onSave(form, async (fields) => {
    const changes = changesIn(fields);
    showFields(await api("PATCH", "/api/settings", { changes }), form);
    const waiting = Object.keys(changes)
      .map((name) => NEEDS_RESTART[name])
      .find(Boolean);
    toast(waiting ? `Saved. The ${waiting} changes when Hearth is next started.` : "Saved.");
  });
}
