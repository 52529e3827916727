/** A question on the TV, from its reading to its reveal. */

import { fill, isolated, setText } from "../rooms/dom.js";
import { isMuted } from "../rooms/sound.js";
import { say, showFigure, showMedia, showRows } from "./slots.js";
import { gap, isBuzzed, letter, MARKS } from "./words.js";

/** @typedef {import("./views.js").ScreenView} ScreenView */
/** @typedef {import("./views.js").Question} Question */

export const MANY_OPTIONS = 6;

/**
 * @param {ScreenView} view
 * @param {Question} question
 * @param {boolean} live
 */
function statusOf(view, question, live) {
  const { phase, floor } = view;
  const count = `${question.answered} of ${question.expected}`;
  if (question.void) return "This question does not count";
  if (floor) return floor.player && floor.player !== floor.name ? `${isolated(floor.player)} buzzed` : "";
  if (isBuzzed(view)) {
    if (phase === "closed") return "No more buzzes";
    if (phase === "revealed") return question.right ? "" : "Nobody got it";
    return live ? "Buzz now!" : "Get ready…";
  }
  if (phase === "reading") return "Get ready…";
  if (phase === "open") return `${question.several ? "Pick all that apply · " : ""}${count} answered`;
  if (phase === "closed") return `Answers are closed · ${count} in`;
  if (question.nearest) return "";
  const asked = question.shown?.find(({ verdict }) => verdict === "close");
  if (asked) return `Does “${isolated(asked.text)}” count?`;
  const checking = question.close_calls ? ` · ${question.close_calls} close, for the host to judge` : "";
  return `${question.right} of ${question.answered} right${checking}`;
}

/**
 * @param {Question} question
 * @returns {{name: string, detail: string}[]}
 */
function chipsOf({ options, runners_up, nearest, shown, winners = [], wrong = [] }) {
  if (options) return [];
  if (runners_up) return runners_up.map(({ name, gap_ms }) => ({ name, detail: gap(gap_ms) }));
  if (nearest) {
    return nearest.map(({ name, text, verdict }) => ({
      name,
      detail: verdict === "correct" ? `${text} ✓` : text,
    }));
  }
  if (shown?.length) {
    return shown.map(({ text, count, verdict }) => ({
      name: `“${text}”`,
      detail: `×${count} ${MARKS[verdict]}`,
    }));
  }
  return [...winners.map((name) => ({ name, detail: "✓" })), ...wrong.map((name) => ({ name, detail: "✗" }))];
}

/**
 * @param {import("../rooms/room.js").Room} room
 * @param {Record<string, HTMLElement>} slots
 */
export function mountQuestion(room, slots) {
  const audio = /** @type {HTMLAudioElement} */ (slots.audio);
  let sounding = "";

  room.signal.addEventListener("abort", () => audio.pause());
  addEventListener("mutechange", () => room.refresh(), { signal: room.signal });

  /**
   * Only a change starts or stops the clip, so the host may replay it with its own controls.
   * @param {ScreenView} view
   * @param {Question} question
   */
  function playAudio({ phase, paused }, question) {
    showMedia(audio, question.audio);
    audio.muted = isMuted();
    const isOn = !paused && (phase === "reading" || phase === "open");
    const wanted = `${question.play} ${question.audio} ${isOn}`;
    if (wanted === sounding) return;
    sounding = wanted;
    // A browser that has not been clicked on refuses, and then the controls are the way to start it.
    if (isOn && question.audio) audio.play().catch(() => {});
    else audio.pause();
  }

  /** @param {Question} question */
  function showOptions({ options = [], answers, tally }) {
    slots.options.hidden = options.length === 0;
    slots.options.classList.toggle("many", options.length > MANY_OPTIONS);
    showRows(slots.options, "buzzr-option", options, (row, text, place) => {
      const isRight = Boolean(answers?.includes(text));
      fill(row, { letter: letter(place), text, mark: tally ? `${isRight ? "✓ " : ""}${tally[place]}` : "" });
      row.classList.toggle("right", isRight);
      row.classList.toggle("ruled-out", Boolean(answers) && !isRight);
    });
  }

  return (/** @type {ScreenView} */ view) => {
    const { question } = view;
    if (!question) return "";
    const live = isBuzzed(view) && room.now() >= (question.opens_at_ms ?? Infinity);
    const unwritten = question.image ? "" : question.audio ? "♪ Listen…" : `Question ${question.number}`;
    const status = statusOf(view, question, live);
    const answer = question.answers?.join(", ");
    setText(slots.prompt, question.prompt || unwritten);
    showMedia(slots.image, question.image);
    slots.scene.classList.toggle("side-by-side", Boolean(question.image && question.options));
    slots.worth.hidden = view.round.tiebreak || view.round.mode === "wager";
    showFigure(slots.points, question.points);
    showOptions(question);
    say(slots.floor, view.floor?.name);
    say(slots.answer, question.options ? "" : answer);
    say(slots.explanation, question.explanation);
    say(slots.status, status);
    slots.status.classList.toggle("live", live);
    showRows(slots.chips, "buzzr-chip", chipsOf(question), fill);
    playAudio(view, question);

    if (view.floor) return `${view.floor.name} buzzed first.`;
    if (view.phase === "reading") return slots.prompt.textContent ?? "";
    if (view.phase === "open" && !isBuzzed(view)) return `Answer now. ${question.options?.join(", ") ?? ""}`;
    return answer ? `The answer: ${answer}. ${status}` : status;
  };
}
