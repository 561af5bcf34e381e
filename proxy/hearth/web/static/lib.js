// What every page's script shares: the API, building elements, and talking to the user.

export const IS_REMOTE = location.protocol === "https:";
const UNREACHABLE = IS_REMOTE ? "Hearth cannot be reached." : "Hearth is not running.";

// localStorage is per port, where a cookie would also be sent to any other local server.
export const session = {
  get token() {
    return localStorage.getItem("token");
  },
  set token(value) {
    localStorage.setItem("token", value);
  },
  /** The role only decides which controls are shown. It is the server that enforces it. */
  get role() {
    return localStorage.getItem("role") ?? "everything";
  },
  set role(value) {
    localStorage.setItem("role", (document.documentElement.dataset.role = value));
  },
  /** Whether this browser may be shown suggestions, and report what the user does. */
  get learns() {
    return Boolean(this.token) && this.role !== "search";
  },
};

// A results page comes with the role. Other pages are the same for everyone, and use the last known.
if (session.token) session.role = document.documentElement.dataset.role ?? session.role;

/** A raw request with the token, for uploads and downloads. Throws the server's own message. */
export async function request(path, options = {}) {
  const headers = { Authorization: `Bearer ${session.token}`, ...options.headers };
  const reply = await fetch(path, { ...options, headers }).catch(() => {
    throw new Error(UNREACHABLE);
  });
  if (reply.ok) return reply;
  if ([502, 504].includes(reply.status)) throw new Error(UNREACHABLE); // the front's own answer
  throw Object.assign(new Error((await reply.json()).error), { status: reply.status });
}

/** Call the JSON API. The fields of a GET go in the query string. */
export async function api(method, path, fields) {
  const reply = await (method === "GET"
    ? request(fields ? `${path}?${new URLSearchParams(fields)}` : path)
    : request(path, {
        method,
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify(fields ?? {}),
        keepalive: path === "/api/clicks" || path === "/api/searches", // sent as the page is left
      }));
  return reply.json();
}

/** Renew the search cookie, and learn this device's name and role. */
export async function renewSession() {
  const device = await api("POST", "/api/session");
  session.role = device.role;
  // Without a preload, the worker could not leave Hearth's checks on a navigation intact.
  if (IS_REMOTE && window.NavigationPreloadManager) {
    navigator.serviceWorker.register("/worker.js").catch(() => null); // private windows refuse
  }
  return device;
}

/** Send a file or text as it is, for an answer in JSON. */
export const upload = async (method, path, body) => (await request(path, { method, body })).json();

export const $ = (selector, root = document) => root.querySelector(selector);
export const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];

/** Build an element. Children that are strings stay text; `onclick` and the like add listeners. */
export function el(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value === true) node.setAttribute(name, "");
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child !== false && child != null));
  return node;
}

/** A small button in a list, named for screen readers with what it acts on. */
export function action(verb, subject, onclick) {
  const name = { "aria-label": `${verb}: ${subject}` };
  return el("button", { type: "button", class: "quiet", ...name, onclick }, verb);
}

export function stars(rating) {
  const picture = { class: "stars", role: "img", "aria-label": `Rated ${rating} of 5` };
  return el("span", picture, "★".repeat(rating).padEnd(5, "☆"));
}

export const empty = (...message) => el("p", { class: "empty" }, ...message);

/** The server's messages put commands and settings in backticks. */
export const withCode = (message) =>
  message.split("`").map((part, index) => (index % 2 ? el("code", {}, part) : part));

export async function showPairingCode(box) {
  const { code, minutes } = await api("POST", "/api/pairings");
  const terms = el("span", { class: "muted small" }, `It works once, within ${minutes} minutes.`);
  box.replaceChildren(el("code", { class: "pairing-code" }, code), " ", terms);
}

/** Watch the switch for sealed subjects. Returns a function that says whether it is on. */
export function sealedSwitch(onChange) {
  const box = $("#sealed");
  box.addEventListener("change", onChange);
  // A page that the Back button brings back must not still show what is sealed.
  addEventListener("pagehide", () => box.checked && box.click());
  return () => box.checked;
}

/** Handle a form's submission with its fields. */
export function onSubmit(form, handle) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    return handle(Object.fromEntries(new FormData(form, event.submitter)), form);
  });
}

export function onFileChosen(button, accept, handle) {
  const onchange = (event) => handle(event.target.files[0]);
  button.addEventListener("click", () => el("input", { type: "file", accept, onchange }).click());
}

/** The button says what it waits for, and cannot be pressed again meanwhile. */
export async function whileBusy(button, words, work) {
  const label = button.textContent;
  Object.assign(button, { textContent: words, disabled: true });
  try {
    return await work;
  } finally {
    Object.assign(button, { textContent: label, disabled: false });
    if (document.activeElement === document.body) button.focus();
  }
}

let toastTimer;

export function toast(message, undo) {
  const box = $("#toast");
  const clear = () => box.replaceChildren();
  const button = undo && el("button", { type: "button", onclick: () => (clear(), undo()) }, "Undo");
  box.replaceChildren(el("span", {}, withCode(message)), button || "");
  clearTimeout(toastTimer);
  toastTimer = setTimeout(clear, undo ? 12000 : 6000);
}

/** Open a dialog. Resolves to the value that closed it, which is "" when the user backs out. */
export function answerTo(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue)));
}

/** Ask before something that cannot be undone. Resolves to whether the user agreed. */
export async function confirmed(question, detail, verb) {
  const buttons = el(
    "form",
    { method: "dialog", class: "buttons" },
    el("button", { autofocus: true }, "Cancel"),
    el("button", { value: "yes", class: "primary" }, verb),
  );
  const parts = [el("h2", {}, question), el("p", {}, detail), buttons];
  const dialog = document.body.appendChild(el("dialog", { "aria-label": question }, parts));
  const answer = await answerTo(dialog);
  dialog.remove();
  return answer === "yes";
}

export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

export const plural = (count, noun, nouns = `${noun}s`) =>
  `${count.toLocaleString("en")} ${count === 1 ? noun : nouns}`;
export const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`);
export const topicName = (path) => path.split("/").at(-1);
export const parentOf = (path) => path.split("/").slice(0, -1).join("/");

// As in "2 Jan 2027", which is how the server writes dates on the results page.
export const day = (time, parts = { dateStyle: "medium" }) =>
  new Date(time).toLocaleString("en-GB", parts);

// Show any unhandled failure, so that no script needs to catch a failed call.
function report(error) {
  if (error?.status === 401) location.assign("/pair");
  else if (error?.status === 403 && $(".app")) renewSession(); // the page then says why it is empty
  else if (error?.message) toast(error.message);
}
addEventListener("unhandledrejection", (event) => report(event.reason));
addEventListener("error", (event) => report(event.error));
