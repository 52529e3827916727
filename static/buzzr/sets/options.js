// The options of a multiple-choice question in the editor.

import { changed } from "./autosave.js";

/** Ticks name options by their index, so the two are always sent together. */
export const OPTIONS = ["options", "answers"];

/** @param {HTMLFieldSetElement} options */
export function addOption(options) {
  const rows = options.querySelectorAll(".option");
  if (rows.length >= Number(options.dataset.most)) return;
  const row = /** @type {HTMLElement} */ (rows[0].cloneNode(true));
  const [tick, text] = /** @type {HTMLInputElement[]} */ ([...row.children]);
  Object.assign(tick, {
    value: rows.length,
    checked: false,
    ariaLabel: `Option ${rows.length + 1} is right`,
  });
  Object.assign(text, { value: "", ariaLabel: `Option ${rows.length + 1}` });
  rows[rows.length - 1].after(row);
  text.focus();
}

/** @param {HTMLFieldSetElement} options */
export function makeTrueFalse(options) {
  const texts = [...options.querySelectorAll("textarea")];
  for (const [at, text] of texts.entries()) text.value = ["True", "False"][at] ?? "";
  for (const text of texts.slice(2)) text.parentElement?.remove();
  options.querySelector("input")?.focus();
  changed(/** @type {HTMLFormElement} */ (options.form), OPTIONS);
}
