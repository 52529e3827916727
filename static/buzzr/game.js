/** Chooses which of Buzzr's sections this device shows. */

import { find, setText } from "../rooms/dom.js";
import { mountBilling } from "./billing.js";
import { mountControls } from "./controls.js";
import { mountDesk } from "./desk.js";
import { mountPad } from "./pad.js";
import { mountRehearsal } from "./rehearsal.js";
import { mountStage } from "./stage.js";
import { mountTryout } from "./tryout.js";

/** @typedef {import("../rooms/types.js").State} State */
/** @typedef {(state: State) => string | void} Draw returns what a screen reader should say */

/** @type {[id: string, mount: (room: import("../rooms/room.js").Room, section: HTMLElement) => Draw, isWanted: (state: State) => boolean][]} */
const SECTIONS = [
  ["stage", mountStage, ({ me, room }) => me.role === "screen" || room.settings.rehearsal],
  ["pad", mountPad, (state) => Boolean(state.private)],
  ["desk", mountDesk, ({ me }) => me.role === "host"],
  ["controls", mountControls, ({ me, view }) => me.host && Boolean(view.controls)],
];

/**
 * @param {import("../rooms/room.js").Room} room
 * @returns {import("../rooms/page.js").Game}
 */
export default function mount(room) {
  const lobby = [mountBilling(room), mountTryout(room), mountRehearsal(room)];
  /** @type {Record<string, Draw>} */
  const mounted = {};
  /** @type {HTMLAnchorElement} */
  const results = find("#results-link");
  const allResults = results.href;

  return {
    render(state) {
      for (const draw of lobby) draw(state);
      let news = "";
      for (const [id, mountSection, isWanted] of SECTIONS) {
        const section = find(`#${id}`);
        section.hidden = state.room.phase !== "playing" || !isWanted(state);
        if (section.hidden) continue;
        mounted[id] ??= mountSection(room, section);
        news = mounted[id](state) || news;
      }
      setText(find("#announcer"), news);
      if (find("#stage").hidden) /** @type {HTMLAudioElement} */ (find("#stage audio")).pause();
      results.hidden = !state.me.host || state.room.settings.rehearsal;
      results.href = `${allResults}${state.room.match?.id}/`;
    },
    board({ room: { settings }, view }) {
      if (settings.teams !== "each") return undefined;
      /** @type {import("./views.js").Leader[]} */
      const teams = view.leaders;
      return teams.map(({ side, name, rank, score }) => ({ seat: side, colour: side, name, rank, score }));
    },
  };
}
