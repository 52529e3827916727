/** The wording that the TV, the phone and the desk have in common. */

import { isolated } from "../rooms/dom.js";

/** @typedef {import("./views.js").View} View */

const BRIEF_CHARACTERS = 36;

/** @param {number} points */
export const signed = (points) => points.toLocaleString("en", { signDisplay: "exceptZero" });
/** @param {number} ms */
export const gap = (ms) => `+${(ms / 1000).toFixed(ms < 10 ? 3 : 2)} s`;
/** @param {number} place */
export const letter = (place) => String.fromCharCode(65 + place);
/** @param {import("./views.js").ScreenView} view */
export const whoPicks = ({ board }) =>
  board?.picker ? `${isolated(board.picker)} to pick` : "Pick a square";
/** @param {View} view */
export const isBuzzed = ({ round }) => round.mode === "buzzer" || round.mode === "board";
/** @param {View} view */
export const roundName = ({ round }) => round.name || `Round ${round.number}`;

export const MARKS = { correct: "✓", wrong: "✗", close: "?" };
export const HOW_TO_PLAY = {
  buzzer: "First to buzz gets to answer.",
  choice: "Everybody answers. Pick on your phone.",
  typed: "Everybody answers. Type it on your phone.",
  number: "Everybody guesses. The nearest number wins.",
  board: "Pick a square, then race to buzz.",
  wager: "Stake your points, then see the question.",
};

/** @param {string} name */
function brief(name) {
  const characters = [...name];
  return isolated(
    characters.length > BRIEF_CHARACTERS ? `${characters.slice(0, BRIEF_CHARACTERS).join("")}…` : name,
  );
}

/**
 * An English line, so its element must not have dir="auto", which looks inside the isolates.
 * @param {View} view
 */
export function whereWeAre(view) {
  const { question, round } = view;
  if (!question)
    return brief(["warmup", "final", "over"].includes(view.phase) ? view.title : roundName(view));
  if (round.tiebreak) return brief(round.name);
  const count = round.questions ? `${question.number} of ${round.questions}` : `Question ${question.number}`;
  return `${brief(roundName(view))} · ${question.category ? brief(question.category) : count}`;
}
