// Notices that a page is being read, and for how long. A page is looked at only with permission.
// Content scripts cannot be modules, so all those in this folder share one scope.

const READ_AFTER_SECONDS = 3;
const RENDER_WITHIN_SECONDS = 20;
const IDLE_AFTER_MS = 120_000;
const FIRST_UPDATE_SECONDS = 30;

/** One visit to one address. */
class Reading {
  url = location.href;
  startedAt = new Date().toISOString();
  seconds = 0;
  reportedSeconds = 0;
  /** @type {string | null} The page's own address or its site's, once the visit is reported. */
  reportedUrl = null;
  isAllowed = false;

  /** @param {string} referrer */
  constructor(referrer) {
    this.referrer = referrer;
  }

  /** An anchor is the same page; `#/route` and `#!route` are not. */
  get isCurrent() {
    const [then, now] = [this.url, location.href].map((url) => url.replace(/#(?![/!]).*/, ""));
    return then === now;
  }

  async addSecond() {
    this.seconds += 1;
    if (this.seconds === 1) this.isAllowed = await tell({ type: "may-read" });
    if (!this.isAllowed || !this.isCurrent) return;
    rendering.look();
    // A tab can vanish without notice, so a long read is reported each time that it doubles.
    if (this.seconds >= Math.max(FIRST_UPDATE_SECONDS, 2 * this.reportedSeconds)) this.update();
    if (this.reportedUrl || this.seconds < READ_AFTER_SECONDS) return;
    if (rendering.isComplete()) this.begin(readPage());
    else if (this.seconds >= RENDER_WITHIN_SECONDS) this.finish();
  }

  /** The stay ends, or the wait for its page does: report whatever is known by now. */
  finish() {
    if (this.reportedUrl) this.update();
    else if (this.isAllowed && this.seconds >= READ_AFTER_SECONDS) {
      const isShown = this.isCurrent && !rendering.showsEarlierRoute();
      this.begin(isShown ? readPage() : { audience: "unknown", page: siteAlone(this.url) });
    }
  }

  /** @param {{audience: Audience, page: Page}} found */
  begin({ audience, page }) {
    this.reportedUrl = page.url;
    this.reportedSeconds = this.seconds;
    const visit = { ...page, ...this.times, referrer: this.referrer };
    tell({ type: "visit", visit, audience, isPdf: isPdf() });
  }

  update() {
    if (!this.reportedUrl || this.seconds <= this.reportedSeconds) return;
    this.reportedSeconds = this.seconds;
    tell({ type: "visit", visit: { url: this.reportedUrl, ...this.times }, isPdf: isPdf() });
  }

  get times() {
    return { visited_at: this.startedAt, seconds: this.seconds };
  }
}

/** @param {ToBackground} message */
async function tell(message) {
  // The id goes when the extension is removed or updated under an open page.
  return chrome.runtime?.id ? chrome.runtime.sendMessage(message) : false;
}

const rendering = new Rendering();
let reading = new Reading(document.referrer);
let lastActive = Date.now();

setInterval(() => {
  if (!reading.isCurrent) {
    reading.finish();
    reading = new Reading(reading.reportedUrl ?? "");
  }
  if (!document.hidden && Date.now() - lastActive < IDLE_AFTER_MS) reading.addSecond();
}, 1000);

for (const sign of ["pointermove", "keydown", "scroll", "visibilitychange"]) {
  addEventListener(sign, () => (lastActive = Date.now()), { capture: true, passive: true });
}
document.addEventListener("visibilitychange", () => reading.update());
addEventListener("pagehide", () => reading.finish());

/** @type {{[Question in keyof FromTab]: () => FromTab[Question]}} */
const ANSWERS = { address: () => location.href, page: readPage, results: readResults };

chrome.runtime.onMessage.addListener((/** @type {keyof FromTab} */ question, _sender, respond) => {
  respond(ANSWERS[question]());
});
