/** The one giant button. */

import { isTyping, setText } from "../rooms/dom.js";
import { tone } from "../rooms/sound.js";

/** @typedef {import("./views.js").View} View */
/** @typedef {import("./views.js").Own} Own */

export function feelPress() {
  if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(60);
  tone({ hz: 440, toHz: 660, wave: "square", gain: 0.05 });
}

/**
 * @param {import("../rooms/room.js").Room} room
 * @param {HTMLElement} button
 * @param {(event: Event) => void} press
 */
export function onPress(room, button, press) {
  button.onpointerdown = press;
  // Enter and screen readers click with no pointer.
  button.onclick = (event) => event.detail === 0 && press(event);
  button.oncontextmenu = (event) => event.preventDefault();
  addEventListener(
    "keydown",
    (event) => {
      if (event.code !== "Space" || !button.offsetParent || isTyping(event)) return;
      // In the lobby, Space also has other buttons to press.
      if (event.target !== button && document.activeElement?.matches("#lobby :is(button, summary)")) return;
      event.preventDefault();
      if (!event.repeat) press(event);
    },
    { signal: room.signal },
  );
}

/**
 * @param {import("../rooms/room.js").Room} room
 * @param {HTMLElement} button
 */
export function mountBuzzer(room, button) {
  let lightsAt = Infinity;
  let pressedStep = -1;
  let lighting = 0;

  /** @param {Event} event its time is when the finger landed, however long the page took to notice */
  async function press({ timeStamp }) {
    /** @type {View | undefined} */
    const view = room.state?.view;
    if (!view || !button.offsetParent || pressedStep === view.step) return;
    const early = room.now(timeStamp) < lightsAt;
    if (early && !view.early_lockout) return;
    // Never sent again: by the time the link is back, the race is over.
    const fields = { opening: view.opening, pressed_ms: timeStamp, early };
    const sent = room.act("buzz", fields, { resend: false, quiet: true });
    if (early) return;
    feelPress();
    if (view.phase === "warmup") return;
    pressedStep = view.step;
    room.refresh();
    if (!(await sent).ok && pressedStep === view.step) {
      pressedStep = -1;
      room.refresh();
    }
  }

  onPress(room, button, press);
  room.on("joined", () => {
    pressedStep = -1;
  });

  /** Returns what the button says. */
  return (/** @type {View} */ view, /** @type {Own} */ own) => {
    const now = room.now();
    const lockedUntil = own.locked_until_ms ?? 0;
    lightsAt = own.can_buzz ? Math.max(view.question?.opens_at_ms ?? 0, lockedUntil) : Infinity;
    if (view.phase === "warmup") lightsAt = -Infinity;
    if (pressedStep !== view.step) pressedStep = -1;
    const buzzed = view.phase === "open" && (own.buzzed || pressedStep === view.step);
    const lit = now >= lightsAt && !buzzed;
    clearTimeout(lighting);
    const changesAt = lockedUntil > now ? lockedUntil : lightsAt;
    if (changesAt > now && changesAt < Infinity) lighting = setTimeout(() => room.refresh(), changesAt - now);
    const label = lit ? "Buzz!" : buzzed ? "Buzzed" : lockedUntil > now ? "Too soon!" : "Get ready…";
    button.classList.toggle("lit", lit);
    setText(button, label);
    return label;
  };
}
