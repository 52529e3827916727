/** The floor, its grid and its walls. They cover the canvas, so nothing has to wipe it. */

const NIGHT = "#070720ff";
const FLOOR = "#0d1140ff";
const LINE = "#1d2570ff";
const SQUARE = 80;
const LINE_WIDTH = 2;
// Faint bands, one on another, make the glow. A stretched gradient is slow without a graphics chip.
const WALL = [
  { reach: 16, colour: "#ff5c9d0c" },
  { reach: 12, colour: "#ff5c9d14" },
  { reach: 9, colour: "#ff5c9d1c" },
  { reach: 6, colour: "#ff5c9d28" },
  { reach: 4, colour: "#ff5c9d38" },
  { reach: 2, colour: "#ff8cbaff" },
];

/**
 * @param {import("./surface.js").Surface} surface
 * @param {import("./camera.js").Camera} camera
 * @param {{width: number, height: number}} arena
 */
export function paintGround(surface, { corner, zoom, width, height }, arena) {
  const across = Math.round(arena.width * zoom);
  const down = Math.round(arena.height * zoom);
  // The part of the floor that shows.
  const left = Math.max(0, corner.x);
  const top = Math.max(0, corner.y);
  const right = Math.min(width, corner.x + across);
  const bottom = Math.min(height, corner.y + down);

  if (top > 0) surface.fill(NIGHT, 0, 0, width, top);
  if (bottom < height) surface.fill(NIGHT, 0, bottom, width, height - bottom);
  if (left > 0) surface.fill(NIGHT, 0, top, left, bottom - top);
  if (right < width) surface.fill(NIGHT, right, top, width - right, bottom - top);
  surface.fill(FLOOR, left, top, right - left, bottom - top);

  const step = SQUARE * zoom;
  const thick = Math.max(1, Math.round(LINE_WIDTH * zoom));
  for (let x = corner.x + Math.floor((left - corner.x) / step) * step; x < right - 1; x += step)
    surface.fill(LINE, Math.round(x), top, thick, bottom - top);
  for (let y = corner.y + Math.floor((top - corner.y) / step) * step; y < bottom - 1; y += step)
    surface.fill(LINE, left, Math.round(y), right - left, thick);

  for (const { reach, colour } of WALL) {
    const half = Math.max(1, Math.round(reach * zoom));
    const [x, y] = [corner.x - half, corner.y - half];
    if (corner.y + half > 0) surface.fill(colour, x, y, across + 2 * half, 2 * half);
    if (y + down < height) surface.fill(colour, x, y + down, across + 2 * half, 2 * half);
    if (corner.x + half > 0) surface.fill(colour, x, y + 2 * half, 2 * half, down - 2 * half);
    if (x + across < width) surface.fill(colour, x + across, y + 2 * half, 2 * half, down - 2 * half);
  }
}
