/** The final board. */

import { colourOf } from "./colours.js";
import { find, isolated, setText, stamp } from "./dom.js";
import { tune } from "./sound.js";

/** @typedef {import("./types.js").Rank} Rank */

const SUFFIXES = /** @type {Record<string, string>} */ ({ one: "st", two: "nd", few: "rd", other: "th" });
const ordinals = new Intl.PluralRules("en", { type: "ordinal" });

/** @param {number} rank */
export function ordinal(rank) {
  return `${rank}${SUFFIXES[ordinals.select(rank)]}`;
}

/**
 * @param {Rank[]} board
 * @param {string} prize
 */
function headline(board, prize) {
  const winners = board.filter(({ rank }) => rank === 1).map(({ name }) => isolated(name));
  if (winners.length === 0) return "Nobody wins";
  if (winners.length > 2) return `A ${winners.length}-way tie!`;
  return `${winners.join(" and ")} ${winners.length === 1 ? `wins${prize}` : prize ? `share${prize}` : "tie"}!`;
}

/** @param {Rank} placing */
export function rowOf({ name, colour, rank, score }) {
  const row = stamp("placing", { name, rank, score: score.toLocaleString() });
  row.dataset.rank = String(rank);
  row.style.setProperty("--colour", colourOf(colour));
  return row;
}

/**
 * @param {import("./room.js").Room} room
 * @param {import("./page.js").Game} game
 */
export function mountPodium(room, game) {
  const podium = find("#podium");
  /** @type {string | undefined} */
  let shown;
  let shownNames = "";

  room.on("state", (state) => {
    const { night, match } = state.room;
    const subject = podium.hidden ? undefined : (match?.id ?? "night");
    const isNew = subject !== shown;
    shown = subject;
    if (podium.hidden) return;
    const board = night.over ? night.standings : (game.board?.(state) ?? state.room.board);
    const names = JSON.stringify(board.map(({ name }) => name));
    if (!isNew && names === shownNames) return;
    shownNames = names;
    const rank = night.over ? state.me.tonight : state.me.rank;
    find("[data-after=match]", podium).hidden = night.over;
    find("[data-after=night]", podium).hidden = !night.over;
    setText(find("[data-headline]", podium), headline(board, night.over ? " the night" : ""));
    find("[data-steps]", podium).replaceChildren(...board.slice(0, 3).map(rowOf));
    find("[data-rest]", podium).replaceChildren(...board.slice(3).map(rowOf));
    const own = rank && `You came ${ordinal(rank.rank)} with ${rank.score.toLocaleString()}.`;
    setText(find("[data-own-rank]", podium), own);
    if (!isNew) return;
    find("h1", podium).focus();
    tune([523, 659, 784, 1047, 784, 1047], 130);
  });
}
