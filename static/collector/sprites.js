/**
 * What everything in the arena looks like. Curves, glows and text are slow to draw and a scaled copy is slow too,
 * so each look is drawn once, at the size that it is shown, and from then on copied pixel for pixel.
 */

import { isolated } from "../rooms/dom.js";

/** @typedef {OffscreenCanvasRenderingContext2D} Pen Its origin is the middle of the sprite, and its unit the arena's. */

const BURST_STEPS = 16;
const INK = "#1a0f3a";
const ORB_COLOURS = ["#6cc4ff", "#ffd23f", "#6dff8f", "#ff6ee7"];
const [BOOST, MAGNET] = [2, 3];
const TURN = 2 * Math.PI;
const LOOKS = 16;
// Radii, in screen pixels.
const [STICK_PX, KNOB_PX] = [51, 24];
const NAME_EMS = 9;
// A rem grows with the screen, so this can be read on a phone in the hand and on a TV across a room.
const SMALLEST_NAME_REMS = 0.8;

// Each kind has its own mark, so that none is told by colour alone. They fit an orb of radius 21.
const MARKS = [
  "",
  "M0-15 4.5-5 15-4 7 3 9.5 14 0 8-9.5 14-7 3-15-4-4.5-5Z",
  "M4-16-10 3H-1L-4 16 10-3H1Z",
  "M-13-12H-5V2A5 5 0 0 0 5 2V-12H13V2A13 13 0 0 1-13 2Z",
];

export class Sprites {
  /** @type {Record<string, Map<string | number, import("./surface.js").Sprite>>} by sort, then by what tells them apart */
  #drawn = {};
  #pen = /** @type {Pen} */ (new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true }));
  #measures;
  #surface;
  #ahead;

  /**
   * @param {import("./surface.js").Surface} surface
   * @param {import("./world.js").World} world
   * @param {import("./camera.js").Camera} camera
   */
  constructor(surface, world, { scale, zoom }) {
    surface.forget(zoom);
    this.#surface = surface;
    this.#measures = world.measures;
    this.#ahead = this.#drawAll(world);
    this.scale = scale;
    this.zoom = zoom;
    const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
    this.nameSize = Math.max(21, (SMALLEST_NAME_REMS * rem) / scale);
  }

  /** Two a frame has them all ready by the end of the countdown. */
  drawAhead() {
    this.#ahead.next();
    this.#ahead.next();
  }

  /** @param {import("./world.js").World} world */
  *#drawAll(world) {
    for (const kind of ORB_COLOURS.keys()) {
      for (let percent = 10; percent <= 108; percent += percent < 90 ? 10 : 2)
        yield this.orb(kind, percent / 100);
      for (let step = 0; step <= BURST_STEPS; step++) yield this.burst(kind, step / BURST_STEPS);
      yield this.points(kind);
    }
    for (let angle = 0; angle < TURN; angle += TURN / LOOKS)
      yield this.eyes(Math.cos(angle), Math.sin(angle));
    yield this.magnet();
    yield this.tail("", true);
    for (const runner of world.runners.values()) {
      yield this.body(runner.colour, runner === world.me);
      yield this.tail(runner.colour, false);
      yield this.name(runner.name, runner.away);
    }
  }

  /** @param {number} kind @param {number} size 1 is its usual size */
  orb(kind, size) {
    // Small steps for the pulse, and larger ones for growing and shrinking, which are over quickly.
    const percent = size > 0.9 ? 2 * Math.round(size * 50) : 10 * Math.ceil(size * 10 || 1);
    const radius = (this.#measures.orb_radius * (kind ? 1.73 : 1) * percent) / 100;
    return this.#sprite("orb", kind * 1000 + percent, 5 * radius, 5 * radius, (pen) => {
      glow(pen, 2.5 * radius, ORB_COLOURS[kind]);
      pen.scale(radius / 21, radius / 21);
      const shine = pen.createRadialGradient(-6, -7, 2, 0, 0, 21);
      shine.addColorStop(0, "#fff");
      shine.addColorStop(kind ? 0.5 : 1, ORB_COLOURS[kind]);
      disc(pen, 0, 0, 21, shine);
      pen.fillStyle = INK;
      pen.fill(new Path2D(MARKS[kind]));
    });
  }

  /** @param {number} kind @param {number} spread how far it has opened, from 0 to 1 */
  burst(kind, spread) {
    const step = Math.round(spread * BURST_STEPS);
    const reach = 12 + (step / BURST_STEPS) * (kind ? 80 : 44);
    const sparks = (step / BURST_STEPS) * 62;
    const side = 2 * Math.max(reach, sparks) + 8;
    return this.#sprite("burst", kind * 100 + step, side, side, (pen) => {
      ring(pen, reach, ORB_COLOURS[kind], 4);
      for (let angle = TURN / 16; angle < TURN; angle += TURN / 8)
        disc(pen, Math.cos(angle) * sparks, Math.sin(angle) * sparks, 3, ORB_COLOURS[kind]);
    });
  }

  /** @param {number} kind */
  points(kind) {
    const size = kind ? 34 : 24;
    const text = `+${this.#measures.values[kind]}`;
    return this.#text("points", kind, text, size, `${size}px Bungee, sans-serif`, ORB_COLOURS[kind]);
  }

  /** @param {string} name @param {boolean} away */
  name(name, away) {
    const sort = away ? "away" : "name";
    const drawn = this.#drawn[sort]?.get(name);
    if (drawn) return drawn;
    const font = `800 ${this.nameSize}px Nunito, system-ui, sans-serif`;
    this.#pen.font = font;
    const text = isolated(shortened(this.#pen, name, NAME_EMS * this.nameSize)) + (away ? " (away)" : "");
    return this.#text(sort, name, text, this.nameSize, font, "#fff");
  }

  /** @param {string} colour @param {boolean} own */
  body(colour, own) {
    const radius = this.#measures.runner_radius;
    const side = Math.max(4.6 * radius, own ? 2 * this.#measures.reach + 4 : 0);
    return this.#sprite(own ? "own" : "body", colour, side, side, (pen) => {
      glow(pen, 2.3 * radius, colour);
      disc(pen, 0, 0, radius, colour);
      if (!own) return;
      ring(pen, radius, "#fff", 4);
      ring(pen, this.#measures.reach, "#ffffff50", 2);
    });
  }

  /** @param {number} dx @param {number} dy where they look */
  eyes(dx, dy) {
    const look = dx || dy ? Math.round((Math.atan2(dy, dx) / TURN) * LOOKS) : LOOKS;
    return this.#sprite("eyes", look, 42, 30, (pen) => {
      const angle = (look / LOOKS) * TURN;
      const [x, y] = look === LOOKS ? [0, 0] : [Math.cos(angle), Math.sin(angle)];
      for (const side of [-7.5, 7.5]) {
        disc(pen, side + x * 5, y * 5 - 2, 6.5, "#fff");
        disc(pen, side + x * 8, y * 8 - 2, 3.5, INK);
      }
    });
  }

  magnet() {
    const reach = this.#measures.magnet_reach;
    return this.#sprite("magnet", 0, 2 * reach + 4, 2 * reach + 4, (pen) =>
      ring(pen, reach, `${ORB_COLOURS[MAGNET]}aa`, 3),
    );
  }

  stick() {
    const radius = STICK_PX / this.scale;
    return this.#sprite("stick", 0, 2.1 * radius, 2.1 * radius, (pen) => {
      disc(pen, 0, 0, radius, "#ffffff14");
      ring(pen, radius, "#fff6", 2 / this.scale);
    });
  }

  knob() {
    const radius = KNOB_PX / this.scale;
    return this.#sprite("knob", 0, 2 * radius, 2 * radius, (pen) => disc(pen, 0, 0, radius, "#fffa"));
  }

  /**
   * A comet's tail, from its head on the left. Its edges are soft, so that it can be stretched and turned crudely.
   * @param {string} colour @param {boolean} boosted
   */
  tail(colour, boosted) {
    const half = this.#measures.runner_radius;
    return this.#sprite("tail", boosted ? BOOST : colour, 8 * half, 2 * half, (pen) => {
      pen.translate(-4 * half, 0);
      pen.scale(8, 1);
      pen.globalAlpha = boosted ? 1 : 0.55;
      glow(pen, half, boosted ? ORB_COLOURS[BOOST] : colour, [1, 0.9, 0.7, 0.35, 0]);
    });
  }

  /**
   * @param {string} sort @param {string | number} key
   * @param {string} text @param {number} size @param {string} font @param {string} colour
   */
  #text(sort, key, text, size, font, colour) {
    const drawn = this.#drawn[sort]?.get(key);
    if (drawn) return drawn;
    if (!document.fonts.check(font, text))
      document.fonts.load(font, text).then(() => this.#drawn[sort].delete(key));
    this.#pen.font = font;
    const { width } = this.#pen.measureText(text);
    return this.#sprite(sort, key, width + size / 2, 1.6 * size, (pen) => {
      Object.assign(pen, { font, textAlign: "center", textBaseline: "middle", lineJoin: "round" });
      // The outline keeps it readable over whatever lies beneath.
      Object.assign(pen, { fillStyle: colour, strokeStyle: "#0d1140", lineWidth: size / 4 });
      pen.strokeText(text, 0, 0);
      pen.fillText(text, 0, 0);
    });
  }

  /**
   * @param {string} sort @param {string | number} key
   * @param {number} width @param {number} height @param {(pen: Pen) => void} paint
   */
  #sprite(sort, key, width, height, paint) {
    this.#drawn[sort] ??= new Map();
    let sprite = this.#drawn[sort].get(key);
    if (sprite) return sprite;
    const [pen, zoom] = [this.#pen, this.zoom];
    // Even, so that its middle lies between pixels at every size.
    const [x, y] = [width, height].map((length) => Math.ceil((length * zoom) / 2));
    Object.assign(pen.canvas, { width: 2 * x, height: 2 * y });
    pen.setTransform(zoom, 0, 0, zoom, x, y);
    paint(pen);
    sprite = this.#surface.keep(pen.canvas);
    this.#drawn[sort].set(key, sprite);
    return sprite;
  }
}

/** @param {Pen} pen @param {string} text @param {number} width */
function shortened(pen, text, width) {
  if (pen.measureText(text).width <= width) return text;
  const starts = Array.from(new Intl.Segmenter().segment(text), ({ index }) => `${text.slice(0, index)}…`);
  return starts.findLast((start) => pen.measureText(start).width <= width) ?? "…";
}

/** @param {Pen} pen @param {number} x @param {number} y @param {number} radius @param {Pen["fillStyle"]} style */
function disc(pen, x, y, radius, style) {
  pen.fillStyle = style;
  pen.beginPath();
  pen.arc(x, y, radius, 0, TURN);
  pen.fill();
}

/** @param {Pen} pen @param {number} radius @param {string} strokeStyle @param {number} lineWidth */
function ring(pen, radius, strokeStyle, lineWidth) {
  Object.assign(pen, { strokeStyle, lineWidth }).beginPath();
  pen.arc(0, 0, radius, 0, TURN);
  pen.stroke();
}

/** Only on an empty sprite. @param {Pen} pen @param {number} radius @param {string} colour */
function glow(pen, radius, colour, alphas = [0.75, 0.55, 0.29, 0.11, 0]) {
  const fade = pen.createRadialGradient(0, 0, 0, 0, 0, radius);
  for (const [stop, alpha] of alphas.entries()) fade.addColorStop(stop / 4, `rgb(0 0 0 / ${alpha})`);
  for (const style of [fade, colour]) {
    pen.fillStyle = style;
    pen.fillRect(-radius, -radius, 2 * radius, 2 * radius);
    pen.globalCompositeOperation = style === fade ? "source-in" : "source-over";
  }
}
