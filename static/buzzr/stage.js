/** The TV. */

import { fill, find, findAll, reducedMotion, setText, showList } from "../rooms/dom.js";
import { showBoard } from "./board.js";
import { mountClock } from "./clock.js";
import { armed, cue, tick } from "./cues.js";
import { mountFit } from "./fit.js";
import { MANY_OPTIONS, mountQuestion } from "./question.js";
import { say, showFigure, showRows, slotsOf } from "./slots.js";
import { HOW_TO_PLAY, roundName, signed, whereWeAre, whoPicks } from "./words.js";

/** @typedef {import("./views.js").ScreenView} ScreenView */

const LECTERNS = 6;
const LADDER_ROWS = 8;
/** @type {Record<string, string>} */
const SCENES = {
  warmup: "warmup",
  intro: "card",
  wager: "card",
  board: "board",
  standings: "table",
  final: "table",
};

/**
 * @param {import("../rooms/room.js").Room} room
 * @param {HTMLElement} stage
 */
export function mountStage(room, stage) {
  const slots = slotsOf(stage);
  const showQuestion = mountQuestion(room, slots);
  const drawClock = mountClock(room, slots.clock, tick);
  const fitText = mountFit(room, stage);
  /** @type {ScreenView | undefined} */
  let before;
  let arming = 0;

  /** @type {Record<string, (view: ScreenView) => string>} each draws its scene, and returns what to announce */
  const scenes = {
    warmup({ title, warmup }) {
      if (!warmup) return "";
      setText(slots.showTitle, title);
      setText(slots.tried, `${warmup.tried} of ${warmup.players} tested`);
      const faces = [...warmup.faces].sort((one, other) => one.team.localeCompare(other.team));
      showList(
        slots.faces,
        "buzzr-face",
        faces,
        ({ seat }) => seat,
        (row, { name, team, tries }) => {
          fill(row, { name, team }).classList.toggle("tried", tries > 0);
          if (tries > Number(row.dataset.tries) && !reducedMotion.matches)
            row.animate({ filter: ["brightness(1.6)", "none"] }, 400);
          row.dataset.tries = String(tries);
        },
      );
      return "Try your buzzer.";
    },
    card(view) {
      const { question, round } = view;
      const heading = question?.category || roundName(view);
      const kicker = question ? "Place your wagers" : `Round ${round.number}`;
      // A round with no name of its own is called by its number.
      const lines = kicker === heading ? [heading] : [kicker, heading];
      say(slots.kicker, lines.at(-2));
      setText(slots.heading, heading);
      setText(
        slots.hint,
        question ? `${question.answered} of ${question.expected} in` : HOW_TO_PLAY[round.mode],
      );
      return lines.join(": ");
    },
    board(view) {
      showBoard(room, slots.board, view);
      setText(slots.picker, whoPicks(view));
      return whoPicks(view);
    },
    question: showQuestion,
    table({ phase, leaders, controls, sides }) {
      const title = phase !== "final" ? "The scores" : controls.tied ? "We have a tie!" : "Final scores";
      setText(slots.tableTitle, sides > leaders.length ? `${title} · top ${leaders.length}` : title);
      const columns = Math.min(3, Math.ceil(leaders.length / LADDER_ROWS));
      slots.table.style.setProperty("--rows", String(Math.ceil(leaders.length / columns) || 1));
      showRows(slots.table, "buzzr-standing", leaders, (row, { name, rank, score }, place) => {
        fill(row, { name, rank, score: score.toLocaleString() }).dataset.rank = String(rank);
        row.style.setProperty("--place", String(leaders.length - place));
      });
      return `${title}. ${leaders
        .slice(0, 3)
        .map(({ name, score }) => `${name}, ${score}`)
        .join(". ")}`;
    },
  };

  /** @param {ScreenView} view */
  function showLecterns({ leaders, floor }) {
    showList(
      slots.lecterns,
      "buzzr-lectern",
      leaders.slice(0, LECTERNS),
      ({ side }) => side,
      (row, leader) => {
        const gained = leader.gained ? signed(leader.gained) : "";
        fill(row, { name: leader.name, gained });
        showFigure(find(".score", row), leader.score.toLocaleString());
        row.classList.toggle("lit", leader.name === floor?.name);
      },
    );
  }

  return (/** @type {import("../rooms/types.js").State} */ state) => {
    /** @type {ScreenView} */
    const view = state.view;
    const scene = SCENES[view.phase] ?? "question";
    stage.dataset.phase = view.phase;
    for (const each of findAll("[data-scene]", stage)) each.hidden = each.dataset.scene !== scene;
    slots.paused.hidden = !view.paused;
    // A picture or a long list of options needs the height.
    const isCrowded = Boolean(view.question?.image) || (view.question?.options?.length ?? 0) > MANY_OPTIONS;
    slots.lecterns.hidden = scene === "warmup" || scene === "table" || isCrowded;
    setText(slots.where, scene === "warmup" ? "Warm-up" : whereWeAre(view));
    showLecterns(view);
    if (scene !== "question") /** @type {HTMLAudioElement} */ (slots.audio).pause();
    const news = scenes[scene](view);
    drawClock();
    fitText();

    if (before) cue(before, view);
    if (view.step !== before?.step || view.paused) clearTimeout(arming);
    const opensAt = view.question?.opens_at_ms;
    if (opensAt && before && view.step !== before.step) {
      // The TV goes live with the phones, not when it hears that they will.
      arming = setTimeout(
        () => {
          armed();
          room.refresh();
        },
        opensAt - room.now() + 2,
      );
    }
    before = view;
    return view.paused ? "Paused" : news;
  };
}
