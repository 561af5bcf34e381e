// The toolbar button asks for attention only when the user has something to do.

import { load } from "../shared/storage.js";

export async function showBadge() {
  const [text, title] = await badge();
  await chrome.action.setBadgeBackgroundColor({ color: "#a8400f" });
  await chrome.action.setBadgeText({ text });
  await chrome.action.setTitle({ title });
}

async function badge() {
  if (!(await load("pairing"))) return ["!", "Hearth: not paired"];
  if (await load("cleared")) return ["?", "Hearth: forget your history here too?"];
  if ((await load("rules"))?.paused) return ["off", "Hearth: learning is paused"];
  return ["", "Hearth"];
}
