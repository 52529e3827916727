/** Puts the world's sprites on the canvas, once a frame. */

import { reducedMotion } from "../rooms/dom.js";
import { Camera } from "./camera.js";
import { BURST_FRAMES, Sprites, spreadAt } from "./sprites.js";

/** @import { Point } from "./movement.js" */
/** @import { Orb, Runner, World } from "./world.js" */
/** @typedef {{orb: Orb, runner: Runner, at: number}} Burst */
/** @typedef {Point & {dx: number, dy: number, runner: Runner}} Place */

const BURST_MS = 550;
const MOST_BURSTS = 40;
const GROW_MS = 250;
// The end of a tail is this far behind a runner who goes straight.
const TAIL_MS = 330;
// No sprite reaches further than this from its middle, in the arena's units.
const SPRITE_REACH = 200;
// Where a phone watches a large arena, every name at a readable size would hide the game.
const CROWDED_SCALE = 0.2;
const NAMED_IN_A_CROWD = 3;

export class Painter {
  /** @type {Burst[]} */
  #bursts = [];
  /** @type {WeakMap<object, Point & {at: number}>} by track */
  #tailEnds = new WeakMap();
  /** @type {Sprites | undefined} */
  #sprites;
  #zoom = 1;
  #shown = { left: 0, top: 0, right: 0, bottom: 0 };
  #context;
  #camera;

  /** @param {HTMLCanvasElement} canvas @param {HTMLElement} ground */
  constructor(canvas, ground) {
    this.#context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.#camera = new Camera(canvas, ground);
  }

  /** @param {Orb} orb @param {Runner} runner */
  burst(orb, runner) {
    if (this.#bursts.push({ orb, runner, at: performance.now() }) > MOST_BURSTS) this.#bursts.shift();
  }

  /**
   * @param {World} world
   * @param {(orb: number) => boolean} isClaimed
   * @param {number} now
   */
  paint(world, isClaimed, now) {
    if (!this.#camera.ready) return;
    const sprites = this.#begin(world, now);
    const still = reducedMotion.matches;
    for (const [id, orb] of world.orbs) {
      if (!this.#sees(orb)) continue;
      const grown = Math.min(1, Math.max(0, now - orb.born) / GROW_MS);
      const pulse = still ? 1 : grown * (1 + 0.08 * Math.sin(now / 220 + orb.x));
      this.#put(sprites.orb(orb.kind, isClaimed(id) ? 0.4 : pulse), orb.x, orb.y);
    }
    while (now - this.#bursts[0]?.at >= BURST_MS) this.#bursts.shift();
    for (const burst of this.#bursts) if (this.#sees(burst.orb)) this.#burst(sprites, burst, now, still);

    const places = this.#places(world, now);
    if (!still) for (const place of places) this.#tail(sprites, place, now);
    this.#context.resetTransform();
    for (const place of places) this.#runner(sprites, place, place.runner === world.me);
    this.#names(sprites, world, places);
  }

  /** @param {Sprites} sprites @param {World} world @param {Place[]} places */
  #names(sprites, world, places) {
    const gap = world.measures.runner_radius + 8 + sprites.nameSize / 2;
    const few = this.#camera.scale < CROWDED_SCALE ? world.ranked().slice(0, NAMED_IN_A_CROWD) : undefined;
    for (const { runner, x, y } of places) {
      if (few && !few.includes(runner)) continue;
      const name = sprites.name(runner.name, runner.away);
      // A spectator's view ends at the walls, which would cut a name in half.
      const inset = world.me ? 0 : name.width / 2 / this.#zoom;
      this.#put(
        name,
        Math.min(Math.max(x, inset), world.view.width - inset),
        y + (y < gap + 10 ? gap : -gap),
      );
    }
  }

  /** @param {World} world @param {number} now */
  #begin({ view, me, measures }, now) {
    const [camera, context] = [this.#camera, this.#context];
    if (camera.aim(view, me?.track.drawn(now)) || !this.#sprites)
      this.#sprites = new Sprites(measures, camera.scale, camera.density);
    const { width, height } = context.canvas;
    const zoom = camera.scale * camera.density;
    const [left, top] = [-camera.corner.x / zoom, -camera.corner.y / zoom];
    this.#zoom = zoom;
    this.#shown = { left, top, right: left + width / zoom, bottom: top + height / zoom };
    context.imageSmoothingEnabled = false;
    context.clearRect(0, 0, width, height);
    return this.#sprites;
  }

  /** Of the runners in view, with your own last so that it is on top. @param {World} world @param {number} now */
  #places({ runners, me }, now) {
    /** @type {Place[]} */
    const places = [];
    for (const runner of runners.values()) {
      const { x, y, dx, dy } = runner.track.drawn(now);
      const place = { x, y, dx, dy, runner };
      if (runner === me) places.unshift(place);
      else if (this.#sees(place)) places.push(place);
    }
    return places.reverse();
  }

  /** @param {Sprites} sprites @param {Burst} burst @param {number} now @param {boolean} still */
  #burst(sprites, { orb, runner, at }, now, still) {
    const age = Math.max(0, now - at) / BURST_MS;
    const spread = still ? 0 : spreadAt(age);
    if (!still) this.#put(sprites.burst(orb.kind, Math.floor(age * BURST_FRAMES)), orb.x, orb.y);
    if (!still && spread < 0.9) {
      const { x, y } = runner.track.drawn(now);
      this.#put(
        sprites.orb(orb.kind, 1 - spread),
        orb.x + (x - orb.x) * spread,
        orb.y + (y - orb.y) * spread,
      );
    }
    this.#context.globalAlpha = 1 - age;
    this.#put(sprites.points(orb.kind), orb.x, orb.y - 16 - spread * 30);
    this.#context.globalAlpha = 1;
  }

  /** It leaves the canvas turned. @param {Sprites} sprites @param {Place} place @param {number} now */
  #tail(sprites, { runner, x, y }, now) {
    const end = this.#tailEnds.get(runner.track) ?? { x, y, at: now };
    this.#tailEnds.set(runner.track, end);
    // One that was out of view starts afresh.
    const left = Math.max(0, 1 - (now - end.at) / TAIL_MS);
    const [dx, dy] = [(end.x - x) * left, (end.y - y) * left];
    end.x = x + dx;
    end.y = y + dy;
    end.at = now;
    const length = Math.sqrt(dx * dx + dy * dy);
    if (length < 1) return;
    const sprite = sprites.tail(runner.colour, runner.boost);
    const [zoom, { corner }] = [this.#zoom, this.#camera];
    const [cos, sin] = [dx / length, dy / length];
    this.#context.setTransform(cos, sin, -sin, cos, corner.x + x * zoom, corner.y + y * zoom);
    this.#context.drawImage(sprite, 0, -sprite.height / 2, length * zoom, sprite.height);
  }

  /** @param {Sprites} sprites @param {Place} place @param {boolean} own */
  #runner(sprites, { runner, x, y, dx, dy }, own) {
    if (runner.away) this.#context.globalAlpha = 0.35;
    if (runner.magnet) this.#put(sprites.magnet(), x, y);
    this.#put(sprites.body(runner.colour, own), x, y);
    this.#put(sprites.eyes(dx, dy), x, y);
    if (runner.away) this.#context.globalAlpha = 1;
  }

  /** @param {Point} point */
  #sees({ x, y }) {
    const { left, top, right, bottom } = this.#shown;
    return (
      x > left - SPRITE_REACH &&
      x < right + SPRITE_REACH &&
      y > top - SPRITE_REACH &&
      y < bottom + SPRITE_REACH
    );
  }

  /** Centred on a point of the arena. @param {ImageBitmap} sprite @param {number} x @param {number} y */
  #put(sprite, x, y) {
    const [zoom, { corner }] = [this.#zoom, this.#camera];
    this.#context.drawImage(
      sprite,
      corner.x + Math.round(x * zoom) - sprite.width / 2,
      corner.y + Math.round(y * zoom) - sprite.height / 2,
    );
  }
}
