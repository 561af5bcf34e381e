// The toolbar popup: the state of the connection, then whatever fits the tab.

import { byId, say } from "../shared/dom.js";
import { api, connection, IS_REMOTE, renewCookie, TROUBLE } from "../shared/hearth.js";
import { openApp } from "../shared/opening.js";
import { deliver, waitingVisits } from "../shared/outbox.js";
import { covering, currentRules, isPublic } from "../shared/rules.js";
import { load, save } from "../shared/storage.js";
import { showPage } from "./page.js";
import { showPrivacy } from "./privacy.js";
import { showResults } from "./results.js";
import { askTab } from "./tab.js";

const AWAY = {
  unpaired: "Not paired",
  down: IS_REMOTE ? "Out of reach" : "Not running",
  stranger: "Not recognised",
};

/** @param {keyof typeof AWAY} state */
async function showAway(state) {
  const waiting = await waitingVisits();
  say("state", AWAY[state]).className = "badge bad";
  say("trouble", TROUBLE[state]);
  say("waiting", waiting ? `Pages waiting to be learned: ${waiting}` : "");
  byId("pair").hidden = state === "down";
  byId("away").hidden = false;
}

/** @param {boolean} paused */
function showPause(paused) {
  say("state", paused ? "Paused" : "Connected").className = `badge ${paused ? "ember" : "good"}`;
  say("pause", paused ? "Resume" : "Pause").onclick = async () => {
    await api("PUT", "/api/pause", { paused: !paused });
    await currentRules();
    showPause(!paused);
  };
}

async function askAboutClearing() {
  const settle = async () => {
    await save({ cleared: false });
    location.reload();
  };
  byId("keep").onclick = settle;
  byId("forget-all").onclick = () => api("POST", "/api/forget", { everything: true }).then(settle);
  byId("cleared").hidden = !(await load("cleared"));
}

/** @param {Rules} rules */
async function showTab(rules) {
  const url = await askTab("address");
  if (!url || !isPublic(url)) {
    byId("no-page").hidden = false;
    return;
  }
  const found = !covering(rules.skip_list, url) && (await askTab("results"));
  await (found ? showResults(found) : showPage(url, rules));
}

/** @param {Rules} rules */
async function showControls(rules) {
  if (rules.role === "search") {
    byId("search-only").hidden = false;
    await save({ cleared: false }); // Hearth learned none of that history
    return;
  }
  showPause(rules.paused);
  const privacy = rules.role === "everything" && showPrivacy();
  await Promise.all([askAboutClearing(), showTab(rules), privacy]);
}

async function show() {
  const state = await connection();
  if (state !== "connected") return showAway(state);
  const rules = await currentRules();
  if (!rules) return showAway("down");
  document.documentElement.dataset.role = rules.role;
  byId("open").hidden = false;
  await Promise.all([showControls(rules), renewCookie(), deliver()]);
}

byId("open").onclick = openApp;
byId("setup").onclick = byId("pair").onclick = () => chrome.runtime.openOptionsPage();
show();
