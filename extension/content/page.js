// Reads what a page is about. Nothing that the user typed or could type is part of that.

const MAX_TITLE_LENGTH = 300;
const MAX_TEXT_LENGTH = 20_000;
const MAX_LINKED_SITES = 50;

const TYPED_IN = "form, input, textarea, select, output, [role=textbox], [role=searchbox]";
const FURNITURE =
  "nav, aside, footer, dialog, button, noscript, iframe, [aria-hidden=true], " +
  "[role=navigation], [role=banner], [role=contentinfo], [role=dialog]";
const WORDS = new Intl.Segmenter(undefined, { granularity: "word" });

/**
 * All that may be kept of the page. Unless it is public, that is its site alone.
 * @returns {{audience: Audience, page: Page}}
 */
function readPage() {
  const heading = { url: location.href, title: document.title.slice(0, MAX_TITLE_LENGTH) };
  if (isResultsPage()) return { audience: "public", page: heading };

  const { text, links } = readMainPart();
  const audience = isPdf() ? audienceOfPdf() : text ? audienceOf(text) : "unknown";
  if (audience !== "public") return { audience, page: siteAlone(location.href) };
  if (isPdf()) return { audience, page: heading };
  const described = `${descriptionOf(text)} ${text}`.trimStart().slice(0, MAX_TEXT_LENGTH);
  return { audience, page: { ...heading, text: described, links } };
}

const isPdf = () => document.contentType === "application/pdf";

/** @param {string} url */
const siteAlone = (url) => ({ url: `${new URL(url).origin}/` });

function readMainPart() {
  let text = "";
  const links = new Set();
  for (const piece of piecesOf(mainPart())) {
    if (typeof piece === "string") text += piece;
    else if (/^https?:/.test(piece.origin) && piece.host !== location.host) links.add(piece.origin);
    if (text.length > 2 * MAX_TEXT_LENGTH) break; // leaves room for the spaces that go below
  }
  return {
    text: text.replace(/\s+/g, " ").trim().slice(0, MAX_TEXT_LENGTH),
    links: [...links].slice(0, MAX_LINKED_SITES),
  };
}

/**
 * The share of one text's distinct words that another text has too.
 * @param {string} text
 * @param {string} other
 */
function shareOfWords(text, other) {
  const words = wordsIn(text);
  return words.size && words.intersection(wordsIn(other)).size / words.size;
}

/**
 * Short words in Latin letters are left out, since any two texts share them.
 * @param {string} text
 */
function wordsIn(text) {
  const words = [...WORDS.segment(text.toLowerCase())].filter(({ isWordLike }) => isWordLike);
  return new Set(words.map(({ segment }) => segment).filter((word) => !/^[a-z]{1,3}$/.test(word)));
}

function mainPart() {
  const articles = document.querySelectorAll("article");
  const part = articles.length === 1 ? articles[0] : document.querySelector("main, [role=main]");
  return part?.checkVisibility() && !part.closest(`${TYPED_IN}, aside`) ? part : document.body;
}

/**
 * The visible prose under an element and the links in it, in reading order.
 * @param {Element} element
 * @returns {Generator<string | HTMLAnchorElement>}
 */
function* piecesOf(element) {
  if (!(element instanceof HTMLElement) || element.isContentEditable) return;
  if (element.matches(`${TYPED_IN}, ${FURNITURE}`)) return;
  const { display, visibility } = getComputedStyle(element);
  if (display === "none" || visibility === "hidden") return;

  const gap = display === "inline" && element.localName !== "br" ? "" : " ";
  yield element instanceof HTMLAnchorElement ? element : gap;
  for (const child of element.childNodes) {
    if (child instanceof Text) yield child.data.replace(/\s+/g, " ");
    else if (child instanceof Element) yield* piecesOf(child);
  }
  yield gap;
}
