import { byId } from "../shared/dom.js";

/**
 * A row of buttons of which at most one is pressed.
 * @param {string} id
 * @param {string} pressed the value of that one
 * @param {(value: string) => unknown} choose
 */
export function showChoice(id, pressed, choose) {
  for (const button of byId(id).querySelectorAll("button")) {
    button.setAttribute("aria-pressed", String(button.value === pressed));
    button.onclick = () => choose(button.value);
  }
}
