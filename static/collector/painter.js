/** Puts the world's sprites on the canvas, once a frame. */

import { find, reducedMotion } from "../rooms/dom.js";
import { Camera } from "./camera.js";
import { paintGround } from "./ground.js";
import { Labels } from "./labels.js";
import { Sprites } from "./sprites.js";
import { openFlat, openSurface } from "./surface.js";

/** @import { Point } from "./movement.js" */
/** @import { Sprite, Surface } from "./surface.js" */
/** @import { Orb, Runner, World } from "./world.js" */
/** @typedef {{orb: Orb, runner: Runner, at: number}} Burst */
/** @typedef {Point & {dx: number, dy: number, runner: Runner}} Place */

const BURST_MS = 550;
const MOST_BURSTS = 40;
const GROW_MS = 250;
// The end of a tail is this far behind a runner who goes straight.
const TAIL_MS = 330;
const AWAY_ALPHA = 0.35;

export class Painter {
  /** @type {number | undefined} how far down the screen your runner is, from 0 to 1 */
  ownHeight;
  /** @type {Burst[]} */
  #bursts = [];
  /** @type {WeakMap<object, Point & {at: number}>} by track */
  #tailEnds = new WeakMap();
  /** @type {Sprites | undefined} */
  #sprites;
  #labels = new Labels();
  #surface;
  #camera;

  /** @param {HTMLElement} floor */
  constructor(floor) {
    this.#surface = openSurface(find("canvas", floor));
    this.#camera = new Camera(floor);
  }

  close() {
    this.#surface.close();
  }

  /** @param {Orb} orb @param {Runner} runner */
  burst(orb, runner) {
    if (this.#bursts.push({ orb, runner, at: performance.now() }) > MOST_BURSTS) this.#bursts.shift();
  }

  /**
   * @param {World} world
   * @param {(orb: number) => boolean} isClaimed
   * @param {number} now
   * @param {import("./controls.js").Thumb | null} thumb
   */
  paint(world, isClaimed, now, thumb) {
    const camera = this.#camera;
    if (!camera.ready) return;
    const sprites = this.#begin(world, now);
    const still = reducedMotion.matches;
    paintGround(this.#surface, camera, world.view);
    world.orbs.forEach((orb, id) => {
      if (!camera.sees(orb)) return;
      const grown = Math.min(1, Math.max(0, now - orb.born) / GROW_MS);
      const pulse = still ? 1 : grown * (1 + 0.08 * Math.sin(now / 220 + orb.x));
      this.#put(sprites.orb(orb.kind, isClaimed(id) ? 0.4 : pulse), orb.x, orb.y);
    });
    while (this.#bursts.length && now - this.#bursts[0].at >= BURST_MS) this.#bursts.shift();
    for (const burst of this.#bursts) if (camera.sees(burst.orb)) this.#burst(sprites, burst, now, still);

    const places = this.#places(world, now);
    if (!still) for (const place of places) this.#tail(sprites, place, now);
    for (const place of places) this.#runner(sprites, place, place.runner === world.me);
    for (const { sprite, x, y, alpha } of this.#labels.arrange(sprites, camera, world, places, now))
      this.#put(sprite, x, y, alpha);
    if (thumb) this.#stick(sprites, thumb);
    this.#surface.show();
  }

  /** An element would cost the browser a restyle for every move. @param {Sprites} sprites @param {import("./controls.js").Thumb} thumb */
  #stick(sprites, { x, y, dx, dy }) {
    const { corner, scale, zoom } = this.#camera;
    const base = { x: x / scale - corner.x / zoom, y: y / scale - corner.y / zoom };
    this.#put(sprites.stick(), base.x, base.y);
    this.#put(sprites.knob(), base.x + dx / scale, base.y + dy / scale);
  }

  /** @param {World} world @param {number} now */
  #begin(world, now) {
    const camera = this.#camera;
    // A phone may take its graphics memory back from a page in the background, and never return it.
    const { lost } = this.#surface;
    if (lost) {
      this.#surface.close();
      this.#surface = openFlat(this.#surface.canvas);
    }
    const surface = this.#surface;
    const own = world.me?.track.drawn(now);
    const resized = camera.aim(world.view, own);
    this.ownHeight = own && (camera.corner.y + own.y * camera.zoom) / camera.height;
    if (resized || lost) surface.resize(camera.width, camera.height);
    if (lost || surface.full || this.#sprites?.zoom !== camera.zoom || this.#sprites.scale !== camera.scale)
      this.#sprites = new Sprites(surface, world, camera);
    this.#sprites.drawAhead();
    return this.#sprites;
  }

  /** Of the runners in view, with your own last so that it is on top. @param {World} world @param {number} now */
  #places({ runners, me }, now) {
    /** @type {Place[]} */
    const places = [];
    runners.forEach((runner) => {
      const { x, y, dx, dy } = runner.track.drawn(now);
      const place = { x, y, dx, dy, runner };
      if (runner === me) places.unshift(place);
      else if (this.#camera.sees(place)) places.push(place);
    });
    return places.reverse();
  }

  /** @param {Sprites} sprites @param {Burst} burst @param {number} now @param {boolean} still */
  #burst(sprites, { orb, runner, at }, now, still) {
    const left = 1 - Math.max(0, now - at) / BURST_MS;
    const spread = still ? 0 : 1 - left * left * left;
    if (!still) this.#put(sprites.burst(orb.kind, spread), orb.x, orb.y, left);
    if (!still && spread < 0.9) {
      const { x, y } = runner.track.drawn(now);
      this.#put(
        sprites.orb(orb.kind, 1 - spread),
        orb.x + (x - orb.x) * spread,
        orb.y + (y - orb.y) * spread,
      );
    }
    this.#put(sprites.points(orb.kind), orb.x, orb.y - 16 - spread * 30, left);
  }

  /** @param {Sprites} sprites @param {Place} place @param {number} now */
  #tail(sprites, { runner, x, y }, now) {
    const end = this.#tailEnds.get(runner.track);
    if (!end) return void this.#tailEnds.set(runner.track, { x, y, at: now });
    // One that was out of view starts afresh.
    const left = Math.max(0, 1 - (now - end.at) / TAIL_MS);
    const dx = (end.x - x) * left;
    const dy = (end.y - y) * left;
    end.x = x + dx;
    end.y = y + dy;
    end.at = now;
    if (dx * dx + dy * dy < 1) return;
    const { corner, zoom } = this.#camera;
    const sprite = sprites.tail(runner.colour, runner.boost);
    this.#surface.stretch(sprite, corner.x + x * zoom, corner.y + y * zoom, dx * zoom, dy * zoom);
  }

  /** @param {Sprites} sprites @param {Place} place @param {boolean} own */
  #runner(sprites, { runner, x, y, dx, dy }, own) {
    const alpha = runner.away ? AWAY_ALPHA : 1;
    if (runner.magnet) this.#put(sprites.magnet(), x, y, alpha);
    this.#put(sprites.body(runner.colour, own), x, y, alpha);
    this.#put(sprites.eyes(dx, dy), x, y, alpha);
  }

  /** Centred on a point of the arena. @param {Sprite} sprite @param {number} x @param {number} y */
  #put(sprite, x, y, alpha = 1) {
    const { corner, zoom } = this.#camera;
    const left = corner.x + Math.round(x * zoom) - sprite.width / 2;
    const top = corner.y + Math.round(y * zoom) - sprite.height / 2;
    this.#surface.put(sprite, left, top, alpha);
  }
}
