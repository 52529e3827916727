/** Which part of the arena shows: all of it where it fits, and the part around your runner where it does not. */

/** @import { Point } from "./movement.js" */
/** @import { World } from "./world.js" */

const BORDER = 24;
// Screen pixels to a unit of the arena, below which a player cannot make things out.
const SMALLEST_SCALE = 0.6;

export class Camera {
  /** Screen pixels to a unit of the arena. */ scale = 0;
  /** Canvas pixels to a screen pixel. */ density = 1;
  /** Where the arena's corner is, in whole canvas pixels. */ corner = { x: 0, y: 0 };
  #size = { width: 0, height: 0 };
  #shape = "";
  #canvas;
  #ground;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {HTMLElement} ground the grid and walls, which slide under the canvas and so are never drawn again
   */
  constructor(canvas, ground) {
    this.#canvas = canvas;
    this.#ground = ground;
    new ResizeObserver(([{ contentRect }]) => {
      this.#size = { width: contentRect.width, height: contentRect.height };
    }).observe(canvas);
  }

  get ready() {
    return this.#size.width > 0 && this.#size.height > 0;
  }

  /**
   * @param {World["view"]} arena
   * @param {Point} [focus] your runner
   * @returns {boolean} whether things have changed size
   */
  aim(arena, focus) {
    const { width, height } = this.#size;
    const canvas = this.#canvas;
    const whole = Math.min(width / (arena.width + 2 * BORDER), height / (arena.height + 2 * BORDER));
    const scale = focus ? Math.max(whole, SMALLEST_SCALE) : whole;
    const density = Math.min(devicePixelRatio, 2);
    const pixels = { width: Math.round(width * density), height: Math.round(height * density) };
    if (canvas.width !== pixels.width || canvas.height !== pixels.height) Object.assign(canvas, pixels);
    const resized = scale !== this.scale || density !== this.density;
    this.scale = scale;
    this.density = density;
    this.corner.x = Math.round(cornerAt(focus?.x ?? 0, arena.width, width / scale) * scale * density);
    this.corner.y = Math.round(cornerAt(focus?.y ?? 0, arena.height, height / scale) * scale * density);
    this.#lay(arena);
    return resized;
  }

  /** @param {World["view"]} arena */
  #lay({ width, height }) {
    const { style } = this.#ground;
    const { scale, density, corner } = this;
    const shape = `${width} ${height} ${scale}`;
    if (shape !== this.#shape) {
      this.#shape = shape;
      style.setProperty("--unit", `${scale}px`);
      Object.assign(style, { width: `${width * scale}px`, height: `${height * scale}px` });
    }
    style.transform = `translate(${corner.x / density}px, ${corner.y / density}px)`;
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
