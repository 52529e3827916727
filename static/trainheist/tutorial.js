/** The tutorial page. The server plays each attempt, and this acts it out. */

import { find } from "../rooms/dom.js";
import { mountMute } from "../rooms/sound.js";
import { Board } from "./board.js";
import { framesOf } from "./frames.js";
import { Planner } from "./planner.js";

/** @import { Story } from "./frames.js" */
/** @import { Card, Previews } from "./types.js" */
/** @typedef {Record<"title" | "task" | "hint" | "moral", string> & {hand: Card[], previews: Previews, story: Story}} Lesson */

const LEARNER = 0;
const READING_MS = 1500;

/** @type {Lesson[]} */
const lessons = JSON.parse(find("#th-lessons").textContent ?? "");
const root = find(".th-table");
const board = new Board(root);
const coach = find(".th-coach", root);
const onward = find("#th-onward", root);
const planner = new Planner(find(".th-planner", root), {
  changed: (_, ghost) => board.stage.showGhost(ghost, LEARNER),
  lock: attempt,
});
let index = 0;
let failed = false;

function begin() {
  const { title, task, hint, hand, previews, story } = lessons[index];
  board.reset();
  board.show(framesOf(story)[0], LEARNER);
  find("#th-lesson", root).textContent = `Lesson ${index + 1} of ${lessons.length}: ${title}`;
  say(failed ? hint : task);
  onward.hidden = true;
  planner.open(hand, previews, []);
}

/** @param {Card[]} plan */
async function attempt(plan) {
  planner.close();
  /** @type {{passed: boolean, story: Story}} */
  let answer;
  try {
    const response = await fetch(`${index + 1}/?${new URLSearchParams(plan.map((card) => ["card", card]))}`);
    answer = await response.json();
  } catch {
    return offer("Try again", "The server could not be reached. Check your Wi-Fi.");
  }
  say("Cards are played out one at a time.");
  for (const frame of framesOf(answer.story).slice(1)) {
    board.show(frame, LEARNER);
    await Promise.all([board.settled(), new Promise((done) => setTimeout(done, READING_MS))]);
  }
  failed = !answer.passed;
  if (failed) return offer("Try again", `Not quite. ${lessons[index].hint}`);
  const { moral } = lessons[index++];
  if (index < lessons.length) return offer("Next lesson", moral);
  say(`${moral} You are ready to ride!`);
  find("#th-graduated", root).hidden = false;
  find("#th-graduated a", root).focus();
}

/** @param {string} words */
function say(words) {
  coach.textContent = words;
}

/** @param {string} label @param {string} words */
function offer(label, words) {
  say(words);
  onward.textContent = label;
  onward.hidden = false;
  onward.focus();
}

onward.addEventListener("click", begin);
mountMute();
begin();
