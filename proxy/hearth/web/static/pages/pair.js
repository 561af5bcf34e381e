import { $, api, onSubmit, session, withCode } from "../lib.js";

const browser = navigator.userAgentData?.brands.find(({ brand }) => !/not.*brand/i.test(brand));
const name = `${browser?.brand ?? navigator.userAgent.match(/Firefox|Safari/)?.[0] ?? "A browser"}`;

async function enter(code) {
  // A browser that is paired already keeps its pairing, and only renews its cookie.
  const known = session.token && (await api("POST", "/api/session").catch(() => null));
  if (!known && !code) return;
  try {
    if (!known) session.token = (await api("POST", "/api/pair", { code, name })).token;
    const { threshold } = await api("GET", "/api/status");
    location.replace(threshold === null ? "/setup" : "/");
  } catch (error) {
    $("#problem").replaceChildren(...withCode(error.message));
  }
}

function enterByLink() {
  const code = location.hash.slice(1);
  history.replaceState(null, "", "/pair");
  return enter(code);
}

onSubmit($("#pair"), ({ code }) => enter(code));
addEventListener("hashchange", enterByLink);
enterByLink();
