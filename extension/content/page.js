// Reads what a page is about. Nothing that the user typed or could type is part of that.

const MAX_TITLE_LENGTH = 300;
const MAX_TEXT_LENGTH = 20_000;
const MAX_LINKED_SITES = 50;

// A "show password" button turns the field into plain text, but leaves its autocomplete.
const PASSWORD_FIELD = "input[type=password], input[autocomplete*=password i]";
const TYPED_IN = "form, input, textarea, select, output, [role=textbox], [role=searchbox]";
const FURNITURE =
  "nav, aside, footer, dialog, button, noscript, iframe, [aria-hidden=true], " +
  "[role=navigation], [role=banner], [role=contentinfo], [role=dialog]";

/** @returns {Page} */
function readPage() {
  const heading = { url: location.href, title: document.title.slice(0, MAX_TITLE_LENGTH) };
  if (!document.body || hasPasswordField(document) || readResults()) return heading;

  let text = `${description()} `;
  const links = new Set();
  for (const piece of piecesOf(mainPart())) {
    if (typeof piece === "string") text += piece;
    else if (/^https?:/.test(piece.origin) && piece.host !== location.host) links.add(piece.origin);
    if (text.length > 2 * MAX_TEXT_LENGTH) break; // leaves room for the spaces that go below
  }
  return {
    ...heading,
    text: text.replace(/\s+/g, " ").trim().slice(0, MAX_TEXT_LENGTH),
    links: [...links].slice(0, MAX_LINKED_SITES),
  };
}

/**
 * Looks inside web components and the page's own frames too.
 * @param {Document | ShadowRoot} root
 * @returns {boolean}
 */
function hasPasswordField(root) {
  if (root.querySelector(PASSWORD_FIELD)) return true;
  return [...root.querySelectorAll("*")].some((element) => {
    const inner = element.shadowRoot ?? /** @type {HTMLIFrameElement} */ (element).contentDocument;
    return inner && hasPasswordField(inner);
  });
}

function description() {
  const meta = document.querySelector("meta[name=description i], meta[property='og:description']");
  return meta?.getAttribute("content") ?? "";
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
