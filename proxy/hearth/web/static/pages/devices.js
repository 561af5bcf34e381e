// Who may use Hearth, and pairing another device.

import { $, action, api, confirmed, day, el, onSubmit, session, toast } from "../lib.js";

const WATCH_MS = 2000;
let watching;

const listed = async () => (await api("GET", "/api/pairings")).pairings;
const showDevices = async () => $("#devices").replaceChildren(...(await listed()).map(row));

function row(device) {
  const name = el("input", {
    value: device.name,
    maxlength: 200,
    title: "Rename",
    "aria-label": `Name of ${device.name}`,
    onchange: () => rename(device, name),
  });
  const role = $("#role").content.firstElementChild.cloneNode(true);
  Object.assign(role, { value: device.role, ariaLabel: `Role of ${device.name}` });
  role.addEventListener("change", () => setRole(device, role));
  const used = device.used_at && day(device.used_at, { dateStyle: "medium", timeStyle: "short" });
  const dates = `Paired on ${day(device.paired_at)} · ${used ? `last used ${used}` : "not used yet"}`;
  const about = el(
    "div",
    { class: "grow" },
    name,
    device.current && el("span", { class: "badge" }, "This browser"),
    el("p", { class: "muted small" }, dates),
  );
  return el("li", { class: "row" }, about, role, action("Revoke", device.name, () => revoke(device)));
}

async function rename(device, field) {
  try {
    await api("PATCH", `/api/pairings/${device.id}`, { name: field.value });
    device.name = field.value;
    toast("Renamed.");
  } finally {
    field.value = device.name;
  }
}

async function setRole(device, field) {
  const role = field.value;
  const detail = "This browser could then no longer open this page, or undo the change.";
  try {
    if (device.current && !(await confirmed("Limit this browser?", detail, "Limit"))) return;
    await api("PATCH", `/api/pairings/${device.id}`, { role });
    device.role = role;
    if (device.current) session.role = role;
    toast(`${device.name}: ${field.selectedOptions[0].text.toLowerCase()}.`);
  } finally {
    field.value = device.role;
  }
}

async function revoke({ id, name, current }) {
  const detail = `${current ? "This browser" : "It"} is shut out until it is paired again.`;
  if (!(await confirmed(`Revoke ${name}?`, detail, "Revoke"))) return;
  await api("DELETE", `/api/pairings/${id}`);
  await showDevices();
  $("#invite button").focus();
}

/** Black on white in any colour scheme, since not every scanner reads the reverse. */
function qrCode(rows) {
  const size = { width: rows.length, height: rows.length };
  const canvas = el("canvas", { ...size, role: "img", "aria-label": "QR code of the pairing link" });
  const pen = canvas.getContext("2d");
  for (const [y, squares] of rows.entries()) {
    for (const [x, square] of [...squares].entries()) {
      pen.fillStyle = square === "1" ? "#000" : "#fff";
      pen.fillRect(x, y, 1, 1);
    }
  }
  return canvas;
}

onSubmit($("#invite"), async ({ role }) => {
  const known = new Set((await listed()).map(({ id }) => id));
  const { code, minutes, link, qr } = await api("POST", "/api/pairings", { role });
  const steps = el(
    "div",
    {},
    el("p", {}, qr ? "Scan this, or open " : "Open ", el("code", {}, link.split("#")[0]), " and enter:"),
    el("p", {}, el("code", { class: "pairing-code" }, code)),
    el("p", { class: "muted small" }, `It works once, within ${minutes} minutes, also in the extension.`),
  );
  $("#invitation").replaceChildren(qr ? qrCode(qr) : "", steps);
  watchForNewDevice(known, Date.now() + minutes * 60_000);
});

function watchForNewDevice(known, expiry) {
  clearInterval(watching);
  watching = setInterval(async () => {
    const arrived = Date.now() < expiry && (await listed()).find(({ id }) => !known.has(id));
    if (!arrived && Date.now() < expiry) return;
    clearInterval(watching);
    $("#invitation").replaceChildren(arrived ? `${arrived.name} is paired.` : "The code has expired.");
    await showDevices();
  }, WATCH_MS);
}

onSubmit($("#program"), async (wanted, form) => {
  const { token } = await api("POST", "/api/tokens", wanted);
  const url = Object.assign(new URL("/search", location), { username: "hearth", password: token });
  $("#token").replaceChildren(
    el("p", {}, "Give it this address, which holds the token and is shown only now:"),
    el("code", {}, url.href),
  );
  form.reset();
  await showDevices();
});

function showAddress({ network }) {
  $("#port").textContent = network.port;
  $("#address input").value = network.public_url ?? "";
  $("#local-only").hidden = Boolean(network.public_url);
  $("#invite select").value = network.public_url ? "learn" : "everything";
}

await showDevices();

if ($("#address")) {
  onSubmit($("#address"), async ({ url }) => {
    const changes = { "network.public_url": url || null };
    showAddress(await api("PATCH", "/api/settings", { changes }));
    toast("Saved.");
  });
  showAddress(await api("GET", "/api/settings"));
}
