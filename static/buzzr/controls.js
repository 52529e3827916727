/** The host's buttons and keys, on whichever device holds the host's token. */

import { findAll, isTyping, setText } from "../rooms/dom.js";
import { slotsOf } from "./slots.js";

/** @typedef {import("./views.js").ScreenView} ScreenView */
/** @typedef {[type: string, fields: Record<string, unknown>]} Request */

// The server drops a move that names an old step, but on a fast network the second half of a double tap
// already knows the new one.
const DOUBLE_TAP_MS = 350;
// A presentation clicker's two buttons.
const ALIASES = /** @type {Record<string, string>} */ ({ PageDown: "ArrowRight", PageUp: "ArrowLeft" });
// The phases in which a host has time for a reminder.
const RESTS = ["revealed", "standings", "final"];

/** @param {ScreenView} view */
function reminderOf({ phase, controls: { unruled } }) {
  if (!unruled || !RESTS.includes(phase)) return "";
  return unruled === 1
    ? "1 close answer scores nothing until you rule on it."
    : `${unruled} close answers score nothing until you rule on them.`;
}

/**
 * What each button would send now. A button with nothing to send is not offered.
 * @param {ScreenView & Partial<import("./views.js").HostParts>} view
 * @param {boolean} onStage whether this device shows only what the audience may see
 * @returns {Record<string, Request | false>}
 */
function movesOf({ step, phase, paused, controls, question, floor, unruled_plays, sheet }, onStage) {
  const unruled = unruled_plays?.[0];
  const close = onStage && question?.shown?.find(({ verdict }) => verdict === "close");
  /** @returns {Request | false} */
  const ruling = (/** @type {boolean} */ correct) =>
    floor
      ? ["judge", { step, correct }]
      : close
        ? ["mark_spelling", { play: question?.play, spelling: close.spelling, correct }]
        : false;
  return {
    correct: ruling(true),
    wrong: ruling(false),
    next: Boolean(controls.next) && ["next", { step }],
    reveal: onStage && phase === "judging" && !question?.answers && ["reveal", { step }],
    check: onStage && Boolean(question?.close_calls) && !close && ["display", { play: question?.play }],
    rule: RESTS.includes(phase) &&
      unruled !== undefined &&
      unruled !== sheet?.play && ["review", { play: unruled }],
    tiebreak: controls.tied > 0 && ["tiebreak", { step }],
    deal: controls.deal && ["deal_teams", {}],
    back: controls.back && ["back", { step }],
    skip: controls.skip && ["skip", { step }],
    pause: ["pause", { paused: !paused }],
    time: controls.add_time && ["add_time", { seconds: 10 }],
    undo: controls.rulings > 0 && ["undo", { rulings: controls.rulings }],
    end: phase !== "final" && ["end_now", { step }],
  };
}

/**
 * @param {import("../rooms/room.js").Room} room
 * @param {HTMLElement} bar
 */
export function mountControls(room, bar) {
  const slots = slotsOf(bar);
  /** @type {HTMLButtonElement[]} */
  const buttons = findAll("[data-move]", bar);
  /** @type {Record<string, Request | false>} */
  let moves = {};
  let resting = 0;

  /** @param {boolean} [starts] */
  function rest(starts = true) {
    clearTimeout(resting);
    resting = starts ? setTimeout(() => rest(false), DOUBLE_TAP_MS) : 0;
    for (const button of buttons) button.ariaDisabled = String(starts);
  }

  /** @param {HTMLElement} button */
  function press({ dataset: { move = "" } }) {
    if (move === "hide") bar.classList.toggle("visually-hidden");
    const request = moves[move];
    if (!request || resting) return;
    rest();
    room.act(...request);
  }

  for (const button of buttons) {
    button.onclick = () => press(button);
    button.ariaKeyShortcuts = button.dataset.key ?? null;
  }
  for (const hint of findAll("kbd", bar)) hint.ariaHidden = "true";
  addEventListener(
    "keydown",
    (event) => {
      if (bar.hidden || event.repeat || isTyping(event)) return;
      const key = (ALIASES[event.key] ?? event.key).toLowerCase();
      const button = buttons.find(({ dataset }) => dataset.key?.toLowerCase() === key);
      if (!button) return;
      event.preventDefault();
      press(button);
    },
    { signal: room.signal },
  );

  return (/** @type {import("../rooms/types.js").State} */ { view, me }) => {
    // A buzz puts Correct under a thumb that was on its way to Reveal.
    if (view.floor && !moves.correct) rest();
    moves = movesOf(view, me.role !== "host");
    setText(slots.reminder, reminderOf(view));
    setText(slots.next, view.controls.next);
    setText(slots.pause, view.paused ? "Resume" : "Pause");
    for (const button of buttons) {
      // The everyday tools keep their places, so that a thumb can learn them.
      const offered = moves[button.dataset.move ?? ""] !== false;
      if ("stays" in button.dataset) button.disabled = !offered;
      else button.hidden = !offered;
    }
  };
}
