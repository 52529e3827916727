/** The clock, the countdown and the live board. */

import { fill, find, setText, showList } from "../rooms/dom.js";
import { tone } from "../rooms/sound.js";

/** @typedef {import("./world.js").World} World */

const GO_MS = 700;
const URGENT_SECONDS = 10;
const COMMENTARY_SECONDS = 30;
const LISTED = 10;
// A crowd scores many times a second, which nobody could read and which would lay the board out each time.
const BOARD_GAP_MS = 500;

/**
 * For a screen reader, which every change of the board would drown.
 * @param {World} world
 * @param {number} seconds
 */
function commentary({ me, runners }, seconds) {
  const best = Math.max(0, ...[...runners.values()].map(({ score }) => score));
  return `${seconds} seconds left. ${me ? `You have ${me.score}. ` : ""}The top score is ${best}.`;
}

export class Hud {
  #time = find("#hud [data-slot=time]");
  #countdown = find("#countdown");
  #count = find("[data-slot=count]", this.#countdown);
  #shown = { remaining: 0, at: 0, seconds: -1, count: "" };

  /** Show the scores if they have changed, but not too often. @param {World} world @param {number} now */
  keepUp(world, now) {
    if (world.remaining !== this.#shown.remaining && now - this.#shown.at >= BOARD_GAP_MS)
      this.showScores(world);
  }

  /** @param {World} world */
  showScores(world) {
    const runners = world.ranked();
    Object.assign(this.#shown, { remaining: world.remaining, at: performance.now() });
    setText(find("#hud [data-slot=remaining]"), world.remaining);
    showList(
      find("#live"),
      "live-row",
      runners.filter((runner, index) => index < LISTED || runner === world.me),
      (runner) => runner.seat,
      (row, runner) => {
        const rank = runners.findIndex(({ score }) => score === runner.score) + 1;
        fill(row, { rank, name: runner.name, away: runner.away ? "away" : "", score: runner.score });
        row.style.setProperty("--colour", runner.colour);
        row.classList.toggle("own", runner === world.me);
      },
    );
  }

  /**
   * @param {World} world
   * @param {number} now on the match clock
   * @param {number} [ownHeight] how far down the screen your runner is, from 0 to 1
   */
  showTime(world, now, ownHeight) {
    const { view } = world;
    const seconds = Math.max(0, Math.ceil((view.ends_ms - Math.max(now, view.starts_ms)) / 1000));
    if (seconds !== this.#shown.seconds) {
      this.#shown.seconds = seconds;
      // One layout serves both.
      this.showScores(world);
      setText(this.#time, `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`);
      this.#time.classList.toggle("urgent", seconds <= URGENT_SECONDS);
      if (seconds === URGENT_SECONDS || (seconds > 0 && seconds % COMMENTARY_SECONDS === 0)) {
        setText(find("#commentary"), commentary(world, seconds));
      }
      if (seconds <= 5) tone({ hz: 330, wave: "square", ms: 60, gain: 0.05 });
    }
    const toGo = Math.ceil((view.starts_ms - Math.max(0, now)) / 1000);
    const count = toGo > 0 ? String(toGo) : now < view.starts_ms + GO_MS ? "Go!" : "";
    // Runners start on a ring, so a spectator has its middle free.
    const height = ownHeight === undefined ? 0.5 : ownHeight + (ownHeight < 0.49 ? 0.25 : -0.25);
    if (count && now < view.starts_ms) this.#count.style.top = `${Math.round(height * 100)}%`;
    if (count !== this.#shown.count) {
      this.#shown.count = count;
      setText(this.#count, count);
      this.#countdown.hidden = !count;
      if (count) tone({ hz: toGo > 0 ? 440 : 880, wave: "square", ms: toGo > 0 ? 140 : 450, gain: 0.07 });
    }
  }
}
