import { $$, api } from "./lib.js";

for (const button of $$("[data-reader]")) {
  button.addEventListener("click", async () => {
    await api("PUT", "/api/demo", { reader: button.dataset.reader });
    location.reload();
  });
}
