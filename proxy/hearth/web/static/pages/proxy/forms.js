import { $, el, onSubmit } from "../../lib.js";

/** Like `onSubmit`, but a refusal stays beside the form that it is about. */
export function onSave(form, save) {
  onSubmit(form, async (fields) => {
    $(".error", form).textContent = "";
    try {
      await save(fields);
    } catch (error) {
      if (error.status !== 400) throw error;
      $(".error", form).textContent = error.message.replaceAll("`", "");
    }
  });
}

/** A small button in a list, named for screen readers with what it acts on. */
export const action = (verb, subject, onclick) =>
  el(
    "button",
    { type: "button", class: "quiet", "aria-label": `${verb}: ${subject}`, onclick },
    verb,
  );
