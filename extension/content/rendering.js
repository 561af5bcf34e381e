// Tells when a page has been drawn. A single-page app changes its address at once, but can show the
// earlier route, or a spinner, for seconds afterwards.

const MIN_SHARE_OF_SAME_TEXT = 0.9;
const MIN_COMPLETE_LENGTH = 100;

/** Follows the main text of a tab from one look to the next. */
class Rendering {
  text = "";
  textBefore = "";
  earlierRoute = "";
  entry = historyEntry();
  hasChanged = true;
  observer = new MutationObserver(() => {
    this.hasChanged = true;
    this.observer.disconnect(); // until the next look, so that a busy page is not slowed
  });

  look() {
    if (this.entry !== historyEntry()) {
      this.entry = historyEntry();
      this.earlierRoute = this.text;
    }
    this.textBefore = this.text;
    if (!this.hasChanged) return;
    this.hasChanged = false;
    this.text = readMainPart().text;
    this.observer.observe(document, { subtree: true, childList: true, characterData: true });
  }

  isComplete() {
    if (isPdf()) return true;
    const hasScripts = document.scripts.length > 0;
    if (hasScripts && this.text.length < MIN_COMPLETE_LENGTH) return false;
    if (document.querySelector(":is(body, main, article)[aria-busy=true]")) return false;
    return isSameText(this.text, this.textBefore) && !this.showsEarlierRoute();
  }

  showsEarlierRoute() {
    return this.earlierRoute !== "" && isSameText(this.text, this.earlierRoute);
  }
}

/**
 * Changes with each new route, but not when a page only tidies its own address. Firefox has had
 * the Navigation API since version 147.
 */
const historyEntry = () => globalThis.navigation?.currentEntry?.key ?? history.length;

/**
 * Allows for a clock or a spinner.
 * @param {string} one
 * @param {string} other
 */
const isSameText = (one, other) =>
  one === other ||
  Math.min(shareOfWords(one, other), shareOfWords(other, one)) >= MIN_SHARE_OF_SAME_TEXT;
