// Answers the content scripts, which can neither reach Hearth nor see its rules.

import { postVisit } from "../shared/outbox.js";
import { currentRules, mayRead } from "../shared/rules.js";

/**
 * Whether the page may be read, or its visit was taken.
 * @param {ToBackground} message
 * @param {chrome.runtime.MessageSender} sender
 */
export async function answer(message, sender) {
  const rules = await currentRules();
  if (message.type === "may-read") return mayRead(rules, sender.url ?? "");

  const { referrer, ...visit } = message.visit;
  if (!mayRead(rules, visit.url)) return false;
  await postVisit(referrer && mayRead(rules, referrer) ? { ...visit, referrer } : visit);
  return true;
}
