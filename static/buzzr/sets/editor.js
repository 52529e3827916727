// The host's editor: which edits are saved, and waiting for them before the page is left.

import { changed, flush, isSaved, sendMedia } from "./autosave.js";
import { addOption, makeTrueFalse, OPTIONS } from "./options.js";

/** @param {Element} field */
const slotOf = (field) => /** @type {HTMLElement} */ (field.closest("[data-media]"));

document.addEventListener("input", async ({ target }) => {
  const field = /** @type {HTMLInputElement} */ (target);
  if (field.files?.length) {
    sendMedia(slotOf(field), field.files[0]);
    field.value = "";
  } else if (field.form?.matches("[data-autosave]")) {
    changed(field.form, field.closest(".options") ? OPTIONS : [field.name]);
    // Another mode needs other fields.
    if ("reload" in field.dataset && (await flush())) location.reload();
  }
});

const mayLeave = async () => (await flush()) || confirm("Some changes are not saved. Leave them behind?");
let isLeaving = false;

/** Holds a click or a submit back until everything is saved. @param {Event} event @param {() => void} again */
async function afterSaving(event, again) {
  if (isSaved() || isLeaving || event.defaultPrevented) return;
  event.preventDefault();
  if (!(await mayLeave())) return;
  isLeaving = true;
  again();
  isLeaving = false;
}

document.addEventListener("click", (event) => {
  const target = /** @type {Element} */ (event.target);
  const options = target.closest("fieldset");
  const link = target.closest("a");
  if (options && target.matches("[data-add-option]")) addOption(options);
  if (options && target.matches("[data-true-false]")) makeTrueFalse(options);
  if (target.matches("[data-remove-media]")) sendMedia(slotOf(target));
  if (link) afterSaving(event, () => link.click());
});

document.addEventListener(
  "submit",
  (event) => {
    const form = /** @type {HTMLFormElement} */ (event.target);
    if (form.matches("[data-autosave]")) {
      event.preventDefault();
      flush();
    } else afterSaving(event, () => form.requestSubmit(event.submitter));
  },
  { capture: true },
);

const opened = document.querySelector(".question[open]");
opened?.scrollIntoView();
const prompt = /** @type {HTMLTextAreaElement | undefined} */ (opened?.querySelector("[name=prompt]"));
// Focusing a question that is already written would only raise a phone's keyboard.
(prompt?.value ? opened?.querySelector("summary") : prompt)?.focus({ preventScroll: true });
