/** Shrinks the text of each `[data-fit]` until all of it shows. Its stylesheet multiplies sizes by `--fit`. */

import { findAll } from "../rooms/dom.js";

/** @param {HTMLElement} element */
function fit(element) {
  for (let scale = 1; scale > 0.2; scale *= 0.92) {
    element.style.setProperty("--fit", String(scale));
    if (element.scrollHeight <= element.clientHeight + 1) return;
  }
}

/**
 * Returns the function to call when the section's text changes.
 * @param {import("../rooms/room.js").Room} room
 * @param {HTMLElement} section
 */
export function mountFit(room, section) {
  // A higher `data-fit` goes later, since it gets the room that the others leave.
  const elements = findAll("[data-fit]", section).sort(
    (one, other) => Number(one.dataset.fit) - Number(other.dataset.fit),
  );
  const fitAll = () => elements.filter((element) => element.offsetParent).forEach(fit);
  new ResizeObserver(fitAll).observe(section);
  section.addEventListener("load", fitAll, { capture: true });
  document.fonts.addEventListener("loadingdone", fitAll, { signal: room.signal });
  return fitAll;
}
