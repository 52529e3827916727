/** What a phone says when there is nothing to press. */

import { isolated } from "../rooms/dom.js";

import { ordinal } from "../rooms/podium.js";
import { gap, HOW_TO_PLAY, isBuzzed, roundName, signed } from "./words.js";

/** @typedef {import("./views.js").View} View */
/** @typedef {import("./views.js").Own} Own */
/** @typedef {{headline: string, detail?: string, mood?: "good" | "bad" | "floor"}} News */

/**
 * @param {View} view
 * @param {Own} own
 * @returns {News}
 */
export function newsOf(view, own) {
  if (view.paused) return { headline: "Paused", detail: "The host will carry on in a moment." };
  switch (view.phase) {
    case "intro":
      return { headline: isolated(roundName(view)), detail: HOW_TO_PLAY[view.round.mode] };
    case "board":
      return { headline: "Eyes on the board" };
    case "wager":
      return { headline: "✓ Wager in", detail: `${own.wager} points at stake` };
    case "standings":
    case "final":
      return { headline: `You're ${ordinal(own.rank)}`, detail: `${own.score.toLocaleString()} points` };
    case "revealed":
      return outcome(view, own);
  }
  return isBuzzed(view) ? race(view, own) : waiting(view, own);
}

/**
 * @param {View} view
 * @param {Own} own
 * @returns {News}
 */
function race({ floor }, own) {
  if (own.has_floor) {
    const headline = floor?.player === own.name ? "You're first!" : "Your team is first!";
    return { headline, detail: "Say the answer out loud.", mood: "floor" };
  }
  if (own.verdict === "wrong")
    return { headline: "✗ Wrong", detail: "You're out until the next question.", mood: "bad" };
  if (!floor) return { headline: "No more buzzes" };
  const detail = own.behind_ms === undefined ? "" : `You were ${gap(own.behind_ms)} behind.`;
  return { headline: `${isolated(floor.name)} buzzed first`, detail };
}

/**
 * @param {View} view
 * @param {Own} own
 * @returns {News}
 */
function waiting({ phase, round }, own) {
  if (own.given) {
    return {
      headline: "✓ Answer in",
      detail: isolated(own.given) + (own.given_by ? `\nfrom ${isolated(own.given_by)}` : ""),
    };
  }
  if (own.waiting && round.tiebreak)
    return { headline: "Tiebreak", detail: "This one is between the leaders." };
  if (own.waiting) return { headline: "Get ready…", detail: "You're in from the next question." };
  return { headline: phase === "reading" ? "Get ready…" : "Time's up" };
}

/**
 * @param {View} view
 * @param {Own} own
 * @returns {News}
 */
function outcome({ question, round }, own) {
  const answer = question?.answers?.length ? `The answer: ${isolated(question.answers.join(", "))}` : "";
  const detail = [own.points ? `${signed(own.points)} points` : "", answer].filter(Boolean).join("\n");
  if (question?.void) return { headline: "Doesn't count", detail };
  if (own.verdict === "correct")
    return { headline: round.mode === "number" ? "✓ Nearest!" : "✓ Correct!", detail, mood: "good" };
  if (own.verdict === "wrong")
    return { headline: round.mode === "number" ? "✗ Not nearest" : "✗ Wrong", detail, mood: "bad" };
  if (own.verdict === "close") return { headline: "Close!", detail: `The host will decide.\n${answer}` };
  return { headline: "Next time", detail };
}
