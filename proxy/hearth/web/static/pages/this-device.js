// What a phone or another computer sees once it is paired: how to make Hearth its search engine.

import { $, $$, api, confirmed, download, renewSession, request, toast } from "../lib.js";
import { BROWSER, SYSTEM } from "../platform.js";

const MAY = { everything: "do everything", learn: "search and learn", search: "only search" };

function ownSteps() {
  if (SYSTEM === "Android") return BROWSER === "Firefox" ? "firefox-android" : "chrome-android";
  return SYSTEM === "iPhone" || SYSTEM === "iPad" ? "ios" : "computer";
}
$(`#${ownSteps()}`).open = true;

$("#copy").addEventListener("click", async () => {
  await navigator.clipboard.writeText($("#template").textContent);
  toast("Copied.");
});

for (const button of $$("[data-download]")) {
  const file = `${button.dataset.download}.zip`;
  button.addEventListener("click", async () => {
    download(`hearth-${file}`, await (await request(`/api/extension/${file}`)).blob());
  });
}

$("#share").addEventListener("click", async () => {
  const { code } = await api("POST", "/api/session/code");
  Object.assign($("#code"), { textContent: code, hidden: false });
});

$("#unpair").addEventListener("click", async () => {
  if (!(await confirmed("Unpair this device?", "It will need a new code.", "Unpair"))) return;
  await api("DELETE", "/api/session");
  localStorage.clear();
  location.assign("/pair");
});

const { name, role } = await renewSession();
$("#paired").textContent = `It is paired as “${name}”, and may ${MAY[role]}.`;
