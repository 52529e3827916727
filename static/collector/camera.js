/** Which part of the arena shows: all of it where it fits, and the part around your runner where it does not. */

/** @import { Point } from "./movement.js" */
/** @import { World } from "./world.js" */

const BORDER = 24;
// Screen pixels to a unit of the arena, below which a player cannot make things out.
const SMALLEST_SCALE = 0.6;
// No sprite reaches further than this from its middle, in the arena's units.
const SPRITE_REACH = 200;

export class Camera {
  /** Screen pixels to a unit of the arena. */ scale = 0;
  /** Canvas pixels to a unit of the arena. */ zoom = 0;
  /** In canvas pixels. */ width = 0;
  height = 0;
  /** Where the arena's corner is, in whole canvas pixels. */ corner = { x: 0, y: 0 };
  #size = { width: 0, height: 0 };

  /** @param {HTMLElement} floor what the canvas covers */
  constructor(floor) {
    new ResizeObserver(([{ contentRect }]) => {
      this.#size = { width: contentRect.width, height: contentRect.height };
    }).observe(floor);
  }

  get ready() {
    return this.#size.width >= 1 && this.#size.height >= 1;
  }

  /**
   * @param {World["view"]} arena
   * @param {Point} [focus] your runner
   * @returns {boolean} whether things have changed size
   */
  aim(arena, focus) {
    const { width, height } = this.#size;
    const whole = Math.min(width / (arena.width + 2 * BORDER), height / (arena.height + 2 * BORDER));
    const scale = focus ? Math.max(whole, SMALLEST_SCALE) : whole;
    const density = Math.min(devicePixelRatio, 2);
    const zoom = scale * density;
    const across = Math.ceil(width * density);
    const down = Math.ceil(height * density);
    const resized = zoom !== this.zoom || across !== this.width || down !== this.height;
    if (resized) Object.assign(this, { zoom, width: across, height: down });
    // Zooming the page can change this and leave the canvas as it was.
    this.scale = scale;
    this.corner.x = Math.round(cornerAt(focus?.x ?? 0, arena.width, width / scale) * zoom);
    this.corner.y = Math.round(cornerAt(focus?.y ?? 0, arena.height, height / scale) * zoom);
    return resized;
  }

  /** Whether any of a sprite there could show. @param {Point} point */
  sees({ x, y }) {
    const { corner, zoom } = this;
    return (
      (x + SPRITE_REACH) * zoom + corner.x > 0 &&
      (x - SPRITE_REACH) * zoom + corner.x < this.width &&
      (y + SPRITE_REACH) * zoom + corner.y > 0 &&
      (y - SPRITE_REACH) * zoom + corner.y < this.height
    );
  }
}

/**
 * Along one axis, in the arena's units. Near a wall the view stops following, so that little of it is wasted.
 * @param {number} focus @param {number} arena @param {number} shown
 */
function cornerAt(focus, arena, shown) {
  const centre = shown >= arena ? arena / 2 : Math.min(Math.max(focus, shown * 0.3), arena - shown * 0.3);
  return shown / 2 - centre;
}
