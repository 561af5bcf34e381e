import { $, onSubmit, withCode } from "../../lib.js";

/** Like `onSubmit`, but a refusal stays beside the form that it is about. */
export function onSave(form, save) {
  onSubmit(form, async (fields) => {
    $(".error", form).textContent = "";
    try {
      await save(fields);
    } catch (error) {
      if (error.status !== 400) throw error;
      $(".error", form).append(...withCode(error.message));
    }
  });
}
