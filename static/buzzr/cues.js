/** The studio's sound. */

import { noise, tone, tune } from "../rooms/sound.js";
import { HURRY_SECONDS } from "./clock.js";

/** @typedef {import("./views.js").ScreenView} ScreenView */

/** @param {number} after */
function applause(after) {
  for (let clap = 0; clap < 70; clap++) {
    const at = Math.random() ** 1.5 * 1800;
    noise({ hz: 1800 + Math.random() * 2500, ms: 70, after: after + at, gain: 0.14 * (1 - at / 2100) });
  }
}

/**
 * @param {number[]} pitches
 * @param {{ms: number, after?: number}} envelope
 */
function brass(pitches, envelope) {
  for (const hz of pitches) tone({ hz, wave: "sawtooth", gain: 0.06, ...envelope });
}

function fanfare() {
  for (const after of [0, 130, 260]) brass([392, 494, 587], { ms: 160, after });
  brass([262, 523, 659, 784], { ms: 1300, after: 420 });
  noise({ hz: 9000, ms: 1200, after: 420, gain: 0.06 });
}

const buzzer = () => brass([147, 149, 220, 294], { ms: 800 });
export const tried = () => tone({ hz: 330, toHz: 660, wave: "square", gain: 0.07 });
export const armed = () => tone({ hz: 1319, wave: "sine", ms: 500, gain: 0.2 });

/** @param {number} seconds */
export function tick(seconds) {
  if (seconds > HURRY_SECONDS) tone({ hz: 330, ms: 70, gain: 0.04 });
  else if (seconds > 0) tone({ hz: 990, ms: 70, gain: 0.18 });
}

/**
 * @param {ScreenView} before
 * @param {ScreenView} view
 */
export function cue(before, view) {
  if ((view.warmup?.tried ?? 0) > (before.warmup?.tried ?? 0)) tried();
  if (view.step === before.step) return;
  const { phase, question } = view;
  if (before.floor && view.controls.rulings > before.controls.rulings && !question?.right) {
    for (const after of [0, 260]) brass([104, 110], { ms: 400, after });
  } else if (phase === "judging" && before.phase === "open") buzzer();
  else if (phase === "revealed" && question?.right) {
    tune([659, 784, 1047, 1319]);
    applause(250);
  } else if (phase === "revealed") tune([392, 370, 349, 330], 200);
  else if (phase === "closed") brass([131, 196], { ms: 900 });
  else if (phase === "reading" || phase === "board") tone({ hz: 220, toHz: 880, ms: 320, wave: "sine" });
  else if (["intro", "wager", "standings", "final"].includes(phase)) fanfare();
}
