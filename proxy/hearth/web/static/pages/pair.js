import { $, api, IS_REMOTE, onSubmit, renewSession, session, withCode } from "../lib.js";
import { BROWSER, SYSTEM } from "../platform.js";

const name = SYSTEM ? `${BROWSER} on ${SYSTEM}` : BROWSER;

async function enter(code) {
  // A browser that is paired already keeps its pairing, and only renews its cookie.
  const known = session.token && (await renewSession().catch(() => null));
  if (!known && !code) return;
  try {
    if (!known) {
      session.token = (await api("POST", "/api/pair", { code, name })).token;
      await renewSession();
    }
    location.replace(await firstPage(!known));
  } catch (error) {
    $("#problem").replaceChildren(...withCode(error.message));
  }
}

async function firstPage(isNew) {
  const maySetUp = session.role === "everything";
  if (maySetUp && (await api("GET", "/api/status")).threshold === null) return "/setup";
  return IS_REMOTE && isNew ? "/this-device" : "/";
}

function enterByLink() {
  const code = location.hash.slice(1);
  history.replaceState(null, "", "/pair");
  return enter(code);
}

onSubmit($("#pair"), ({ code }) => enter(code));
addEventListener("hashchange", enterByLink);
enterByLink();
