// One page in a list, with what can be done to it.

import { action, api, confirmed, day, el, toast, topicName } from "../../lib.js";
import { pickTopic } from "./picker.js";

/** `changed` is called after the page has been moved or forgotten. */
export function pageRow(page, changed) {
  const title = page.title || page.url;
  const facts = [page.site, day(page.last_at), page.topic && topicName(page.topic)];
  return el(
    "li",
    { class: "row" },
    el(
      "div",
      { class: "grow" },
      el("a", { href: page.url, rel: "noreferrer", dir: "auto" }, title),
      el("span", { class: "muted small" }, facts.filter(Boolean).join(" · "), " "),
      page.sealed && el("span", { class: "badge" }, "Sealed"),
    ),
    action("Move", title, () => move(page, title, changed)),
    action("Forget", title, () => forget(page, title, changed)),
  );
}

async function move(page, title, changed) {
  const fileUnder = async (topic) => {
    await api("POST", "/api/interests/move", { url: page.url, topic });
    await changed();
  };
  const topic = await pickTopic(title);
  if (!topic) return;
  await fileUnder(topic);
  toast(`Moved to ${topicName(topic)}.`, page.topic && (() => fileUnder(page.topic)));
}

async function forget(page, title, changed) {
  const detail = `“${title}” and all that was learned from it will be removed for good.`;
  if (!(await confirmed("Forget this page?", detail, "Forget"))) return;
  await api("POST", "/api/forget", { url: page.url });
  await changed();
  toast("The page is forgotten.");
}
