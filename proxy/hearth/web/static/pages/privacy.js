import { $, api, confirmed, toast } from "../lib.js";
import { showPreview, startThreshold } from "./privacy/threshold.js";
import { startTopics } from "./privacy/topics.js";

const change = (key, value) =>
  api("PATCH", "/api/settings", { changes: { [`privacy.${key}`]: value } });

function startAlgorithm(chosen) {
  $(`#algorithm [value="${chosen}"]`).checked = true;
  $("#algorithm").addEventListener("change", async (event) => {
    await change("algorithm", event.target.value);
    toast("Saved.");
  });
}

function startRequestLog(isOn) {
  const box = $("#request-log");
  const mayEmpty = () =>
    confirmed(
      "Switch the log off?",
      "The requests in it are deleted. The ledger of topics stays, because the budget depends on it.",
      "Switch off",
    );
  box.checked = isOn;
  box.addEventListener("change", async () => {
    const wanted = box.checked;
    box.checked = !wanted; // until it is saved
    if (!wanted && !(await mayEmpty())) return;
    await change("request_log", wanted);
    if (!wanted) await api("DELETE", "/api/ledger/requests");
    box.checked = wanted;
    toast(wanted ? "Requests are logged from now on." : "The log is off and empty.");
  });
}

const { privacy } = await api("GET", "/api/settings");
startThreshold(privacy.threshold, (threshold) => change("threshold", threshold));
startAlgorithm(privacy.algorithm);
startRequestLog(privacy.request_log);
await startTopics(showPreview);
