import { $, api, el, IS_REMOTE, plural, renewSession, withCode } from "../lib.js";
import "../searchbox.js";

async function showState() {
  const status = await api("GET", "/api/status");
  const say = (...parts) => $("#state").replaceChildren(...parts);
  if (status.problem) say(...withCode(status.problem));
  else if (!status.ready) say("Getting the language model ready…");
  else if (status.threshold === null) say(el("a", { href: "/setup" }, "Finish setting up Hearth"));
  else if (status.paused) say("Learning is paused.");
  else if (status.pending) say(`Learning ${plural(status.pending, "page")}. Search works meanwhile.`);
  else say(`${plural(status.pages, "page")} known, ${IS_REMOTE ? "to your Hearth" : "on this computer"} only.`);
  if (!status.ready || status.pending) setTimeout(showState, 1500);
}

if ((await renewSession()).role !== "search") showState();
