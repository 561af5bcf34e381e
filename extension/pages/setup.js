// Opens when the extension is added: pairing, and becoming the search engine.

import { ADDRESS } from "../shared/address.js";
import { IS_FIREFOX } from "../shared/browser.js";
import { byId, inputById, onSubmit, say } from "../shared/dom.js";
import { api, connection, pair, TROUBLE, unlessAway } from "../shared/hearth.js";
import { openApp, pairApp } from "../shared/opening.js";
import { deliver } from "../shared/outbox.js";
import { currentRules } from "../shared/rules.js";
import { clear } from "../shared/storage.js";

const SEARCH_TEMPLATE = `${ADDRESS}/search?q=%s`;
/** @type {Record<string, string>} */
const SYSTEMS = { win: "Windows", mac: "macOS", linux: "Linux", cros: "ChromeOS", android: "Android" };
const WHOLE_WEB = { origins: ["http://*/*", "https://*/*"] };

// One at a time, or a slow answer about the earlier state would overwrite the later one.
const showState = () => navigator.locks.request("setup", drawState);

async function drawState() {
  const state = await connection();
  say("state", state === "connected" ? `Paired with Hearth at ${ADDRESS}.` : TROUBLE[state]);
  byId("pairing").hidden = state === "connected" || state === "down";
  byId("paired").hidden = state === "unpaired";
  byId("open").hidden = state !== "connected";
  // Firefox lets the user withdraw this, and says nothing of what stops working.
  byId("access").hidden = !IS_FIREFOX || (await chrome.permissions.contains(WHOLE_WEB));
}

// Under the same lock, or the page could say "Paired" while the web app and the rules are not ready.
async function deviceName() {
  const { os } = await chrome.runtime.getPlatformInfo();
  return `${IS_FIREFOX ? "Firefox" : "Chromium"} on ${SYSTEMS[os] ?? os}, with the extension`;
}

onSubmit("pairing", () =>
  navigator.locks.request("setup", async () => {
    await pair(inputById("code").value, await deviceName());
    inputById("code").value = "";
    await Promise.all([pairApp(), currentRules(), deliver()]).finally(drawState);
  }),
);

byId("unpair").onclick = async () => {
  await api("DELETE", "/api/session").catch(unlessAway);
  await clear();
  await showState();
};

byId("open").onclick = openApp;
byId("allow").onclick = () => chrome.permissions.request(WHOLE_WEB).then(showState);
byId("settings").onclick = () => chrome.tabs.create({ url: "chrome://settings/searchEngines" });
byId("copy").onclick = async () => {
  await navigator.clipboard.writeText(SEARCH_TEMPLATE);
  say("copy", "Copied");
};

say("template", SEARCH_TEMPLATE);
byId(IS_FIREFOX ? "in-firefox" : "in-chromium").hidden = false;
addEventListener("focus", showState);
showState();
