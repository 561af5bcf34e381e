import {
  $,
  api,
  confirmed,
  download,
  el,
  onSubmit,
  plural,
  request,
  toast,
  whileBusy,
  withCode,
} from "../lib.js";
import { agreesToForget, amount } from "../forgetting.js";
import { uploadInPieces } from "../uploading.js";

const DOUBTFUL = "Unfiled, kept private";
const KINDS = {
  site: {
    label: "Site",
    example: "example.org",
    reach: "With its subdomains, your ratings of it, and searches that name it or led only there.",
  },
  url: {
    label: "Address of the page",
    example: "https://example.org/page",
    reach: "With every visit, your rating of it, and searches that led only there.",
  },
  query: {
    label: "Words of the search",
    example: "What you searched for",
    reach: "Also from the log of requests. Pages that you opened from it stay.",
  },
  topic: {
    label: "Topic",
    example: "Science/Biology",
    reach:
      "Every page, search and note on that topic, or on a topic below it. What Hearth could not " +
      `read or was unsure of is under the topic “${DOUBTFUL}”.`,
  },
  since: { reach: "The visits, searches, bookmarks, ratings and pins of that time." },
  everything: {
    reach: "All history, searches, ratings and notes. Your blocks, seals and settings stay.",
  },
};

const forgetting = $("#forget").elements;
const retention = $("#retention").elements.days;
const today = () => new Date().toLocaleDateString("sv"); // as 2027-01-31

function show({ pages, visits, file, key, retention_days: days }) {
  $("#amount").textContent = pages
    ? `Hearth remembers ${plural(visits, "visit")} to ${plural(pages, "page")}.`
    : "Hearth remembers no pages yet.";
  $("#file").textContent = file;
  $("#key").replaceChildren(...withCode(key));
  if (days && !$(`[value="${days}"]`, retention)) {
    retention.append(el("option", { value: days }, plural(days, "day")));
  }
  retention.value = days ?? "";
}

async function showKind() {
  const kind = forgetting.kind.value;
  const { label, example, reach } = KINDS[kind];
  const name = forgetting.namedItem("name");
  Object.assign(name, { value: "", hidden: !label, required: !!label, placeholder: example ?? "" });
  name.setAttribute("aria-label", label ?? "");
  name.setAttribute("list", kind === "topic" ? "topics" : "");
  forgetting.span.hidden = kind !== "since";
  $("#reach").textContent = reach;
  $("#outcome").textContent = "";
  if (kind === "topic") {
    // The whole taxonomy, so the list says nothing to someone looking on.
    const { topics } = await api("GET", "/api/topics");
    const paths = [...topics.map(({ path }) => path), DOUBTFUL];
    $("#topics").replaceChildren(...paths.map((value) => el("option", { value })));
  }
}

async function forget({ kind, name, span }, form) {
  const period = forgetting.span.selectedOptions[0].text.toLowerCase();
  const what = { since: period, everything: "everything" }[kind] ?? `“${name}”`;
  const target = { [kind]: { since: span, everything: true }[kind] ?? name };
  const counts = await busy(form, "Counting…", api("POST", "/api/forget/preview", target));
  if (!(await agreesToForget(what, counts))) return;
  const gone = amount(await busy(form, "Forgetting…", api("POST", "/api/forget", target)));
  forgetting.namedItem("name").value = "";
  $("#outcome").textContent = gone ? `Forgotten: ${gone}.` : "Hearth held nothing of that.";
  show(await api("GET", "/api/data"));
}

async function keepFor({ days }, form) {
  const question = `Keep only the last ${retention.selectedOptions[0].text}?`;
  const detail = "Older visits and searches are forgotten now, and from now on.";
  if (days && !(await confirmed(question, detail, "Forget older history"))) return;
  show(await busy(form, "Saving…", api("PUT", "/api/retention", { days: Number(days) || null })));
  toast("Saved.");
}

async function backUp({ passphrase, again }, form) {
  if (passphrase !== again) throw new Error("The two passphrases differ.");
  const options = { method: "POST", body: JSON.stringify({ passphrase }) };
  await save(form, `hearth-${today()}.backup`, "/api/backup", options);
  form.reset();
}

async function restore({ file, passphrase }, form, lift = false) {
  $("#restored").replaceChildren();
  const restoring = uploadInPieces(file).then((upload) =>
    api("POST", "/api/restore", { upload, passphrase, lift }),
  );
  const { report, forgotten } = await busy(form, "Restoring…", restoring);
  $("#restored").replaceChildren(el("ul", {}, report.map((line) => el("li", {}, line))));
  form.reset();
  show(await api("GET", "/api/data"));
  if (!forgotten || lift) return;
  const detail =
    "The backup holds things that you told Hearth to forget, and they were left out. " +
    "If you bring them back, imports may bring back forgotten things too.";
  if (await confirmed("Bring back what you forgot?", detail, "Bring it back")) {
    await restore({ file, passphrase }, form, true);
  }
}

async function save(form, name, path, options) {
  const file = request(path, options).then((reply) => reply.blob());
  download(name, await busy(form, "Preparing…", file));
}

const busy = (form, words, work) => whileBusy($("button", form), words, work);

forgetting.kind.addEventListener("change", showKind);
onSubmit($("#forget"), forget);
onSubmit($("#retention"), keepFor);
onSubmit($("#backup"), backUp);
onSubmit($("#restore"), restore);
onSubmit($("#export"), (_, form) => save(form, `hearth-${today()}.jsonl`, "/api/export"));
showKind();
show(await api("GET", "/api/data"));
