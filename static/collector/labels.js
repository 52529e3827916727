/** Where a runner's name goes: above it, or else below it, or nowhere while other names have both places. */

/** @import { Place } from "./painter.js" */
/** @typedef {{sprite: import("./surface.js").Sprite, x: number, y: number, alpha: number}} Label */

const FADE_MS = 150;
const WALL_GAP = 10;
// Where a phone watches a large arena, every name at a readable size would hide the game.
const CROWDED_SCALE = 0.2;
const NAMED_IN_A_CROWD = 3;

export class Labels {
  /** @type {WeakMap<object, number[]>} by track: above and below */
  #alphas = new WeakMap();
  #at = 0;

  /**
   * @param {import("./sprites.js").Sprites} sprites
   * @param {import("./camera.js").Camera} camera
   * @param {import("./world.js").World} world
   * @param {Place[]} places the last has first claim
   * @param {number} now
   */
  arrange(sprites, { scale, zoom, corner, width }, world, places, now) {
    const gap = world.measures.runner_radius + 8 + sprites.nameSize / 2;
    const few = scale < CROWDED_SCALE ? world.ranked().slice(0, NAMED_IN_A_CROWD) : undefined;
    const step = (now - this.#at) / FADE_MS;
    this.#at = now;
    /** @type {Label[]} */
    const clear = [];
    /** @type {Label[]} */
    const fading = [];
    for (let index = places.length - 1; index >= 0; index--) {
      const place = places[index];
      const { runner } = place;
      if (few && !few.includes(runner)) continue;
      const sprite = sprites.name(runner.name, runner.away);
      // The view can end just past a wall, which would cut a name in half.
      const least = (sprite.width / 2 - Math.max(0, corner.x)) / zoom;
      const most = Math.max(world.view.width, (width - corner.x) / zoom) - sprite.width / 2 / zoom;
      const x = Math.min(Math.max(place.x, least), most);
      const alphas = this.#alphas.get(runner.track) ?? [0, 0];
      this.#alphas.set(runner.track, alphas);
      let placed = false;
      for (let side = 0; side < 2; side++) {
        const label = { sprite, x, y: place.y + (side ? gap : -gap), alpha: 0 };
        const inside = label.y > WALL_GAP && label.y < world.view.height - WALL_GAP;
        const fits = !placed && inside && !overlaps(label, clear, sprites.nameSize, zoom);
        label.alpha = alphas[side] = Math.min(1, Math.max(0, alphas[side] + (fits ? step : -step)));
        if (fits) {
          clear.push(label);
          placed = true;
        } else if (label.alpha) fading.push(label);
      }
    }
    return fading.concat(clear);
  }
}

/** @param {Label} label @param {Label[]} others @param {number} height @param {number} zoom */
function overlaps({ sprite, x, y }, others, height, zoom) {
  for (const other of others) {
    if (
      Math.abs(other.y - y) < height &&
      Math.abs(other.x - x) * zoom < (other.sprite.width + sprite.width) / 2
    )
      return true;
  }
  return false;
}
