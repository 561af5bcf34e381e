// On another device, offers the engine itself when Hearth cannot be reached. It keeps one page that
// is the same for everyone, and never a search.

const CACHE = "away";
const KEPT = ["/away", ...["hearth.css", "hearth.svg", "away.js"].map((file) => `/static/${file}?away`)];
const PATIENCE_MS = 12_000; // longer than Hearth takes to give up on an engine
const FRONT_FAILURES = [502, 504];
let isFresh = false;

async function keepAwayPage() {
  await (await caches.open(CACHE)).addAll(KEPT);
  isFresh = true;
}

addEventListener("install", (event) => event.waitUntil(keepAwayPage().then(() => skipWaiting())));
addEventListener("activate", (event) => event.waitUntil(registration.navigationPreload.enable()));

addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.mode === "navigate" && request.method === "GET") {
    event.respondWith(pageOrAway(event));
  } else if (KEPT.includes(request.url.slice(location.origin.length))) {
    event.respondWith(caches.match(request).then((kept) => kept ?? fetch(request)));
  }
});

// A navigation is never fetched from here: that would replace the Sec-Fetch headers by which Hearth
// tells the user's own searches from another site's. The preload is the browser's own request.
async function pageOrAway(event) {
  const tooLate = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const reply = await Promise.race([event.preloadResponse, tooLate]).catch(() => null);
  if (!reply || FRONT_FAILURES.includes(reply.status)) {
    return (await caches.match("/away")) ?? reply ?? Response.error();
  }
  if (!isFresh) event.waitUntil(keepAwayPage().catch(() => null)); // the engine may have changed
  return reply;
}
