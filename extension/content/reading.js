// Notices that a page is being read, and for how long. A page is looked at only with permission.
// Content scripts cannot be modules: this one shares its scope with results.js and page.js.

const READ_AFTER_SECONDS = 3;
const IDLE_AFTER_MS = 120_000;
const FIRST_UPDATE_SECONDS = 30;

/** One stay at one address. */
class Reading {
  url = location.href;
  startedAt = new Date().toISOString();
  seconds = 0;
  reportedSeconds = 0;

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
    // A tab can vanish without notice, so a long read is reported each time that it doubles.
    if (this.seconds >= Math.max(FIRST_UPDATE_SECONDS, 2 * this.reportedSeconds)) this.update();
    if (this.seconds !== READ_AFTER_SECONDS) return;
    if ((await tell({ type: "may-read" })) && this.isCurrent) {
      this.report({ ...readPage(), referrer: this.referrer });
    }
  }

  update() {
    if (this.reportedSeconds && this.seconds > this.reportedSeconds) this.report({});
  }

  /** @param {Partial<Visit>} details */
  report(details) {
    this.reportedSeconds = this.seconds;
    const visit = { ...details, url: this.url, visited_at: this.startedAt, seconds: this.seconds };
    tell({ type: "visit", visit });
  }
}

/** @param {ToBackground} message */
async function tell(message) {
  // The id goes when the extension is removed or updated under an open page.
  return chrome.runtime?.id ? chrome.runtime.sendMessage(message) : false;
}

let reading = new Reading(document.referrer);
let lastActive = Date.now();

setInterval(() => {
  if (!reading.isCurrent) {
    reading.update();
    reading = new Reading(reading.url);
  }
  if (!document.hidden && Date.now() - lastActive < IDLE_AFTER_MS) reading.addSecond();
}, 1000);

for (const sign of ["pointermove", "keydown", "scroll", "visibilitychange"]) {
  addEventListener(sign, () => (lastActive = Date.now()), { capture: true, passive: true });
}
document.addEventListener("visibilitychange", () => reading.update());
addEventListener("pagehide", () => reading.update());

/** @type {{[Question in keyof FromTab]: () => FromTab[Question]}} */
const ANSWERS = { address: () => location.href, page: readPage, results: readResults };

chrome.runtime.onMessage.addListener((/** @type {keyof FromTab} */ question, _sender, respond) => {
  respond(ANSWERS[question]());
});
