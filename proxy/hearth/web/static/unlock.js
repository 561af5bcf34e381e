import { $, onSubmit, request } from "./lib.js";

const POLL_MS = location.protocol === "https:" ? 2000 : 400; // remote requests are rate-limited
const form = $("#unlock");

async function isOpen() {
  const health = await fetch("/healthz")
    .then((reply) => reply.json())
    .catch(() => ({}));
  return "ready" in health && !health.locked;
}

// Another tab or the keyring may unlock Hearth too.
async function leaveOnceOpen() {
  if (!(await isOpen())) setTimeout(leaveOnceOpen, POLL_MS);
  else if ("resumes" in form.dataset) location.reload();
  else location.replace("/");
}

onSubmit(form, async (fields) => {
  $("#problem").textContent = "";
  try {
    await request("/api/unlock", { method: "POST", body: new URLSearchParams(fields) });
  } catch (error) {
    $("#problem").textContent = error.message;
    form.passphrase?.select();
  }
});
leaveOnceOpen();
