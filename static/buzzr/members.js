/** The host's list of teams and players, with each phone's connection. */

import { toast } from "../rooms/chrome.js";
import { fill, find, findAll, isolated, setText, showList } from "../rooms/dom.js";

/** @typedef {import("./views.js").HostView} HostView */
/** @typedef {{name: string, side: number, seat?: number, score?: number, detail: string, wanted: boolean}} Member */

const LISTED = 60;
const LINES_EVERY_MS = 3000;

/**
 * @param {import("../rooms/room.js").Room} room
 * @param {Record<string, HTMLElement>} slots
 */
export function mountMembers(room, slots) {
  const editor = /** @type {HTMLDialogElement} */ (slots.editor);
  const search = /** @type {HTMLInputElement} */ (slots.find);
  const teamPicker = /** @type {HTMLSelectElement} */ (slots.move);
  /** @type {HTMLInputElement[]} */
  const [newName, points] = findAll("input", editor);
  /** @type {Record<number, number | null>} */
  let lines = {};

  async function askLines() {
    lines = (await room.ask("lines", {}, { resend: false, quiet: true })).lines ?? lines;
    room.refresh();
  }
  room.every(LINES_EVERY_MS, askLines);
  askLines();
  search.oninput = () => room.refresh();
  slots.close.onclick = () => editor.close();

  /**
   * @param {Member} member
   * @param {HostView} view
   */
  function edit({ name, side, seat }, { scores, in_teams: inTeams }) {
    setText(slots.editing, name);
    newName.value = name;
    slots.rename.onsubmit = (event) => {
      event.preventDefault();
      editor.close();
      if (seat === undefined) room.act("rename_team", { side, name: newName.value });
      else room.ask("rename_seat", { seat, name: newName.value });
    };
    slots.adjust.hidden = inTeams && seat !== undefined;
    slots.adjust.onsubmit = (event) => {
      event.preventDefault();
      editor.close();
      room.act("adjust", {
        side,
        points: points.valueAsNumber * Number(event.submitter?.getAttribute("value")),
      });
    };
    slots.moveLabel.hidden = !slots.adjust.hidden;
    const teams = inTeams ? scores : [];
    teamPicker.replaceChildren(
      ...teams.map(([team, called]) => new Option(called, String(team), false, team === side)),
    );
    teamPicker.onchange = () => room.act("move_player", { seat, side: Number(teamPicker.value) });
    slots.release.hidden = seat === undefined;
    slots.release.onclick = async () => {
      editor.close();
      if ((await room.ask("release_seat", { seat })).ok)
        toast(`${isolated(name)} has two minutes to open this room on another phone.`);
    };
    editor.showModal();
  }

  /**
   * @param {HTMLElement} list
   * @param {Member[]} members
   * @param {HostView} view
   */
  function showMembers(list, members, view) {
    const query = search.value.trim().toLowerCase();
    const found = members.filter(({ name, detail }) => `${name} ${detail}`.toLowerCase().includes(query));
    showList(
      list,
      "buzzr-member",
      found.slice(0, LISTED),
      ({ seat, side }) => seat ?? side,
      (row, member) => {
        const { name, seat, detail, score } = member;
        fill(row, { name, detail, score: score?.toLocaleString() }).classList.toggle("wanted", member.wanted);
        Object.assign(find("[data-slot=edit]", row), {
          ariaLabel: `Edit ${name}`,
          onclick: () => edit(member, view),
        });
        Object.assign(find("[data-slot=kick]", row), {
          hidden: seat === undefined,
          ariaLabel: `Kick ${name}`,
          onclick: (/** @type {MouseEvent} */ event) => event.detail > 1 || room.ask("kick", { seat }),
        });
      },
    );
    return Math.max(0, found.length - LISTED);
  }

  return (/** @type {HostView} */ view) => {
    const waiting = new Set(view.waiting_for);
    const sides = new Map(view.scores.map(([side, name, score, rank]) => [side, { name, score, rank }]));
    const teams = [...(view.in_teams ? sides : [])].map(([side, { name, score, rank }]) => {
      const detail = rank === null ? "empty" : waiting.has(side) ? "not answered" : `rank ${rank}`;
      return { name, side, score, detail, wanted: waiting.has(side) };
    });
    const away = new Set(room.state?.room.seats?.filter(({ presence }) => presence).map(({ seat }) => seat));
    const players = view.players.map(([seat, name, side]) => {
      const line = !away.has(seat) ? `online${lines[seat] == null ? "" : `, ${lines[seat]} ms`}` : "offline";
      const facts = [
        view.in_teams && isolated(sides.get(side)?.name ?? ""),
        line,
        waiting.has(side) && "not answered",
      ];
      const score = view.in_teams ? undefined : sides.get(side)?.score;
      const wanted = away.has(seat) || waiting.has(side);
      return { name, side, seat, score, detail: facts.filter(Boolean).join(" · "), wanted };
    });
    const offline = away.size;
    setText(slots.rollTitle, `Players: ${players.length}${offline ? `, ${offline} offline` : ""}`);
    showMembers(slots.teams, teams, view);
    const more = showMembers(slots.players, players, view);
    setText(slots.more, more ? `And ${more} more. Search for a name, “offline” or “not answered”.` : "");
  };
}
