/** What this player asks of the server: changes of direction, and the orbs within reach. */

import { OwnTrack } from "./tracks.js";
import { writeInput } from "./wire.js";

// At most forty inputs a second, which leaves room under the server's limit for a link that bunches them.
const INPUT_GAP_MS = 25;
const ASK_AGAIN_MS = 80;
// Jitter makes the server's copy of a runner differ by about this much.
const MARGIN = 10;

export class Pilot {
  /** @type {Map<number, number>} when each orb may next be asked for */
  asked = new Map();
  #sent = { dx: 0, dy: 0, at: Number.NEGATIVE_INFINITY };
  #room;
  #world;

  /**
   * @param {import("../rooms/room.js").Room} room
   * @param {import("./world.js").World} world
   */
  constructor(room, world) {
    this.#room = room;
    this.#world = world;
  }

  /** @param {{dx: number, dy: number}} direction */
  steer(direction) {
    const room = this.#room;
    const track = this.#world.me?.track;
    if (!(track instanceof OwnTrack)) return;
    const { dx, dy } = room.connected ? direction : { dx: 0, dy: 0 };
    if (dx === this.#sent.dx && dy === this.#sent.dy) return;
    const now = performance.now();
    // A stop never waits, since a tab that has lost focus may draw no further frame to send it from.
    if ((dx || dy) && now - this.#sent.at < INPUT_GAP_MS) return;
    this.#sent = { dx, dy, at: now };
    room.sendBinary(writeInput(room.state?.room.match?.number ?? 0, track.steer(dx, dy, now)));
  }

  /** @param {number} now */
  collect(now) {
    const world = this.#world;
    if (!world.me || !this.#room.connected || this.#room.now(now) < world.view.starts_ms) return;
    const { x, y, dx, dy } = world.me.track.exact(now);
    const fullReach = world.reachOf(world.me);
    world.orbs.forEach((orb, id) => {
      if (Math.abs(orb.x - x) > fullReach || Math.abs(orb.y - y) > fullReach) return;
      const approaching = (orb.x - x) * dx + (orb.y - y) * dy > 0;
      const reach = fullReach - (approaching ? MARGIN : 0);
      if (Math.hypot(orb.x - x, orb.y - y) <= reach && now >= (this.asked.get(id) ?? 0)) this.#ask(id);
    });
  }

  /** @param {import("../rooms/socket.js").Ack} why */
  declined({ reason, orb }) {
    // An orb that is gone stays asked for, and so undrawn, until the frame that says who has it.
    if (reason === "ALREADY_COLLECTED") return;
    // A refusal that names no orb, as for asking too often, could be of any.
    for (const id of orb === undefined ? this.asked.keys() : [orb])
      this.asked.set(id, performance.now() + ASK_AGAIN_MS);
  }

  /** @param {number} orb */
  #ask(orb) {
    this.asked.set(orb, Number.POSITIVE_INFINITY);
    // Success needs no answer, since the next frame shows it.
    this.#room.tell("collect", { orb });
  }
}
