// What a results page adds when scripts run. Searching and reading work without it.

import { remember, setOnLinks } from "./address.js";
import { $, $$, api, session, toast } from "./lib.js";
import "./options.js";
import { isShortcut } from "./searchbox.js";

const { query, search, view, private: isPrivate } = $("main").dataset;
const linkOf = (result) => $("h2 a", result);

function learnChoice(event) {
  const result = event.target.closest("h2 a")?.closest(".result");
  const isChoice = result && event.button <= 1 && event.detail <= 1; // a double click counts once
  if (!isChoice || !query || isPrivate !== undefined || !session.learns) return;
  api("POST", "/api/clicks", {
    query,
    url: result.dataset.url ?? linkOf(result).getAttribute("href"),
    title: linkOf(result).textContent,
    text: $(".snippet", result)?.textContent,
    rank: Number(result.dataset.rank) || null,
    engine_rank: Number(result.dataset.engineRank) || null,
    view,
    shown: $$(".result[data-rank]:not([hidden])").map((one) => Number(one.dataset.rank)),
  });
}
addEventListener("click", learnChoice);
addEventListener("auxclick", learnChoice);

addEventListener("keydown", (event) => {
  const by = { j: 1, k: -1 }[event.key];
  if (!by || !isShortcut(event)) return;
  const shown = $$(".result:not([hidden])");
  const next = shown[shown.indexOf(event.target.closest(".result")) + by];
  if (!next) return;
  linkOf(next).focus();
  next.scrollIntoView({ block: "nearest" });
});

// A thumbnail that cannot be fetched leaves its empty frame, not the browser's broken-image icon.
for (const picture of $$(".frame img")) {
  const hideIfBroken = () => (picture.hidden = picture.complete && !picture.naturalWidth);
  picture.addEventListener("error", hideIfBroken);
  hideIfBroken();
}

/** Toggle one of a group of buttons, and return whether it is now pressed. */
function toggle(button, group) {
  const pressed = button.ariaPressed !== "true";
  for (const other of group) other.ariaPressed = String(pressed && other === button);
  return pressed;
}

for (const chip of $$(".senses button")) {
  chip.addEventListener("click", () => {
    const narrowed = toggle(chip, $$(".senses button"));
    for (const result of $$(".result")) {
      result.hidden = narrowed && result.dataset.sense !== chip.dataset.sense;
    }
    const label = narrowed ? chip.textContent : null;
    remember("sense", label);
    setOnLinks(".ways .segments a", "sense", label);
  });
}

for (const button of $$("[data-verdict]")) {
  button.addEventListener("click", () => {
    const result = button.closest(".result");
    const pressed = toggle(button, $$("[data-verdict]", result));
    return api("POST", "/api/images", {
      query,
      image: result.dataset.image,
      url: result.dataset.url ?? linkOf(result).getAttribute("href"),
      title: linkOf(result).textContent.trim(),
      verdict: pressed ? Number(button.dataset.verdict) : 0,
    });
  });
}

for (const button of $$("[data-dismiss]")) {
  const dismiss = async (method) => {
    await api(method, "/api/dismissals", { kind: button.dataset.dismiss, name: button.value });
    button.closest("li").hidden = method === "POST";
  };
  button.addEventListener("click", async () => {
    await dismiss("POST");
    toast(`${button.value} will not be suggested.`, () => dismiss("DELETE"));
  });
}

// The remaining results are offered, never swapped in under the cursor.
if ($("#partial") && session.token) {
  const { results, asked } = await api("GET", `${search}&format=json`);
  const failed = asked.find((engine) => engine.answered && engine.problem);
  $("#partial span").textContent = failed
    ? `${results.length} results came, and then ${failed.label} failed.`
    : `All ${results.length} results are in.`;
  if (failed) $("#partial a").textContent = "Try again";
}
