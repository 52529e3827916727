/**
 * Where to draw a runner. The server reports each change of course with its time and place, and between
 * reports a runner goes straight. Other runners are drawn slightly in the past, where their reports are
 * already in; your own is drawn ahead, from inputs that the server has yet to confirm. When a report moves
 * either, the difference fades out instead of showing as a jump.
 */

import { move } from "./movement.js";

/** @typedef {import("./movement.js").Point} Point */
/** @typedef {import("./movement.js").Bounds} Bounds */
/** @typedef {Point & {at: number, dx: number, dy: number, speed: number, seq: number}} Course */

const FADE_MS = 120;

export class Track {
  #error = { x: 0, y: 0 };
  #errorAt = 0;

  /**
   * @param {Course} course
   * @param {Bounds} bounds
   * @param {(now: number) => number} timeAt the match time to show at a reading of `performance.now()`
   */
  constructor(course, bounds, timeAt) {
    this.courses = [course];
    this.bounds = bounds;
    this.timeAt = timeAt;
  }

  /**
   * @param {number} now
   * @returns {Course} with the place it has reached
   */
  exact(now) {
    const time = this.timeAt(now);
    while (this.courses.length > 1 && this.courses[1].at <= time) this.courses.shift();
    return this.follow(this.courses[0], time);
  }

  /** @param {number} now */
  drawn(now) {
    const { x, y, dx, dy } = this.exact(now);
    const left = Math.exp(-Math.max(0, now - this.#errorAt) / FADE_MS);
    return { x: x + this.#error.x * left, y: y + this.#error.y * left, dx, dy };
  }

  /**
   * @param {Course} course
   * @param {number} now
   */
  report(course, now) {
    // A frame can repeat what the view before it already said.
    if (course.at < this.courses[this.courses.length - 1].at) return;
    const before = this.drawn(now);
    this.accept(course);
    const after = this.exact(now);
    this.#error = { x: before.x - after.x, y: before.y - after.y };
    this.#errorAt = now;
  }

  /** @param {Course} course */
  accept(course) {
    // A hidden tab draws nothing, so nothing else would clear these.
    this.courses = [...this.courses.slice(-40), course];
  }

  /**
   * @param {Course} course
   * @param {number} time
   */
  follow(course, time) {
    if (time <= course.at) return course;
    const { x, y } = move(course, time - course.at, this.bounds);
    // Spelt out, because spreading is slow and this runs for every runner in every frame.
    return { x, y, at: time, dx: course.dx, dy: course.dy, speed: course.speed, seq: course.seq };
  }
}

export class OwnTrack extends Track {
  /** @type {{sent: number, seq: number, dx: number, dy: number}[]} */
  #unconfirmed = [];
  /** @type {number | null} when an input reaches the server on the match clock, minus when it is sent */
  #lead = null;
  #seq = this.courses[0].seq;

  /**
   * @param {number} dx
   * @param {number} dy
   * @param {number} now
   */
  steer(dx, dy, now) {
    this.#seq = (this.#seq + 1) % 256;
    const input = { sent: now, seq: this.#seq, dx, dy };
    this.#unconfirmed.push(input);
    return input;
  }

  /** @param {number} now */
  exact(now) {
    const lead = this.#lead ?? this.timeAt(now) - now;
    let course = this.courses[0];
    for (const { sent, dx, dy } of this.#unconfirmed)
      course = { ...this.follow(course, sent + lead), dx, dy };
    return this.follow(course, now + lead);
  }

  /** @param {Course} course */
  accept(course) {
    const index = this.#unconfirmed.findIndex(({ seq }) => seq === course.seq);
    const confirmed = this.#unconfirmed.splice(0, index + 1).pop();
    // During the countdown every course is dated at its end, which says nothing about the link.
    if (confirmed && course.at > this.courses[0].at) this.#lead = course.at - confirmed.sent;
    this.courses = [course];
  }
}

/** How far in the past to draw other runners: just far enough that their reports are nearly always in. */
export class Delay {
  #wanted = 100;
  #ms = 100;
  #at = 0;

  /** @param {number} lateMs how old a report was when it arrived */
  heard(lateMs) {
    this.#wanted = Math.min(400, Math.max(60, lateMs, this.#wanted - 0.5));
  }

  /** @param {number} now */
  at(now) {
    // Changing it bends time for the other runners, so it changes slowly.
    const most = Math.max(0, now - this.#at) * 0.1;
    this.#ms += Math.min(most, Math.max(-most, this.#wanted - this.#ms));
    this.#at = Math.max(this.#at, now);
    return this.#ms;
  }
}
