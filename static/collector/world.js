/** The browser's copy of the arena, kept up to date by views and frames. */

import { colourOf } from "../rooms/colours.js";
import { Delay, OwnTrack, Track } from "./tracks.js";
import { readFrame } from "./wire.js";

/** @typedef {[slot: number, x: number, y: number, at: number, dx: number, dy: number, seq: number, score: number, boostUntil: number, magnetUntil: number]} RunnerView */
/** @typedef {{runner_radius: number, orb_radius: number, speed: number, boosted_speed: number, reach: number, magnet_reach: number, values: number[]}} Measures */
/**
 * @typedef {object} View
 * @property {number} width
 * @property {number} height
 * @property {number} starts_ms
 * @property {number} ends_ms
 * @property {Measures} measures
 * @property {number} remaining
 * @property {number} next_orb
 * @property {Record<string, RunnerView>} runners
 * @property {Record<string, [number, number, number]>} orbs
 */
/** @typedef {{seat: number, name: string, colour: string, away: boolean, score: number, boost: boolean, magnet: boolean, track: Track}} Runner */
/** @typedef {{x: number, y: number, kind: number, born: number}} Orb */

export class World {
  /** @type {Map<number, Runner>} by slot */
  runners = new Map();
  /** @type {Map<number, Orb>} */
  orbs = new Map();
  /** @type {Runner | undefined} */
  me;
  remaining = 0;
  #nextOrb = 0;
  #delay = new Delay();
  #room;

  /**
   * @param {import("../rooms/room.js").Room} room
   * @param {View} view
   */
  constructor(room, view) {
    this.#room = room;
    this.view = view;
    this.measures = view.measures;
    this.load(view);
  }

  /** @param {View} view */
  load(view) {
    const now = performance.now();
    const known = new Map([...this.runners.values()].map((runner) => [runner.seat, runner.track]));
    this.view = view;
    this.remaining = view.remaining;
    this.#nextOrb = view.next_orb;
    this.orbs = new Map(
      Object.entries(view.orbs).map(([id, [x, y, kind]]) => [
        +id,
        this.orbs.get(+id) ?? { x, y, kind, born: now },
      ]),
    );
    this.runners.clear();
    for (const [seat, seen] of Object.entries(view.runners)) {
      const [slot, x, y, at, dx, dy, seq, score, boostUntil, magnetUntil] = seen;
      const [boost, magnet] = [boostUntil > 0, magnetUntil > 0];
      const course = { x, y, at, dx, dy, seq, speed: this.#speed(boost) };
      const track = known.get(+seat) ?? this.#newTrack(+seat, course);
      track.report(course, now);
      const looks = { name: "", colour: "", away: false };
      this.runners.set(slot, { seat: +seat, ...looks, score, boost, magnet, track });
    }
    this.me = [...this.runners.values()].find(({ track }) => track instanceof OwnTrack);
  }

  /** @param {import("../rooms/types.js").Seat[]} seats */
  dress(seats) {
    for (const runner of this.runners.values()) {
      const seat = seats.find(({ seat }) => seat === runner.seat);
      if (!seat) continue;
      runner.away = Boolean(seat.presence);
      runner.name = seat.name;
      runner.colour = colourOf(seat.colour);
    }
  }

  /**
   * @param {ArrayBuffer} frame
   * @param {(orb: Orb, runner: Runner) => void} onTaken
   */
  apply(frame, onTaken) {
    const now = performance.now();
    const matchNow = this.#room.now(now);
    for (const record of readFrame(frame, matchNow)) {
      const runner = this.runners.get(record.slot);
      if (!runner) continue;
      if (record.type === "course") {
        Object.assign(runner, { boost: record.boost, magnet: record.magnet });
        runner.track.report({ ...record, speed: this.#speed(record.boost) }, now);
        this.#delay.heard(matchNow - record.at);
        continue;
      }
      const orb = this.orbs.get(record.orb);
      if (!orb) continue;
      this.orbs.delete(record.orb);
      if (record.successor) this.orbs.set(this.#nextOrb++, { ...record.successor, born: now });
      this.remaining -= 1;
      runner.score += this.measures.values[orb.kind];
      onTaken(orb, runner);
    }
  }

  /** The runners, best first. */
  ranked() {
    return [...this.runners.values()].sort((a, b) => b.score - a.score || a.seat - b.seat);
  }

  /** @param {Runner} runner */
  reachOf(runner) {
    return runner.magnet ? this.measures.magnet_reach : this.measures.reach;
  }

  /** @param {boolean} boost */
  #speed(boost) {
    return boost ? this.measures.boosted_speed : this.measures.speed;
  }

  /**
   * @param {number} seat
   * @param {import("./tracks.js").Course} course
   */
  #newTrack(seat, course) {
    const room = this.#room;
    const bounds = { width: this.view.width, height: this.view.height, radius: this.measures.runner_radius };
    return seat === room.state?.me.seat
      ? new OwnTrack(course, bounds, (now) => room.now(now))
      : new Track(course, bounds, (now) => room.now(now) - this.#delay.at(now));
  }
}
