/** One question as the host sees it: its key, and a ruling on every answer. */

import { fill, find, findAll, isolated, setText, showList } from "../rooms/dom.js";
import { showRows } from "./slots.js";
import { letter, signed } from "./words.js";

/** @typedef {import("./views.js").HostView} HostView */
/** @typedef {import("./views.js").Sheet} Sheet */

/**
 * @param {HTMLElement} row
 * @param {string} name
 * @param {string | null} verdict
 * @param {(correct: boolean) => unknown} rule
 */
function offerRuling(row, name, verdict, rule) {
  const [yes, no] = findAll("button", row);
  for (const [button, meaning] of /** @type {const} */ ([
    [yes, "correct"],
    [no, "wrong"],
  ])) {
    button.ariaLabel = `Mark ${name} ${meaning}`;
    button.ariaPressed = String(verdict === meaning);
    button.onclick = ({ detail }) => detail > 1 || rule(meaning === "correct");
  }
  row.classList.toggle("wanted", verdict === "close");
}

/**
 * @param {import("../rooms/room.js").Room} room
 * @param {Record<string, HTMLElement>} slots
 */
export function mountSheet(room, slots) {
  const fixes = /** @type {HTMLDetailsElement} */ (slots.fixes);
  const keyText = /** @type {HTMLTextAreaElement} */ (slots.keyText);
  let editing = "";
  /** @type {string[]} The order in which spellings were first listed, so that a ruling moves no row. */
  let order = [];

  fixes.ontoggle = () => room.refresh();

  /** @param {Sheet} sheet */
  function showKeyForm({ play, options, key, void: isVoid }) {
    slots.keyForm.onsubmit = (event) => {
      event.preventDefault();
      /** @type {HTMLInputElement[]} */
      const ticked = findAll(":checked", slots.keyOptions);
      const answers = options.length ? ticked.map(({ value }) => value) : keyText.value.split("\n");
      room.act("fix_key", { play, answers });
    };
    setText(slots.void, isVoid ? "Make it count again" : "Void the question");
    slots.void.onclick = ({ detail }) => detail > 1 || room.act("void", { play, void: !isVoid });
    // Answers arriving must not undo what the host is typing.
    const subject = JSON.stringify([play, key, options]);
    if (subject === editing) return;
    editing = subject;
    keyText.value = key.join("\n");
    slots.keyLabel.hidden = options.length > 0;
    showRows(slots.keyOptions, "buzzr-key-option", options, (label, option) => {
      Object.assign(find("input", label), { value: option, checked: key.includes(option) });
      setText(find("bdi", label), option);
    });
  }

  /** @param {Sheet} sheet */
  function showSpellings({ play, spellings, revealed }) {
    const groups = new Map(spellings.map((group) => [group.spelling, group]));
    const settled = room.state?.view.phase !== "open" && slots.spellings.dataset.settled === String(play);
    order = [...new Set([...(settled ? order : []), ...groups.keys()])];
    slots.spellings.dataset.settled = room.state?.view.phase === "open" ? "" : String(play);
    const listed = order.flatMap((spelling) => groups.get(spelling) ?? []);
    showList(
      slots.spellings,
      "buzzr-ruling",
      listed,
      ({ spelling }) => spelling,
      (row, group) => {
        const { spelling, text, count, verdict, shown } = group;
        fill(row, { name: text, detail: `${count} × ${verdict === "close" ? "close: your call" : verdict}` });
        offerRuling(row, text, verdict, (correct) => room.act("mark_spelling", { play, spelling, correct }));
        Object.assign(find("[data-slot=show]", row), {
          disabled: !revealed,
          ariaLabel: `Show ${text} on the TV`,
          ariaPressed: String(shown),
          onclick: () => room.act("display", { play, spelling, shown: !shown }),
        });
      },
    );
  }

  /**
   * @param {Sheet} sheet
   * @param {HostView["scores"]} scores
   */
  function showAnswers({ play, answers }, scores) {
    const bySide = new Map(answers?.map((answer) => [answer[0], answer]));
    const sides = fixes.open && answers ? scores.filter(([, , , rank]) => rank !== null) : [];
    showList(
      slots.answers,
      "buzzr-ruling",
      sides,
      ([side]) => side,
      (row, [side, name]) => {
        const [, text, verdict = null, points, wager] = bySide.get(side) ?? [];
        const facts = [
          text && isolated(text),
          verdict,
          wager && `wagered ${wager}`,
          points && signed(points),
        ];
        fill(row, { name, detail: facts.filter(Boolean).join(" · ") || "no answer" });
        offerRuling(row, name, verdict, (correct) => room.act("mark", { play, side, correct }));
        find("[data-slot=show]", row).hidden = true;
      },
    );
  }

  return (/** @type {HostView} */ { sheet, reviewing, scores }) => {
    slots.sheet.hidden = !sheet;
    if (!sheet) return;
    const notes = [`Question ${sheet.play + 1}`, reviewing !== null && "looking back", sheet.void && "void"];
    setText(slots.sheetTitle, notes.filter(Boolean).join(" · "));
    setText(slots.prompt, sheet.prompt);
    showRows(slots.options, "buzzr-line", sheet.options, (row, text, place) =>
      setText(row, `${letter(place)}: ${isolated(text)}`),
    );
    setText(slots.key, sheet.key.length ? `✓ ${sheet.key.map(isolated).join(" / ")}` : "");
    setText(slots.note, sheet.note);
    setText(slots.explanation, sheet.explanation);
    showKeyForm(sheet);
    showSpellings(sheet);
    showAnswers(sheet, scores);
  };
}
