// The bangs on the site rules page.

import { $, action, api, el, onFileChosen, onSubmit, plural, upload } from "../lib.js";
import { announcer, entry, fill } from "./rules-parts.js";

const done = announcer(loadBangs);
const put = (bang) => api("PUT", "/api/bangs", bang);
const remove = ({ trigger }) => api("DELETE", "/api/bangs", { trigger });
const putImported = (body) => upload("PUT", "/api/bangs/imported", body);
const titled = ({ trigger, name }) => [el("code", {}, `!${trigger}`), " ", name];

export async function loadBangs() {
  const q = $("#find-bang").value;
  const { own, imported, matches, total } = await api("GET", "/api/bangs", { q });
  if (q !== $("#find-bang").value) return; // a later keystroke has its own answer coming
  fill($("#own-bangs"), own.map(ownRow));
  $("#bangs").replaceChildren(...matches.map((b) => el("li", { title: b.template }, titled(b))));
  $("#bang-count").textContent =
    plural(total, "bang") + (total > matches.length ? `; the first ${matches.length} are shown` : "");
  $("#unimport-bangs").hidden = !imported;
  $("#unimport-bangs").textContent = `Remove ${imported.toLocaleString("en")} imported`;
}

function ownRow(bang) {
  const trigger = `!${bang.trigger}`;
  const edit = () => {
    const fields = $("#add-bang").elements;
    fields.trigger.value = trigger;
    fields.template.value = bang.template;
    fields.template.focus();
  };
  const drop = () => remove(bang).then(() => done(`Removed ${trigger}.`, () => put(bang)));
  return entry(
    [...titled(bang), el("p", { class: "muted" }, bang.template)],
    action("Edit", trigger, edit),
    action("Remove", trigger, drop),
  );
}

async function replaceImported(body, describe) {
  const outcome = await putImported(body);
  await done(describe(outcome), () => putImported(JSON.stringify(outcome.previous)));
}

function describeImport({ added, skipped }) {
  const left = Object.entries(skipped).map(([reason, count]) => `${count} with ${reason}`);
  return `Imported ${plural(added, "bang")}.${left.length ? ` Left out ${left.join(", ")}.` : ""}`;
}

onSubmit($("#add-bang"), async (fields, form) => {
  const { bang, previous } = await put(fields);
  form.reset();
  await done(`Saved !${bang.trigger}.`, () => (previous ? put(previous) : remove(bang)));
});
onFileChosen($("#import-bangs"), ".json", (file) => replaceImported(file, describeImport));
$("#unimport-bangs").addEventListener("click", () => {
  $("#import-bangs").focus();
  return replaceImported("[]", () => "Removed the imported bangs.");
});
$("#find-bang").addEventListener("input", loadBangs);
