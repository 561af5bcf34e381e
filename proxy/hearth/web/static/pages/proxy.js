import { $, api, withCode } from "../lib.js";
import { showEngines } from "./proxy/engines.js";
import { showFields } from "./proxy/fields.js";
import { showLearning } from "./proxy/learning.js";

async function showSettings() {
  const settings = await api("GET", "/api/settings");
  showFields(settings);
  await showEngines();
  $("#settings").hidden = false;
}

function showWhyNot(error) {
  if (error.status !== 400) throw error;
  $("#cause").replaceChildren(...withCode(error.message));
  $("#broken").hidden = false;
}

await Promise.all(
  [showSettings(), showLearning()].map((part) => part.catch(showWhyNot)),
);
