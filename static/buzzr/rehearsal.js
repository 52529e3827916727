/** Whoever opens a room arrives as its screen, and a rehearsal needs them in its one seat. */

/** @param {import("../rooms/room.js").Room} room */
export function mountRehearsal(room) {
  let begun = false;

  return async (/** @type {import("../rooms/types.js").State} */ { room: { settings, phase }, me }) => {
    if (begun || !settings.rehearsal || phase !== "lobby" || !me.host || me.role !== "screen") return;
    begun = true;
    await room.ask("leave");
    if ((await room.join({ role: "player", name: "You" })).ok) await room.ask("start_match");
  };
}
