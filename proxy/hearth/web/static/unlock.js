import { $, onSubmit, request } from "./lib.js";

const form = $("#unlock");

async function isOpen() {
  const health = await fetch("/healthz").then(
    (reply) => reply.json(),
    () => ({ locked: true }),
  );
  return !health.locked;
}

// Another tab or the keyring may unlock Hearth too.
async function leaveOnceOpen() {
  if (!(await isOpen())) setTimeout(leaveOnceOpen, 400);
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
