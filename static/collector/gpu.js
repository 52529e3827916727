/** A `Surface` on WebGL. All sprites share one texture, so a frame is one list of quads and one call. */

/** @typedef {{left: number, top: number, width: number, height: number}} Patch of the texture */

const VERTEX = `#version 300 es
layout(location = 0) in vec2 corner;
layout(location = 1) in vec3 originAndAlpha;
layout(location = 2) in vec4 edges;
layout(location = 3) in vec4 source;
uniform vec2 screen;
out vec3 texelAndAlpha;
void main() {
  vec2 place = originAndAlpha.xy + corner.x * edges.xy + corner.y * edges.zw;
  gl_Position = vec4((place / screen - 0.5) * vec2(2, -2), 0, 1);
  texelAndAlpha = vec3(source.xy + corner * source.zw, originAndAlpha.z);
}`;
const FRAGMENT = `#version 300 es
precision highp float;
uniform sampler2D sheet;
in vec3 texelAndAlpha;
out vec4 colour;
void main() {
  colour = texelFetch(sheet, ivec2(texelAndAlpha.xy), 0) * texelAndAlpha.z;
}`;
// The sizes of a quad's attributes, from location 1.
const FIELDS = [3, 4, 4];
const QUAD = 11;
const QUADS_A_CALL = 1024;

// A square this many of the arena's units across holds every sprite of a match of 32.
const SHEET_UNITS = 1800;
// Names keep their size when the arena is small. Every WebGL 2 allows this much.
const SMALLEST_SHEET = 2048;
const GROWTH = 1.25;
const COLUMN = 16;

export class GpuSurface {
  lost = false;
  full = false;
  #quads = new Float32Array(QUADS_A_CALL * QUAD);
  #used = 0;
  /** @type {WebGLTexture | null} */
  #sheet = null;
  #side = 0;
  /** How far down each column of the sheet is taken. */
  #depths = new Uint16Array();
  /** @type {Map<string, Patch>} */
  #colours = new Map();
  #gl;
  #screen;

  /** @param {HTMLCanvasElement} canvas @param {WebGL2RenderingContext} gl */
  constructor(canvas, gl) {
    this.canvas = canvas;
    this.#gl = gl;
    canvas.addEventListener("webglcontextlost", () => {
      this.lost = true;
    });
    const program = link(gl);
    this.lost = !program;
    this.#screen = program && gl.getUniformLocation(program, "screen");
    gl.useProgram(program);
    describeQuads(gl);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
  }

  /** @param {number} width @param {number} height */
  resize(width, height) {
    const gl = this.#gl;
    Object.assign(this.canvas, { width, height });
    // A browser that is short of memory gives a smaller buffer than the canvas.
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.uniform2f(this.#screen, width, height);
  }

  /** @param {number} zoom */
  forget(zoom) {
    const gl = this.#gl;
    // Large text can need more than is usual.
    const outgrown = this.full ? this.#side * GROWTH : 0;
    const wanted = Math.ceil(Math.max(SMALLEST_SHEET, SHEET_UNITS * zoom, outgrown));
    this.#side = Math.min(wanted, gl.getParameter(gl.MAX_TEXTURE_SIZE));
    // A smaller one would fill up again and again.
    this.lost ||= this.#side < wanted;
    gl.deleteTexture(this.#sheet);
    this.#sheet = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, this.#sheet);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, this.#side, this.#side);
    this.#depths = new Uint16Array(Math.floor(this.#side / COLUMN));
    this.#colours.clear();
    this.full = false;
  }

  /** @param {OffscreenCanvas} picture */
  keep(picture) {
    const patch = this.#reserve(picture.width, picture.height);
    const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (picture.getContext("2d"));
    // Safari 16 takes pixels, but not an OffscreenCanvas.
    if (!this.full) this.#upload(patch, pen.getImageData(0, 0, picture.width, picture.height));
    return patch;
  }

  /** @param {string} colour @param {number} left @param {number} top @param {number} width @param {number} height */
  fill(colour, left, top, width, height) {
    this.#add(this.#colours.get(colour) ?? this.#mix(colour), left, top, 1, width, 0, 0, height);
  }

  /** @param {Patch} sprite @param {number} left @param {number} top @param {number} alpha */
  put(sprite, left, top, alpha) {
    this.#add(sprite, left, top, alpha, sprite.width, 0, 0, sprite.height);
  }

  /** @param {Patch} sprite @param {number} x @param {number} y @param {number} dx @param {number} dy */
  stretch(sprite, x, y, dx, dy) {
    const share = sprite.height / Math.sqrt(dx * dx + dy * dy);
    this.#add(sprite, x + (dy * share) / 2, y - (dx * share) / 2, 1, dx, dy, -dy * share, dx * share);
  }

  show() {
    const gl = this.#gl;
    gl.bufferData(gl.ARRAY_BUFFER, this.#quads, gl.STREAM_DRAW, 0, this.#used);
    gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, this.#used / QUAD);
    this.#used = 0;
  }

  close() {
    release(this.#gl);
  }

  /**
   * @param {Patch} patch @param {number} x @param {number} y @param {number} alpha
   * @param {number} topX @param {number} topY @param {number} sideX @param {number} sideY two edges from that corner
   */
  #add(patch, x, y, alpha, topX, topY, sideX, sideY) {
    if (this.#used === this.#quads.length) this.show();
    const quads = this.#quads;
    let at = this.#used;
    quads[at++] = x;
    quads[at++] = y;
    quads[at++] = alpha;
    quads[at++] = topX;
    quads[at++] = topY;
    quads[at++] = sideX;
    quads[at++] = sideY;
    quads[at++] = patch.left;
    quads[at++] = patch.top;
    quads[at++] = patch.width;
    quads[at++] = patch.height;
    this.#used = at;
  }

  /** A patch of no size, in the middle of one texel. @param {string} colour */
  #mix(colour) {
    const { left, top } = this.#reserve(1, 1);
    const bytes = Uint8ClampedArray.from(colour.match(/\w\w/g) ?? [], (pair) => Number.parseInt(pair, 16));
    this.#upload({ left, top }, new ImageData(bytes, 1));
    const patch = { left: left + 0.5, top: top + 0.5, width: 0, height: 0 };
    this.#colours.set(colour, patch);
    return patch;
  }

  /** @param {{left: number, top: number}} place @param {ImageData} pixels */
  #upload({ left, top }, pixels) {
    const gl = this.#gl;
    gl.texSubImage2D(gl.TEXTURE_2D, 0, left, top, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  }

  /** The highest free place. @param {number} width @param {number} height @returns {Patch} */
  #reserve(width, height) {
    // A turned quad's rim can read one texel past its patch, so blank ones lie between patches.
    const [depths, span] = [this.#depths, Math.ceil((width + 1) / COLUMN)];
    const best = { column: 0, top: this.#side };
    for (let column = 0; column + span <= depths.length; column++) {
      let top = 0;
      for (let at = column; at < column + span; at++) top = Math.max(top, depths[at]);
      if (top < best.top) Object.assign(best, { column, top });
    }
    this.full ||= best.top + height + 1 >= this.#side;
    if (this.full) return { left: 0, top: 0, width: 0, height: 0 };
    depths.fill(best.top + height + 1, best.column, best.column + span);
    return { left: best.column * COLUMN + 1, top: best.top + 1, width, height };
  }
}

/** Its memory goes now, and not at some later collection. @param {WebGL2RenderingContext} gl */
export function release(gl) {
  gl.getExtension("WEBGL_lose_context")?.loseContext();
}

/** @param {WebGL2RenderingContext} gl */
function link(gl) {
  const program = gl.createProgram();
  for (const [kind, source] of [
    [gl.VERTEX_SHADER, VERTEX],
    [gl.FRAGMENT_SHADER, FRAGMENT],
  ]) {
    const shader = gl.createShader(Number(kind));
    if (!shader) return null;
    gl.shaderSource(shader, String(source));
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  return gl.getProgramParameter(program, gl.LINK_STATUS) ? program : null;
}

/** It leaves the buffer for quads bound. @param {WebGL2RenderingContext} gl */
function describeQuads(gl) {
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, Float32Array.of(0, 0, 1, 0, 0, 1, 1, 1), gl.STATIC_DRAW);
  gl.enableVertexAttribArray(0);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  const bytes = Float32Array.BYTES_PER_ELEMENT;
  let offset = 0;
  for (const [index, size] of FIELDS.entries()) {
    gl.enableVertexAttribArray(index + 1);
    gl.vertexAttribPointer(index + 1, size, gl.FLOAT, false, QUAD * bytes, offset * bytes);
    gl.vertexAttribDivisor(index + 1, 1);
    offset += size;
  }
}
