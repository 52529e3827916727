/** Who is in the room, and the host's tools for each seat. */

import { toast } from "./chrome.js";
import { colourOf } from "./colours.js";
import { fill, find, findAll, isolated, setText, showList } from "./dom.js";
import { tone } from "./sound.js";

/** @typedef {import("./types.js").Seat} Seat */

/** @param {Seat} seat */
function tagOf(seat) {
  return seat.presence ?? (seat.bot ? "bot" : seat.ready ? "✓ ready" : seat.host ? "host" : "");
}

/** @param {import("./room.js").Room} room */
export function mountRoster(room) {
  /** @type {HTMLDialogElement} */
  const tools = find("#seat-tools");
  /** @type {HTMLInputElement} */
  const newName = find("input", tools);
  let count = Number.POSITIVE_INFINITY;

  /** @param {Seat} seat */
  function openTools({ seat, name, bot }) {
    setText(find("[data-name]", tools), name);
    newName.value = name;
    find("[data-rename]", tools).onsubmit = (event) => {
      event.preventDefault();
      tools.close();
      room.ask("rename_seat", { seat, name: newName.value });
    };
    find("[data-release]", tools).hidden = Boolean(bot);
    find("[data-release]", tools).onclick = async () => {
      tools.close();
      const { ok } = await room.ask("release_seat", { seat });
      if (ok) toast(`For two minutes, a phone that opens this room can continue as ${isolated(name)}.`);
    };
    tools.showModal();
  }

  room.on("state", ({ room: view, me }) => {
    const seats = view.seats ?? [];
    if (view.phase === "lobby" && seats.length > count) tone({ hz: 520, toHz: 880 });
    count = seats.length;
    setText(find("[data-count]"), view.seats ? `${count}/${view.capacity}` : "");
    find("[data-nobody]").hidden = !view.seats || count > 0;
    // Hundreds of rows are not worth keeping up to date where nobody can see them.
    for (const list of findAll("#lobby:not([hidden]) [data-roster], dialog[open] [data-roster]")) {
      showList(
        list,
        "seat",
        seats,
        (seat) => seat.seat,
        (row, seat) => {
          fill(row, { name: seat.name, tag: tagOf(seat) });
          row.style.setProperty("--colour", colourOf(seat.colour));
          row.classList.toggle("away", Boolean(seat.presence));
          row.classList.toggle("ready", Boolean(seat.ready));
          const [edit, kick] = findAll("button", row);
          Object.assign(edit, {
            hidden: !me.host,
            ariaLabel: `Edit ${seat.name}`,
            onclick: () => openTools(seat),
          });
          Object.assign(kick, {
            hidden: !me.host || seat.seat === me.seat,
            ariaLabel: `Remove ${seat.name}`,
            // After the first click of a double one, the next player's button is under the pointer.
            onclick: (/** @type {MouseEvent} */ { detail }) =>
              detail > 1 || room.ask("kick", { seat: seat.seat }),
          });
        },
      );
    }
  });
}
