/** Party night: picking or voting for the next game, and the running standings. */

import { fill, find, findAll, setText } from "./dom.js";
import { rowOf } from "./podium.js";

const LISTED = 4;
// A player in a larger room is sent no seats.
const MOST_SEATS_SENT = 32;

/** @param {import("./room.js").Room} room */
export function mountNight(room) {
  /** @type {HTMLDialogElement} */
  const picker = find("#games");
  /** @type {HTMLButtonElement[]} */
  const ballots = findAll("#vote [data-game]");
  for (const card of findAll("[data-game]", picker)) {
    card.onclick = () => room.ask("choose_game", { game: card.dataset.game });
  }
  for (const button of findAll("[data-game], [data-do]", picker)) {
    button.addEventListener("click", () => picker.close());
  }
  for (const card of ballots) card.onclick = () => room.ask("vote", { game: card.dataset.game });

  function showSeconds() {
    const left = (room.state?.room.vote?.ends_at ?? 0) - room.serverNow();
    setText(find("#vote [data-seconds]"), `${Math.max(0, Math.ceil(left / 1000))} s`);
  }
  room.every(500, showSeconds);

  room.on("state", ({ room: { night, vote, seats, places }, me }) => {
    find("[data-do=finale]").hidden = night.over || night.standings.length === 0;
    fill(find("[data-overflow]"), { places }).hidden = (seats?.length ?? MOST_SEATS_SENT + 1) <= places;
    const leaders = night.standings.slice(0, LISTED);
    if (me.tonight && !leaders.some(({ seat }) => seat === me.seat)) leaders.push(me.tonight);
    for (const box of findAll("[data-tonight]")) {
      // After one match it would only repeat the podium.
      box.hidden = night.over || night.matches < (vote ? 1 : 2);
      if (!box.closest("[hidden]")) find("ol", box).replaceChildren(...leaders.map(rowOf));
    }
    if (!vote) return;
    showSeconds();
    for (const card of ballots) {
      const count = vote.tally[card.dataset.game ?? ""] ?? 0;
      setText(find("[data-votes]", card), `${count} ${count === 1 ? "vote" : "votes"}`);
      card.disabled = me.seat === undefined;
      card.setAttribute("aria-pressed", String(me.vote === card.dataset.game));
    }
  });
}
