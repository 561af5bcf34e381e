// What the extension's pages share.

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}.`);
  return element;
}

/** @param {string} id */
export const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * Build an element. Children that are strings stay text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 */
export function el(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * Show an element with this text, or hide it when there is none.
 * @param {string} id
 * @param {string} text
 */
export const say = (id, text) => Object.assign(byId(id), { textContent: text, hidden: !text });

/**
 * @param {string} id
 * @param {() => unknown} handle
 */
export function onSubmit(id, handle) {
  byId(id).onsubmit = (event) => {
    event.preventDefault();
    handle();
  };
}

// Show any unhandled failure, so that no handler needs to catch a failed call.
addEventListener("unhandledrejection", ({ reason }) => say("problem", reason.message));
addEventListener("error", ({ message }) => say("problem", message));
addEventListener("click", () => say("problem", ""), { capture: true });
