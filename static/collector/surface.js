/** Chooses how sprites reach the canvas. Places and sizes here are in canvas pixels. */

import { FlatSurface } from "./flat.js";
import { GpuSurface, release } from "./gpu.js";

/** @typedef {{width: number, height: number}} Sprite */
/**
 * @typedef {object} Surface
 * @property {HTMLCanvasElement} canvas
 * @property {boolean} lost it is of no more use
 * @property {boolean} full a sprite did not fit, and is blank
 * @property {(width: number, height: number) => void} resize
 * @property {(zoom: number) => void} forget all sprites, and make room for them at this many pixels to a unit
 * @property {(picture: OffscreenCanvas) => Sprite} keep
 * @property {(colour: string, left: number, top: number, width: number, height: number) => void} fill `#rrggbbaa`
 * @property {(sprite: any, left: number, top: number, alpha: number) => void} put pixel for pixel
 * @property {(sprite: any, x: number, y: number, dx: number, dy: number) => void} stretch its length along a line
 * @property {() => void} show
 * @property {() => void} close
 */

// WebGL on these is several times slower than a 2D canvas. Chromium does not always count them as a caveat.
const SOFTWARE = /SwiftShader|llvmpipe|softpipe|Basic Render/i;

/**
 * WebGL where there is a graphics chip, since a 2D canvas costs a call for every sprite.
 * @param {HTMLCanvasElement} canvas
 * @returns {Surface}
 */
export function openSurface(canvas) {
  const plain = { alpha: false, antialias: false, depth: false };
  const gl = canvas.getContext("webgl2", { ...plain, failIfMajorPerformanceCaveat: true });
  const names = gl?.getExtension("WEBGL_debug_renderer_info");
  if (gl && !SOFTWARE.test(gl.getParameter(names?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER)))
    return new GpuSurface(canvas, gl);
  if (gl) release(gl);
  return openFlat(canvas);
}

/**
 * A canvas keeps its first kind of context, so this puts a new one in its place.
 * @param {HTMLCanvasElement} canvas
 * @returns {Surface}
 */
export function openFlat(canvas) {
  const fresh = /** @type {HTMLCanvasElement} */ (canvas.cloneNode());
  canvas.replaceWith(fresh);
  return new FlatSurface(fresh);
}
