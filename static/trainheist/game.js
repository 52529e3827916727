/** A live match, for players and screens. */

import { find, setText } from "../rooms/dom.js";
import { Board } from "./board.js";
import { spoken } from "./log.js";
import { Turns } from "./turns.js";

/** @import { Own, View } from "./types.js" */

// Long enough for the last stunt, and to read who won.
const ENDING_MS = 5000;
const URGENT_SECONDS = 10;
const LAST_CALL_MS = 1500;

/**
 * @param {import("../rooms/room.js").Room} room
 * @returns {import("../rooms/page.js").Game}
 */
export default function mount(room) {
  const board = new Board(find(".th-table"));
  const turns = new Turns(room, find(".th-panel"), board.stage);
  const timer = find(".th-timer");
  let shownMatch = "";
  let ending = 0;

  function tick() {
    /** @type {View | null} */
    const view = room.state?.view;
    const leftMs = view?.phase === "schemin" && view.due_ms !== null ? view.due_ms - room.now() : null;
    timer.hidden = leftMs === null;
    if (leftMs === null) return;
    setText(timer, Math.max(0, Math.ceil(leftMs / 1000)));
    timer.classList.toggle("th-urgent", leftMs < URGENT_SECONDS * 1000);
    // Three cards that were picked but not locked beat a random plan.
    if (leftMs < LAST_CALL_MS && room.connected && room.state?.room.settings.planning_seconds)
      turns.planner.lock();
  }
  room.every(250, tick);
  room.signal.addEventListener("abort", () => {
    clearTimeout(ending);
    turns.stop();
  });

  /** @param {View} view @param {boolean} host */
  function offerStandIns({ bandits, phase }, host) {
    bandits.forEach(({ seat, presence }, bandit) => {
      const row = board.roster.rows[bandit];
      const button = find(".th-stand-in", row);
      button.hidden = !host || presence !== "left" || phase === "finished" || row.dataset.state === "Out";
      button.onclick = () => room.ask("stand_in", { seat }, { quiet: true });
    });
  }

  return {
    render(state) {
      const { match } = state.room;
      if (!match) return turns.stop();
      /** @type {{view: View, private: Own | null}} */
      const { view, private: own } = state;
      if (match.id !== shownMatch) {
        shownMatch = match.id;
        clearTimeout(ending);
        ending = 0;
        board.reset();
        const link = find("#th-replay");
        link.setAttribute("href", link.dataset.pattern?.replace("MATCH", match.id) ?? "");
      }
      if (view.phase === "finished" && board.frame && board.frame.phase !== "finished") {
        ending = setTimeout(() => {
          ending = 0;
          room.refresh();
        }, ENDING_MS);
      }
      turns.panel.hidden = state.me.seat === undefined;
      board.show(view, own?.bandit ?? null);
      turns.show(match.id, view, own);
      // The podium shows loot, and the poorest can win.
      if (view.verdict) find("#th-why").replaceChildren(...spoken(view.verdict, view.bandits));
      offerStandIns(view, state.me.host);
      tick();
    },
    holdsPodium: () => ending !== 0,
  };
}
