/** The worker behind `FlatSurface`. It gets a canvas and then frames, and answers when it has drawn each. */

/** @type {OffscreenCanvasRenderingContext2D} */
let pen;
/** @type {ImageBitmap[]} */
const pictures = [];
/** @type {string[]} */
let colours = [];

/** @type {((number: number, x: number, y: number, a: number, b: number) => void)[]} by kind of stroke */
const STROKES = [
  function fill(colour, left, top, width, height) {
    pen.fillStyle = colours[colour];
    pen.fillRect(left, top, width, height);
  },
  function put(picture, left, top, alpha) {
    if (alpha < 1) pen.globalAlpha = alpha;
    pen.drawImage(pictures[picture], left, top);
    if (alpha < 1) pen.globalAlpha = 1;
  },
  function stretch(picture, x, y, dx, dy) {
    const [image, length] = [pictures[picture], Math.hypot(dx, dy)];
    const [cos, sin] = [dx / length, dy / length];
    pen.setTransform(cos, sin, -sin, cos, x, y);
    pen.drawImage(image, 0, -image.height / 2, length, image.height);
    pen.resetTransform();
  },
];

/** @param {import("./flat.js").Frame} frame */
function draw(frame) {
  const { width, height, strokes } = frame;
  if (width !== pen.canvas.width || height !== pen.canvas.height)
    Object.assign(pen.canvas, { width, height });
  pen.imageSmoothingEnabled = false;
  for (const old of pictures.splice(frame.kept, pictures.length, ...frame.added)) old.close();
  colours = frame.colours;
  for (let at = 0; at < strokes.length; at += 6)
    STROKES[strokes[at]](strokes[at + 1], strokes[at + 2], strokes[at + 3], strokes[at + 4], strokes[at + 5]);
}

addEventListener("message", ({ data }) => {
  if (pen) {
    draw(data);
    postMessage("drawn");
  } else pen = data.getContext("2d", { alpha: false });
});
