/** Filling the slots of a section. */

import { findAll, setText, showList } from "../rooms/dom.js";

/**
 * A section's elements by `data-slot`. Call it before any list is filled, since rows have slots of their own.
 * @param {HTMLElement} root
 * @returns {Record<string, HTMLElement>}
 */
export function slotsOf(root) {
  return Object.fromEntries(findAll("[data-slot]", root).map((element) => [element.dataset.slot, element]));
}

/**
 * Show an element with this text, or hide it if there is none.
 * @param {HTMLElement} element
 * @param {string | undefined} text
 */
export function say(element, text) {
  element.hidden = !text;
  setText(element, text);
}

/**
 * @param {HTMLElement} element an image or audio
 * @param {string | undefined} address
 */
export function showMedia(element, address) {
  element.hidden = !address;
  if (!address) element.removeAttribute("src");
  else if (element.getAttribute("src") !== address) element.setAttribute("src", address);
}

/**
 * A number in a fixed space. Its stylesheet sizes it by `--digits`.
 * @param {HTMLElement} element
 * @param {number | string} figure
 */
export function showFigure(element, figure) {
  setText(element, figure);
  element.style.setProperty("--digits", String(String(figure).length));
}

/**
 * `showList` for items whose place is their identity.
 * @template T
 * @param {HTMLElement} list
 * @param {string} templateId
 * @param {T[]} items
 * @param {(row: HTMLElement, item: T, place: number) => void} update
 */
export function showRows(list, templateId, items, update) {
  showList(list, templateId, [...items.keys()], Number, (row, place) => update(row, items[place], place));
}
