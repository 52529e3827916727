/** The host's own view: what is happening, the key, and the means to put things right. */

import { fill, isolated, setText } from "../rooms/dom.js";
import { showBoard } from "./board.js";
import { mountClock } from "./clock.js";
import { mountMembers } from "./members.js";
import { mountSheet } from "./sheet.js";
import { showRows, slotsOf } from "./slots.js";
import { gap, isBuzzed, whereWeAre, whoPicks } from "./words.js";

/** @typedef {import("./views.js").HostView} HostView */

const NAMES_LISTED = 6;

/** @param {HostView} view */
function headlineOf(view) {
  const { phase, floor, question, warmup } = view;
  if (view.paused) return "Paused";
  if (floor) return `${isolated(floor.name)} buzzed`;
  if (warmup) return `${warmup.tried} of ${warmup.players} buzzers tested`;
  if (question?.close_calls) return `${question.close_calls} close to judge`;
  const count = `${question?.answered} of ${question?.expected}`;
  /** @type {Record<string, string>} */
  const headlines = {
    intro: "Introduce the round",
    board: whoPicks(view),
    wager: `${count} wagers in`,
    reading: "Read the question",
    open: isBuzzed(view) ? "Buzzers are live" : `${count} answered`,
    closed: isBuzzed(view) ? "No more buzzes" : `Closed: ${count} in`,
    revealed: `Revealed: ${question?.right} right`,
    standings: "The scores",
  };
  return headlines[phase] ?? "Final scores";
}

/** @param {HostView} view */
function waitingFor({ waiting_for: waiting, scores }) {
  if (waiting.length === 0) return "";
  const listed = waiting.slice(0, NAMES_LISTED);
  const names = scores.filter(([side]) => listed.includes(side)).map(([, name]) => isolated(name));
  const more = waiting.length - names.length;
  return `Not in: ${names.join(", ")}${more ? ` and ${more} more` : ""}`;
}

/**
 * @param {import("../rooms/room.js").Room} room
 * @param {HTMLElement} desk
 */
export function mountDesk(room, desk) {
  const slots = slotsOf(desk);
  const review = /** @type {HTMLSelectElement} */ (slots.review);
  const tiebreak = /** @type {HTMLFormElement} */ (slots.tiebreak);
  const showSheet = mountSheet(room, slots);
  const showMembers = mountMembers(room, slots);
  const drawClock = mountClock(room, slots.clock);
  /** @type {number | null} */
  let reviewed = null;

  review.onchange = () => room.act("review", { play: review.value ? Number(review.value) : null });
  tiebreak.onsubmit = async (event) => {
    event.preventDefault();
    const fields = Object.fromEntries(new FormData(tiebreak));
    if ((await room.act("tiebreak", { step: room.state?.view.step, ...fields })).ok) tiebreak.reset();
  };

  /** @param {HostView} view */
  function showHistory({ plays, reviewing, log }) {
    slots.history.hidden = plays === 0 && log.length === 0;
    if (review.length > plays + 1) review.length = plays + 1;
    while (review.length <= plays)
      review.add(new Option(`Question ${review.length}`, String(review.length - 1)));
    if (review.value !== String(reviewing ?? "")) review.value = String(reviewing ?? "");
    if (reviewing !== reviewed) desk.scrollTo(0, 0);
    reviewed = reviewing;
    showRows(slots.log, "buzzr-line", log, setText);
  }

  return (/** @type {import("../rooms/types.js").State} */ state) => {
    /** @type {HostView} */
    const view = state.view;
    setText(slots.where, whereWeAre(view));
    setText(slots.now, headlineOf(view));
    setText(slots.waiting, waitingFor(view));
    desk.dataset.phase = view.phase;
    drawClock();
    slots.board.hidden = !view.board;
    showBoard(room, slots.board, view);
    slots.race.hidden = view.presses.length === 0;
    showRows(slots.presses, "buzzr-press", view.presses, (row, [name, gapMs, correctionMs], place) =>
      fill(row, { name, gap: place ? gap(gapMs) : "first", correction: `${correctionMs} ms` }),
    );
    tiebreak.hidden = !view.controls.tied;
    showSheet(view);
    showHistory(view);
    showMembers(view);
    // The count of answers changes too often to be read out.
    return view.phase === "open" && !view.paused ? "Open" : headlineOf(view);
  };
}
