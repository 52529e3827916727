/**
 * A `Surface` on a 2D canvas. With no graphics chip, filling pixels takes most of a frame, so this only lists
 * the strokes. A worker, `brush.js`, makes them, while the page gets on with keys and messages.
 */

import { find } from "../rooms/dom.js";

/** @typedef {{width: number, height: number, number: number}} Picture */
/**
 * @typedef {object} Frame
 * @property {number} width
 * @property {number} height
 * @property {number} kept how many of the pictures sent so far are still in use
 * @property {ImageBitmap[]} added numbered on from those
 * @property {string[]} colours
 * @property {Float32Array} strokes each is its kind, a colour's or picture's number, and four measures
 */

const [FILL, PUT, STRETCH] = [0, 1, 2];
const RETRY_MS = 1000;

export class FlatSurface {
  lost = false;
  full = false;
  #size = { width: 0, height: 0 };
  #kept = 0;
  /** @type {ImageBitmap[]} */
  #added = [];
  /** @type {string[]} */
  #colours = [];
  /** @type {number[]} */
  #strokes = [];
  /** @type {number[] | null} the latest whole frame, so that a slow worker skips frames and never lags */
  #waiting = null;
  #busy = false;
  #worker;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.#worker = new Worker(canvas.dataset.brush ?? "");
    this.#worker.onmessage = () => {
      this.#busy = false;
      this.#send();
    };
    const notice = find("[data-unloaded]");
    this.#worker.onerror = () => {
      notice.hidden = false;
      setTimeout(() => Object.assign(this, { lost: true }), RETRY_MS);
    };
    this.#worker.addEventListener("message", () => Object.assign(notice, { hidden: true }), { once: true });
    const offscreen = canvas.transferControlToOffscreen();
    this.#worker.postMessage(offscreen, [offscreen]);
  }

  /** @param {number} width @param {number} height */
  resize(width, height) {
    this.#size = { width, height };
  }

  forget() {
    this.#kept = 0;
    this.#added = [];
  }

  /** @param {OffscreenCanvas} picture @returns {Picture} */
  keep(picture) {
    const number = this.#kept + this.#added.push(picture.transferToImageBitmap()) - 1;
    return { width: picture.width, height: picture.height, number };
  }

  /** @param {string} colour @param {number} left @param {number} top @param {number} width @param {number} height */
  fill(colour, left, top, width, height) {
    if (!this.#colours.includes(colour)) this.#colours.push(colour);
    this.#strokes.push(FILL, this.#colours.indexOf(colour), left, top, width, height);
  }

  /** @param {Picture} sprite @param {number} left @param {number} top @param {number} alpha */
  put({ number }, left, top, alpha) {
    this.#strokes.push(PUT, number, left, top, alpha, 0);
  }

  /** @param {Picture} sprite @param {number} x @param {number} y @param {number} dx @param {number} dy */
  stretch({ number }, x, y, dx, dy) {
    this.#strokes.push(STRETCH, number, x, y, dx, dy);
  }

  show() {
    this.#waiting = this.#strokes;
    this.#strokes = [];
    this.#send();
  }

  close() {
    this.#worker.terminate();
  }

  #send() {
    if (this.#busy || !this.#waiting) return;
    const [added, strokes] = [this.#added, new Float32Array(this.#waiting)];
    /** @type {Frame} */
    const frame = { ...this.#size, kept: this.#kept, added, colours: this.#colours, strokes };
    this.#worker.postMessage(frame, added);
    this.#kept += added.length;
    this.#added = [];
    this.#waiting = null;
    this.#busy = true;
  }
}
