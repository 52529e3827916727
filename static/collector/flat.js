/** A `Surface` on a 2D canvas. */

export class FlatSurface {
  lost = false;
  full = false;
  #turned = false;
  #context;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.#context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
  }

  /** @param {number} width @param {number} height */
  resize(width, height) {
    Object.assign(this.canvas, { width, height });
    this.#context.imageSmoothingEnabled = false;
  }

  forget() {}

  /** @param {OffscreenCanvas} picture */
  keep(picture) {
    return { width: picture.width, height: picture.height, image: picture.transferToImageBitmap() };
  }

  /** @param {string} colour @param {number} left @param {number} top @param {number} width @param {number} height */
  fill(colour, left, top, width, height) {
    this.#straighten();
    this.#context.fillStyle = colour;
    this.#context.fillRect(left, top, width, height);
  }

  /** @param {{image: ImageBitmap}} sprite @param {number} left @param {number} top @param {number} alpha */
  put({ image }, left, top, alpha) {
    this.#straighten();
    if (alpha < 1) this.#context.globalAlpha = alpha;
    this.#context.drawImage(image, left, top);
    if (alpha < 1) this.#context.globalAlpha = 1;
  }

  /**
   * @param {{image: ImageBitmap, height: number}} sprite
   * @param {number} x @param {number} y @param {number} dx @param {number} dy
   */
  stretch({ image, height }, x, y, dx, dy) {
    const length = Math.sqrt(dx * dx + dy * dy);
    const [cos, sin] = [dx / length, dy / length];
    this.#turned = true;
    this.#context.setTransform(cos, sin, -sin, cos, x, y);
    this.#context.drawImage(image, 0, -height / 2, length, height);
  }

  show() {}

  close() {}

  #straighten() {
    if (this.#turned) this.#context.resetTransform();
    this.#turned = false;
  }
}
