// What every page's script shares: the API, building elements, and talking to the user.

// localStorage is per port, where a cookie would also be sent to any other local server.
export const session = {
  get token() {
    return localStorage.getItem("token");
  },
  set token(value) {
    localStorage.setItem("token", value);
  },
};

/** A raw request with the token, for uploads and downloads. Throws the server's own message. */
export async function request(path, options = {}) {
  const headers = { Authorization: `Bearer ${session.token}`, ...options.headers };
  const reply = await fetch(path, { ...options, headers }).catch(() => {
    throw new Error("Hearth is not running.");
  });
  if (reply.ok) return reply;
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

/** Handle a form's submission with its fields. */
export function onSubmit(form, handle) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    return handle(Object.fromEntries(new FormData(form, event.submitter)), form);
  });
}

let toastTimer;

export function toast(message, undo) {
  const box = $("#toast");
  const clear = () => box.replaceChildren();
  const button = undo && el("button", { type: "button", onclick: () => (clear(), undo()) }, "Undo");
  box.replaceChildren(...[message, button].filter(Boolean));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(clear, undo ? 12000 : 6000);
}

/** Ask before something that cannot be undone. Resolves to whether the user agreed. */
export function confirmed(question, detail, verb) {
  const buttons = el(
    "form",
    { method: "dialog", class: "buttons" },
    el("button", { autofocus: true }, "Cancel"),
    el("button", { value: "yes", class: "primary" }, verb),
  );
  const parts = [el("h2", {}, question), el("p", {}, detail), buttons];
  const dialog = document.body.appendChild(el("dialog", { "aria-label": question }, parts));
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    }),
  );
}

export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

export const plural = (count, noun, nouns = `${noun}s`) =>
  `${count.toLocaleString("en")} ${count === 1 ? noun : nouns}`;
export const percent = (share) => `${Math.round(share * 100)}%`;
export const day = (time) => new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });
export const topicName = (path) => path.split("/").at(-1);

// So no script needs its own handling of a failed call.
function report(error) {
  if (error?.status === 401) location.assign("/pair");
  else if (error?.message) toast(error.message);
}
addEventListener("unhandledrejection", (event) => report(event.reason));
addEventListener("error", (event) => report(event.error));
