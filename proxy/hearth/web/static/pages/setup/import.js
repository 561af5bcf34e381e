// Importing: choosing browsers or a file, progress, and the report.

import { $, $$, api, el, onSubmit, percent, plural, withCode } from "../../lib.js";
import { uploadInPieces } from "../../uploading.js";
import { browserChoice, mark } from "./steps.js";

let uploading; // an AbortController, while a file is being sent
let onImported;
let busy = false;
let lastStart; // starts the latest import again

export async function setUpImport(listed, afterwards) {
  const browsers = listed.filter((one) => one.present);
  onImported = afterwards;
  const readable = browsers.filter((one) => !one.problem || one.followed);
  const denied = browsers.filter((one) => !readable.includes(one));
  $("#found .choices").append(...readable.map((one) => browserChoice(one, { checked: true })));
  $("#found").after(...denied.map((one) => el("p", { class: "card warning" }, one.problem)));
  $("#found").hidden = $("#import-chosen").hidden = !readable.length;
  $("#none-found").hidden = browsers.length > 0;

  onSubmit($("#sources"), () => {
    const chosen = $$("#found :checked").map((box) => box.value);
    return begin(() => api("POST", "/api/import", { browsers: chosen }));
  });
  $("#choose-file").addEventListener("click", () => $("#file").click());
  $("#file").addEventListener("change", ({ target }) => {
    const [file] = target.files;
    target.value = ""; // so that the same file can be chosen again
    if (file) return begin(() => upload(file));
  });
  $("#stop").addEventListener("click", ({ detail: clicks }) => {
    if (clicks > 1) return; // the second half of a double click on Import, which Stop replaces
    uploading?.abort();
    return api("DELETE", "/api/import");
  });

  const job = await api("GET", "/api/import");
  if (isRunning(job) || job.state === "interrupted") $("#import").open = true;
  if (job.state !== "idle") attempt(async () => job);
}

export function showLearning({ pages, pending }) {
  const left = pending ? `, ${pending.toLocaleString("en")} to learn` : "";
  mark("import", pages > 0 && plural(pages, "page") + left);
  $("#import [data-next]").hidden = !pages;
  $("#import-chosen").classList.toggle("primary", !pages);
}

const isRunning = (job) => job.state === "running" || job.state === "stopping";

/** Start an import, unless one is under way already, as after a double click. */
function begin(start) {
  if (busy) return;
  lastStart = start;
  return attempt(start);
}

/** Follow an import from its start to its report. */
async function attempt(start) {
  busy = true;
  let report;
  try {
    let job = await start();
    while (isRunning(job)) {
      showWork(`Reading: ${plural(job.records, "record")} so far. You can carry on meanwhile.`);
      await new Promise((resolve) => setTimeout(resolve, 400));
      job = await api("GET", "/api/import");
    }
    report = describe(job);
  } catch (error) {
    report = [uploading?.signal.aborted ? el("p", {}, "Stopped.") : failure(error.message)];
  }
  const hadFocus = document.activeElement === $("#stop");
  uploading = null;
  busy = false;
  $("#working").hidden = true;
  $("#sources").hidden = false;
  $("#report").replaceChildren(el("div", { class: "card" }, report));
  if (hadFocus) $("#import summary").focus();
  await onImported();
}

async function upload(file) {
  const { signal } = (uploading = new AbortController());
  const onProgress = (share) => showWork(`Copying ${file.name}: ${percent(share)}`, share);
  const id = await uploadInPieces(file, onProgress, signal);
  return api("POST", "/api/import", { upload: id });
}

function showWork(words, share) {
  const hadFocus = $("#sources").contains(document.activeElement);
  $("#sources").hidden = true;
  $("#working").hidden = false;
  $("#report").replaceChildren();
  $("#working-text").textContent = words;
  if (share === undefined) $("#import-bar").removeAttribute("value");
  else $("#import-bar").value = share;
  if (hadFocus) $("#stop").focus();
}

const failure = (message) => el("p", { class: "error" }, withCode(message));

function describe(job) {
  if (job.state === "interrupted") {
    const advice = " What it stored is kept; import again to finish it.";
    return [el("p", {}, el("b", {}, "The last import was cut short."), advice)];
  }
  const counts = { visit: job.visits, bookmark: job.bookmarks, "other record": job.restored };
  const added = Object.entries(counts).flatMap(([noun, n]) => (n ? plural(n, noun) : []));
  const listed = new Intl.ListFormat("en").format(added);
  const headline = listed ? `Added ${listed}.` : "Nothing new.";
  const rest = job.state === "stopped" ? " Stopped early; import again to go on." : "";
  const refused = job.failures.length && !job.records;
  return [
    ...job.failures.map(failure),
    !refused && el("p", {}, el("b", {}, headline), rest),
    ...job.notices.map((notice) => el("p", {}, notice)),
    job.forgotten > 0 && offerToLift(job.forgotten),
    job.skipped.length > 0 && skipped(job.skipped),
  ];
}

function offerToLift(count) {
  const offer = el("div");
  async function lift() {
    await api("DELETE", "/api/forgotten");
    if (lastStart) return begin(lastStart);
    offer.replaceChildren(el("p", {}, "Import again to bring back what you forgot."));
  }
  offer.append(
    el(
      "p",
      {},
      `Hearth left out ${plural(count, "record")} that you asked it to forget. `,
      "If you lift that, this and later imports bring back anything that you have forgotten so far.",
    ),
    el("p", {}, el("button", { type: "button", onclick: lift }, "Lift and import again")),
  );
  return offer;
}

function skipped(reasons) {
  const total = reasons.reduce((sum, { count }) => sum + count, 0);
  const item = ({ reason, count, examples }) =>
    el(
      "li",
      {},
      `${count.toLocaleString("en")} ${reason}`,
      examples.map((example) => el("div", {}, example)),
    );
  return el(
    "details",
    { class: "muted small" },
    el("summary", {}, `${plural(total, "record")} left out`),
    el("ul", {}, reasons.map(item)),
  );
}
