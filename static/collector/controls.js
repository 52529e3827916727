/** Turns keys and a floating thumb stick into a direction. */

import { isTyping } from "../rooms/dom.js";
import { STEPS } from "./movement.js";

/** @typedef {{id: number, x: number, y: number, dx: number, dy: number}} Thumb The stick's base, and the way from it, in screen pixels. */

// Physical keys, so that WASD is in the same place on every layout.
/** @type {Record<string, [number, number]>} */
const KEYS = {
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  KeyW: [0, -1],
  KeyS: [0, 1],
  KeyA: [-1, 0],
  KeyD: [1, 0],
};
const STICK_PX = 44;
const DEAD_PX = 8;
const HEADINGS = 32;

/**
 * @param {HTMLElement} floor
 * @param {AbortSignal} signal
 * @param {() => void} onChange
 * @returns {{direction: () => {dx: number, dy: number}, thumb: () => Thumb | null}} as they are now
 */
export function mountControls(floor, signal, onChange) {
  /** @type {Set<string>} */
  const held = new Set();
  /** @type {Thumb | null} */
  let thumb = null;
  let direction = aim();

  function changed() {
    direction = aim();
    onChange();
  }

  addEventListener(
    "keydown",
    (event) => {
      if (!(event.code in KEYS) || isTyping(event) || floor.closest("[hidden], [inert]")) return;
      event.preventDefault();
      held.add(event.code);
      changed();
    },
    { signal },
  );
  addEventListener("keyup", ({ code }) => held.delete(code) && changed(), { signal });
  // The key comes up in another window, and the runner would slide for ever.
  addEventListener(
    "blur",
    () => {
      held.clear();
      thumb = null;
      changed();
    },
    { signal },
  );

  floor.onpointerdown = ({ pointerId, clientX, clientY, button }) => {
    if (button) return;
    floor.setPointerCapture(pointerId);
    thumb = { id: pointerId, x: clientX, y: clientY, dx: 0, dy: 0 };
    changed();
  };
  floor.onpointermove = ({ pointerId, clientX, clientY }) => {
    if (thumb?.id !== pointerId) return;
    const shrink = STICK_PX / Math.max(STICK_PX, Math.hypot(clientX - thumb.x, clientY - thumb.y));
    const [dx, dy] = [(clientX - thumb.x) * shrink, (clientY - thumb.y) * shrink];
    // The base trails the thumb, so that turning round never needs a long drag back.
    thumb = { id: pointerId, x: clientX - dx, y: clientY - dy, dx, dy };
    changed();
  };
  floor.onlostpointercapture = ({ pointerId }) => {
    if (thumb?.id !== pointerId) return;
    thumb = null;
    changed();
  };

  function aim() {
    if (thumb && Math.hypot(thumb.dx, thumb.dy) > DEAD_PX) {
      // A thumb trembles, and every distinct direction is a message.
      const step = (2 * Math.PI) / HEADINGS;
      const angle = Math.round(Math.atan2(thumb.dy, thumb.dx) / step) * step;
      return { dx: Math.round(Math.cos(angle) * STEPS), dy: Math.round(Math.sin(angle) * STEPS) };
    }
    /** @param {number} axis */
    const along = (axis) => Math.sign([...held].reduce((sum, code) => sum + KEYS[code][axis], 0)) * STEPS;
    return { dx: along(0), dy: along(1) };
  }

  return { direction: () => direction, thumb: () => thumb };
}
