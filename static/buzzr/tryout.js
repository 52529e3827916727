/** Trying a buzzer in the lobby. A press marks its seat ready, which starts nothing in a quiz. */

import { find, setText } from "../rooms/dom.js";
import { feelPress, onPress } from "./buzzer.js";
import { tried } from "./cues.js";

/**
 * A large room's roster scrolls, though never from under the host's pointer.
 * @param {number} seat
 */
function bringIntoView(seat) {
  const roster = find("#lobby [data-roster]");
  const row = roster.querySelector(`[data-key="${seat}"]`)?.getBoundingClientRect();
  const { top, bottom } = roster.getBoundingClientRect();
  if (row && (row.top < top || row.bottom > bottom) && !roster.matches(":hover, :focus-within")) {
    roster.scrollBy(0, row.top - top);
  }
}

/** @param {import("../rooms/room.js").Room} room */
export function mountTryout(room) {
  const tryout = find("#tryout");
  let pressed = false;
  /** @type {Set<number> | undefined} */
  let litBefore;

  onPress(room, find("button", tryout), () => {
    feelPress();
    pressed = true;
    // The TV only hears of changes, so a second press puts the light out before it lights it again.
    if (room.state?.me.ready) room.ask("set_ready", { ready: false }, { quiet: true });
    else room.refresh();
  });

  return (/** @type {import("../rooms/types.js").State} */ { room: { phase, seats, settings }, me }) => {
    tryout.hidden = phase !== "lobby" || me.seat === undefined || settings.rehearsal;
    setText(find("p", tryout), me.ready ? "✓ Your buzzer works" : "Try your buzzer, and watch the TV");
    if (pressed && !me.ready) {
      pressed = false;
      room.ask("set_ready", { ready: true }, { resend: false, quiet: true });
    }
    if (me.role !== "screen") return;
    const lit = (seats ?? []).filter(({ ready }) => ready).map(({ seat }) => seat);
    const newest = lit.findLast((seat) => litBefore && !litBefore.has(seat));
    litBefore = new Set(lit);
    if (newest === undefined) return;
    tried();
    bringIntoView(newest);
  };
}
