/** Small helpers for filling templates. Text only ever goes in through `textContent`. */

/**
 * @template {Element} [T=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} [root]
 * @returns {T}
 */
export function find(selector, root = document) {
  const element = root.querySelector(selector);
  if (!element) throw new Error(`The page has no ${selector}`);
  return /** @type {T} */ (element);
}

/**
 * @template {Element} [T=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} [root]
 * @returns {T[]}
 */
export function findAll(selector, root = document) {
  return /** @type {T[]} */ ([...root.querySelectorAll(selector)]);
}

/**
 * Writing the same text again would make a screen reader repeat it.
 * @param {Element} element
 * @param {unknown} value
 */
export function setText(element, value) {
  const text = String(value ?? "");
  if (element.textContent !== text) element.textContent = text;
}

/** What `<bdi>` does, for plain text: a right-to-left name reads its own way and reorders nothing else. @param {string} name */
export const isolated = (name) => `\u2068${name}\u2069`;

/**
 * Put each value in the elements whose `data-slot` names it.
 * @param {HTMLElement} root
 * @param {Record<string, unknown>} values
 */
export function fill(root, values) {
  for (const element of [root, ...findAll("[data-slot]", root)]) {
    const slot = element.dataset.slot;
    if (slot && slot in values) setText(element, values[slot]);
  }
  return root;
}

/**
 * A filled copy of the one element in a `<template>`.
 * @param {string} templateId
 * @param {Record<string, unknown>} [values]
 */
export function stamp(templateId, values = {}) {
  /** @type {HTMLTemplateElement} */
  const template = find(`#${templateId}`);
  return fill(
    /** @type {HTMLElement} */ (document.importNode(template.content, true).firstElementChild),
    values,
  );
}

/**
 * Make a list show these items. Rows that stay keep their element, so focus and animations survive.
 * @template T
 * @param {HTMLElement} list
 * @param {string} templateId
 * @param {T[]} items
 * @param {(item: T) => string | number} keyOf
 * @param {(row: HTMLElement, item: T) => void} update
 */
export function showList(list, templateId, items, keyOf, update) {
  const wanted = new Set(items.map((item) => String(keyOf(item))));
  const rows = new Map(findAll(":scope > *", list).map((row) => [row.dataset.key ?? "", row]));
  for (const [key, row] of rows) if (!wanted.has(key)) row.remove();
  let next = list.firstElementChild;
  for (const item of items) {
    const key = String(keyOf(item));
    const row = rows.get(key) ?? stamp(templateId);
    row.dataset.key = key;
    update(row, item);
    if (row === next) next = row.nextElementSibling;
    else list.insertBefore(row, next);
  }
}

/**
 * Whether a key press belongs to a field or dialog rather than to the game.
 * @param {KeyboardEvent} event
 */
export function isTyping(event) {
  const inField = event.target instanceof Element && event.target.closest("input, textarea, select, dialog");
  return Boolean(inField) || event.ctrlKey || event.metaKey || event.altKey;
}

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
