// Every event that wakes the extension. Listeners must be added as this module first runs.

import { renewCookie, unlessAway } from "../shared/hearth.js";
import { deliver } from "../shared/outbox.js";
import { beforeClearing } from "../shared/storage.js";
import { showBadge } from "./badge.js";
import { AGEING_ALARM, followRemoval, noteAgeing } from "./removals.js";
import { addMenuItem, enter, rescueSearch, searchSelection, suggest } from "./searching.js";
import { answer } from "./visits.js";

// Keeps the token from content scripts, which share a process with the page. Not in Firefox.
chrome.storage.local.setAccessLevel?.({ accessLevel: "TRUSTED_CONTEXTS" });

chrome.runtime.onInstalled.addListener(({ reason }) => {
  if (reason === "install") chrome.runtime.openOptionsPage();
  addMenuItem();
  showBadge();
  noteAgeing();
});

chrome.runtime.onStartup.addListener(() => {
  addMenuItem();
  showBadge();
  deliver();
  noteAgeing();
  renewCookie().catch(unlessAway);
});

chrome.runtime.onMessage.addListener((message, sender, respond) => {
  beforeClearing(() => answer(message, sender)).then(respond, () => respond(false));
  return true; // the answer comes later
});

chrome.alarms.onAlarm.addListener(({ name }) =>
  beforeClearing(() => (name === AGEING_ALARM ? noteAgeing() : deliver())),
);
chrome.storage.onChanged.addListener(showBadge);
chrome.contextMenus.onClicked.addListener(searchSelection);
chrome.history.onVisitRemoved.addListener((removed) => beforeClearing(() => followRemoval(removed)));
chrome.omnibox.onInputChanged.addListener((text, show) => suggest(text).then(show, unlessAway));
chrome.omnibox.onInputEntered.addListener(enter);
chrome.omnibox.setDefaultSuggestion({ description: "Search with Hearth" });
chrome.tabs.onUpdated.addListener(rescueSearch);
