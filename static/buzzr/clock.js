/** The time left on a question. */

import { find, setText } from "../rooms/dom.js";
import { showFigure } from "./slots.js";

/** @typedef {import("./views.js").View} View */

export const HURRY_SECONDS = 5;

/**
 * Keeps a dial running, and returns a function that draws it at once.
 * @param {import("../rooms/room.js").Room} room
 * @param {HTMLElement} dial
 * @param {(seconds: number) => void} [ticked] called as each second of a running clock begins
 */
export function mountClock(room, dial, ticked) {
  const figure = find("b", dial);
  const warning = find("#time-warning");
  function draw() {
    /** @type {View | undefined} */
    const view = room.state?.view;
    const question = view?.question;
    dial.hidden = !question?.limit_ms || !["reading", "open", "judging"].includes(view?.phase ?? "");
    if (!question || dial.hidden) return;
    const running = question.ends_at_ms !== null;
    const leftMs = Math.max(0, Math.min(question.left_ms, (question.ends_at_ms ?? Infinity) - room.now()));
    const seconds = Math.ceil(leftMs / 1000);
    if (running && figure.textContent !== String(seconds)) ticked?.(seconds);
    showFigure(figure, seconds);
    dial.style.setProperty("--left", String(leftMs / question.limit_ms));
    const hurry = running && seconds <= HURRY_SECONDS;
    dial.classList.toggle("hurry", hurry);
    setText(warning, hurry ? `${HURRY_SECONDS} seconds left` : "");
  }
  room.every(100, draw);
  return draw;
}
