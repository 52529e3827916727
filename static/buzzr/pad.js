/** A player's phone: the buzzer, a way to answer, or news. */

import { fill, setText } from "../rooms/dom.js";
import { ordinal } from "../rooms/podium.js";
import { mountBuzzer } from "./buzzer.js";
import { mountClock } from "./clock.js";
import { mountFit } from "./fit.js";
import { newsOf } from "./news.js";
import { MANY_OPTIONS } from "./question.js";
import { say, showMedia, showRows, slotsOf } from "./slots.js";
import { isBuzzed, letter, whereWeAre } from "./words.js";

/** @typedef {import("./views.js").View} View */
/** @typedef {import("./views.js").Own} Own */

/**
 * @param {View} view
 * @param {Own} own
 */
function faceOf(view, own) {
  const { phase } = view;
  if (view.paused) return "news";
  if (phase === "warmup") return "buzzer";
  if (phase === "wager") return own.wager === undefined ? "entry" : "news";
  if (isBuzzed(view) && (phase === "reading" || phase === "open"))
    return own.given === undefined ? "buzzer" : "news";
  if (own.can_answer) return view.question?.options ? "choices" : "entry";
  return "news";
}

/**
 * @param {import("../rooms/room.js").Room} room
 * @param {HTMLElement} pad
 */
export function mountPad(room, pad) {
  const slots = slotsOf(pad);
  const input = /** @type {HTMLInputElement} */ (slots.input);
  const showBuzzer = mountBuzzer(room, slots.buzzer);
  const drawClock = mountClock(room, slots.clock);
  const fitText = mountFit(room, pad);
  /** What is being filled in. A pause or more time keeps the draft; another question clears it. */
  let draft = { key: "", picks: /** @type {Set<number>} */ (new Set()), sending: false };

  /**
   * @param {"answer" | "wager"} type
   * @param {Record<string, unknown>} fields
   */
  async function send(type, fields) {
    const mine = draft;
    if (mine.sending) return;
    mine.sending = true;
    room.refresh();
    // When it is accepted, the private view that follows is the confirmation.
    mine.sending = (await room.act(type, { play: room.state?.view.question.play, ...fields })).ok;
    room.refresh();
  }

  slots.choices.onsubmit = (event) => {
    event.preventDefault();
    send("answer", { picks: [...draft.picks] });
  };
  slots.entry.onsubmit = (event) => {
    event.preventDefault();
    if (room.state?.view.phase !== "wager") send("answer", { text: input.value });
    else if (input.reportValidity()) send("wager", { points: input.valueAsNumber });
  };
  // An iPhone's number pad has no minus key.
  slots.sign.onclick = () => {
    input.value = input.value.startsWith("-") ? input.value.slice(1) : `-${input.value}`;
    input.focus();
  };

  /** @param {import("./views.js").Question} question */
  function showChoices({ options = [], several }) {
    // A phone draws no scrollbar, so the count says that there is more below.
    const count = options.length > MANY_OPTIONS ? `${options.length} options. ` : "";
    say(slots.hint, count + (several ? "Pick all that apply." : ""));
    slots.lockIn.hidden = !several;
    showRows(slots.options, "buzzr-choice", options, (button, text, place) => {
      const picked = draft.picks.has(place);
      fill(button, { letter: letter(place), text, mark: picked ? "✓" : "" });
      button.ariaPressed = several ? String(picked) : null;
      button.onclick = () => {
        if (!several) return send("answer", { picks: [place] });
        if (!draft.picks.delete(place)) draft.picks.add(place);
        room.refresh();
      };
    });
    return `${several ? "Pick all that apply" : "Pick an answer"}: ${options.join(", ")}`;
  }

  /**
   * @param {View} view
   * @param {Own} own
   */
  function showEntry({ phase, round }, own) {
    const [isWager, isNumber] = [phase === "wager", round.mode === "number"];
    const ask = isWager ? `Wager 0 to ${own.wager_limit}` : isNumber ? "Your best guess" : "Your answer";
    setText(slots.ask, ask);
    slots.sign.hidden = !isNumber;
    Object.assign(input, {
      type: isWager ? "number" : "text",
      inputMode: isWager ? "numeric" : isNumber ? "decimal" : "text",
      required: isWager,
      min: "0",
      max: String(own.wager_limit ?? ""),
    });
    return ask;
  }

  return (/** @type {import("../rooms/types.js").State} */ state) => {
    /** @type {{view: View, private: Own}} */
    const { view, private: own } = state;
    const { question } = view;
    const key = `${state.room.match?.number} ${question?.play} ${view.phase === "wager"}`;
    if (key !== draft.key) {
      draft = { key, picks: new Set(), sending: false };
      input.value = "";
    }
    let face = faceOf(view, own);
    if (face === "news") draft.sending = false;
    const news = draft.sending ? { headline: "Sending…" } : newsOf(view, own);
    if (draft.sending) face = "news";
    const appears = slots[face].hidden;
    for (const name of ["buzzer", "choices", "entry", "news"]) slots[name].hidden = name !== face;

    setText(slots.name, own.name);
    setText(slots.team, own.team);
    setText(slots.score, own.score.toLocaleString());
    setText(slots.rank, ordinal(own.rank));
    setText(slots.headline, news.headline);
    setText(slots.detail, news.detail);
    pad.dataset.mood = (face === "news" && news.mood) || "";
    const prompt = view.phase === "wager" ? question?.category : question?.prompt;
    slots.question.hidden = !(prompt || question?.image) || state.room.settings.rehearsal;
    say(slots.prompt, prompt);
    showMedia(slots.image, question?.image);
    const warmUp = own.tries ? "✓ Your buzzer works" : "Try it: tap, or press the space bar";
    setText(slots.foot, view.phase === "warmup" ? warmUp : whereWeAre(view));
    slots.hosting.hidden = !state.me.host || state.room.settings.rehearsal;
    drawClock();

    const label = showBuzzer(view, own);
    let said = face === "buzzer" ? label : `${news.headline} ${news.detail ?? ""}`;
    if (face === "choices" && question) said = showChoices(question);
    else if (face === "entry") said = showEntry(view, own);
    else if (view.phase === "reading" && !view.paused && prompt) said = prompt;
    else if (view.phase === "warmup" && !view.paused) said = warmUp;
    fitText();
    if (appears && face === "entry") input.focus();
    if (appears && face === "choices") slots.choices.focus();
    return said;
  };
}
