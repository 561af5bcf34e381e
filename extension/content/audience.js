// Decides whether a page is public. No list can name every bank, mailbox or wiki at work, so a page
// has to show that it is meant for everyone. Hearth learns only the site of any other page.

const NOT_FOR_SEARCH_ENGINES =
  "meta[name=robots i]:is([content*=noindex i], [content=none i]), " +
  "meta[name=googlebot i][content*=noindex i], " +
  "meta[name$=repository_public][content=false]"; // GitHub

// Types from schema.org, which sites give to what they publish for search engines.
const PUBLISHED_TYPE =
  /(Article|Posting|QAPage|FAQPage|MedicalWebPage|Recipe|HowTo|Product|ProductGroup|VideoObject|Movie|TVSeries|Book|Course|Review)$/;
const PUBLICATION_DETAILS = "meta[property='article:published_time'], meta[name=citation_title]";
const PUBLIC_REPOSITORY = "meta[name$=repository_public][content=true]";

// A "show password" button turns the field into plain text, but leaves its autocomplete.
const PASSWORD_FIELD = "input[type=password], input[autocomplete*=password i]";
const SIGNED_IN_MARKUP =
  "meta:is([name$=remote-user], [name$=current-user], [name=user-login]):not([content='']), " +
  "form:is([action*=logout i], [action*=signout i], [action*=sign_out i])";
const CONVERSATION = "[role=log], [data-message-author-role], [data-message-id]";
const MESSAGE_BOX = "textarea:not([readonly]), [contenteditable]:not([contenteditable=false])";
const CONTROL = "a, button, [role=button], [role=menuitem], input[type=submit]";

const SIGN_OUT = anyOf(`(log|sign).?(out|off) abmelden ausloggen (se.)?déconne(xion|cter)
  cerrar.sesión salir esci disconnetti sair terminar.sessão uitloggen afmelden wyloguj(.się)?
  logga.ut выйти выход çıkış(.yap)? oturumu.kapat ログアウト 退出登录 登出 로그아웃`);
const USER_MENU = anyOf(`(open.)?(the.)?(user|profile|account).(navigation.)?menu
  your.profile(.and.settings)? google.account:.+ (signed|logged).in.as.+ angemeldet.als.+`);
const ACCOUNT_LABEL = anyOf(`(available|current|account|your).balance (recent|your).transactions
  your.(test.results|medications|prescriptions|appointments|payslips?) (patient|member).id
  date.of.birth (signed|logged).in.as.+ last.(login|sign-in) inbox reply.all kontostand umsätze
  posteingang solde(.disponible)? boîte.de.réception saldo(.dispon[ií]\\p{L}+)? bandeja.de.entrada
  posta.in.arrivo caixa.de.entrada postvak.in входящие bakiye gelen.kutusu 残高 受信トレイ`);
const CONFIDENTIAL = anyOf(`(strictly.|company.|highly.)?confidential (for.)?internal(.use)?.only
  do.not.(distribute|share) (streng.)?vertraulich nur.für.den.internen.gebrauch confidentiel
  confidencial riservato vertrouwelijk конфиденциально 社外秘`);
const SALUTATION = /^(dear|sehr geehrter?|estimad[oa]|gentile|prezad[oa]|geachte) [^,]{2,40},/i;
const MASKED_NUMBER = /([•●*]{2}|[xX]{4})[ -]?\d{4}\b|\bending in \d{4}\b/;
const IBAN = /\b[A-Z]{2}\d{2}(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3})?\b/g;
const EMAIL_ADDRESS = /[\w.+-]@[\w-]+\.[a-z]{2}/i;

const PRIVATE_SUBDOMAIN = anyOf(`(web)?mail owa (online|e|net)?-?banking secure my mein mijn
  accounts? login sso portal patients? mychart intranet internal corp confluence jira admin
  dashboard console app chat`);
const PRIVATE_SECTION = anyOf(`(my-?)?accounts? konto compte cuenta inbox (web)?mail messages
  dashboard (online-?)?banking statements? invoices? payslips? (my-|your-)?orders? checkout cart
  mychart patient-?portal chats? conversations? wp-admin`);
const RECORD_ID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/i;

const APPLICATION =
  "#root, #app, #__next, #__nuxt, [ng-version], meta[name=application-name], meta[name*=csrf i]";
const MANUAL_GENERATOR =
  "meta[name=generator i]:is([content*=doc i], [content*=sphinx i], [content*=press i], " +
  "[content*=hugo i], [content*=jekyll i], [content*=doxygen i], [content*=makeinfo i])";
const DOCUMENT_STRUCTURE =
  "article, pre, [rel~=next], [rel~=prev], [rel~=up], [rel~=index], [accesskey=n], " +
  "link[type*='rss+xml'], link[type*='atom+xml']";
const CONTENTS_ENTRY = "a[href*='#']:not([href$='#'], [href*='#/'])";
const MIN_CONTENTS_ENTRIES = 3;
const MIN_ESSAY_LENGTH = 2000;
const MAX_LABEL_LENGTH = 60;

/**
 * "private" is a page with some sign of an account, and "unknown" one with no sign either way.
 * @param {string} text the page's main text
 * @returns {Audience}
 */
function audienceOf(text) {
  if (has(NOT_FOR_SEARCH_ENGINES)) return "private";
  // Readers are often signed in to a newspaper or a forum, so publication outweighs the signs below.
  if (isPublished(text)) return "public";
  if (hasPrivateAddress() || isSignedIn() || isConversation() || showsPrivateData(text)) {
    return "private";
  }
  return descriptionOf(text) || isDocument(text) ? "public" : "unknown";
}

/**
 * Only its address can speak for a PDF. Statements and reports are served by a script or through a
 * signed link, whereas papers and manuals are plain files.
 * @returns {Audience}
 */
function audienceOfPdf() {
  const isPersonal = /statement|invoice|payslip|receipt|kontoauszug|rechnung|fa[ck]tu+r|\d{9}/i;
  if (hasPrivateAddress() || isPersonal.test(location.pathname)) return "private";
  return location.search ? "unknown" : "public";
}

/**
 * The page's description, if it is about this text. An app has one description for all its screens.
 * @param {string} text
 */
function descriptionOf(text) {
  const description = contentOf("meta[name=description i], meta[property='og:description']");
  return describes(description, text) ? description : "";
}

/**
 * Whether most words of some metadata are on the page. A single-page app can leave the metadata of
 * an earlier route in place.
 * @param {unknown} metadata
 * @param {string} text
 */
const describes = (metadata, text) =>
  typeof metadata === "string" && shareOfWords(metadata, `${document.title} ${text}`) > 0.5;

/** @param {string} text */
function isPublished(text) {
  const types = all("[itemtype]").map((item) => item.getAttribute("itemtype") ?? "");
  if (has(PUBLIC_REPOSITORY) || types.some((type) => PUBLISHED_TYPE.test(type))) return true;
  const names = all("script[type='application/ld+json']").flatMap(publishedNames);
  if (has(PUBLICATION_DETAILS)) {
    names.push(contentOf("meta[property='og:title'], meta[name=citation_title]"));
  }
  return names.some((name) => describes(name, text));
}

/** @param {Element} script a block of JSON-LD */
function publishedNames(script) {
  /** @type {unknown[]} */
  const names = [];
  try {
    JSON.parse(script.textContent, (_key, item) => {
      if (PUBLISHED_TYPE.test(item?.["@type"])) {
        names.push(item.headline, item.name, item.mainEntity?.name);
      }
      return item;
    });
  } catch {
    // Malformed JSON-LD is common, and says nothing.
  }
  return names;
}

function hasPrivateAddress() {
  const subdomains = location.hostname.split(".").slice(0, -2);
  const route = location.pathname + (location.hash.match(/^#!?(\/.*)/)?.[1] ?? "");
  const sections = route.split("/").filter(Boolean).slice(0, 2);
  return (
    subdomains.some((name) => PRIVATE_SUBDOMAIN.test(name)) ||
    sections.some((name) => PRIVATE_SECTION.test(name)) ||
    RECORD_ID.test(route)
  );
}

function isSignedIn() {
  if (has(SIGNED_IN_MARKUP) || hasPasswordField(document)) return true;
  return all(CONTROL).some((control) => {
    // A manual's links to its section on logging out are not controls.
    if (control.matches(`${CONTENTS_ENTRY}, :has(code), code *`)) return false;
    const attributes = ["aria-label", "title", "value"].map((name) => control.getAttribute(name));
    return [control.textContent, ...attributes].some(
      (label) => label && [SIGN_OUT, USER_MENU].some((words) => words.test(label.trim())),
    );
  });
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

/** A chat keeps its message box in view, whereas a comment form scrolls away with its article. */
function isConversation() {
  if (all(CONVERSATION).some((part) => mainPart().contains(part) && part.textContent.trim())) {
    return true;
  }
  const scrolls = document.documentElement.scrollHeight > innerHeight + 1;
  return all(MESSAGE_BOX).some((box) => box.checkVisibility() && (!scrolls || isPinned(box)));
}

/**
 * @param {Element | null} element
 * @returns {boolean}
 */
const isPinned = (element) =>
  element !== null &&
  (/fixed|sticky/.test(getComputedStyle(element).position) || isPinned(element.parentElement));

/** @param {string} text */
function showsPrivateData(text) {
  if (EMAIL_ADDRESS.test(document.title) || MASKED_NUMBER.test(text)) return true;
  if (text.match(IBAN)?.some(isValidIban)) return true;
  return [...phrasesOf(document.body), document.title].some((phrase) => {
    if (SALUTATION.test(phrase)) return true;
    const labels = phrase.slice(0, MAX_LABEL_LENGTH).split(/[:|(–—]|\s-\s|\s(?=[$€£\d])/);
    return labels.some((label) =>
      [ACCOUNT_LABEL, CONFIDENTIAL].some((words) => words.test(label.trim())),
    );
  });
}

/**
 * The page's runs of text, apart from code samples and from links, which may lead to an account.
 * @param {Element} root
 */
function* phrasesOf(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const { nodeValue, parentElement } = walker.currentNode;
    const phrase = nodeValue?.trim();
    if (phrase && !parentElement?.closest("a, pre, code, script, style")) yield phrase;
  }
}

/**
 * The check digits of ISO 13616.
 * @param {string} iban
 */
function isValidIban(iban) {
  const signs = [...(iban.slice(4) + iban.slice(0, 4)).replaceAll(" ", "")];
  return BigInt(signs.map((sign) => parseInt(sign, 36)).join("")) % 97n === 1n;
}

/**
 * Manuals and essays often have no description, but they are built as documents and not as apps.
 * @param {string} text
 */
function isDocument(text) {
  if (has(MANUAL_GENERATOR)) return true;
  if (has(APPLICATION)) return false;
  return (
    has(DOCUMENT_STRUCTURE) ||
    all(CONTENTS_ENTRY).length >= MIN_CONTENTS_ENTRIES ||
    (text.length >= MIN_ESSAY_LENGTH && !has("form[method=post i]"))
  );
}

/**
 * A pattern that matches any one of these patterns as a whole.
 * @param {string} patterns separated by white space, so a dot stands for a space
 */
function anyOf(patterns) {
  return new RegExp(`^(${patterns.split(/\s+/).join("|")})$`, "iu");
}

/** @param {string} selector */
const all = (selector) => [...document.querySelectorAll(selector)];

/** @param {string} selector */
const has = (selector) => document.querySelector(selector) !== null;

/** @param {string} selector */
const contentOf = (selector) => document.querySelector(selector)?.getAttribute("content") ?? "";
