/** The buttons that run a room, wherever on the page they are, and the line that says what it is waiting for. */

import { find, findAll, setText } from "./dom.js";

/** @typedef {import("./room.js").Room} Room */
/** @typedef {import("./types.js").State} State */

/**
 * @param {Room} room
 * @param {State} state
 */
function waitingFor(room, { room: view, me }) {
  if (view.starts_at !== null) {
    return `Starting in ${Math.max(0, Math.ceil((view.starts_at - room.serverNow()) / 1000))}…`;
  }
  if (view.night.over) return "";
  const missing = room.page.min_players - (view.seats?.length ?? room.page.min_players);
  if (missing > 0) return `Waiting for ${missing} more ${missing === 1 ? "player" : "players"}.`;
  const ready = view.seats?.filter((seat) => seat.ready).length;
  if (me.host) return ready ? `${ready} ready` : "";
  if (view.public || (room.page.host_plays && me.seat !== undefined && !me.ready)) return "";
  return room.page.host_plays ? "Waiting for the others, or for the host." : "Waiting for the host to start.";
}

/** @param {Room} room */
export function mountLobby(room) {
  /** @type {HTMLDialogElement} */
  const ending = find("#ending");
  /** @type {Record<string, (button: HTMLElement) => unknown>} */
  const actions = {
    start: () => room.ask("start_match"),
    ready: () => room.ask("set_ready", { ready: !room.state?.me.ready }),
    lock: () => room.ask("lock", { locked: !room.state?.room.locked }),
    bot: (button) => room.ask("add_bot", { level: button.parentElement?.querySelector("select")?.value }),
    games: () => /** @type {HTMLDialogElement} */ (find("#games")).showModal(),
    vote: () => room.ask("open_vote"),
    count: () => room.ask("close_vote"),
    finale: () => room.ask("end_night"),
    lobby: () => room.ask("end_match", { match: room.state?.room.match?.number }),
    end: () => ending.showModal(),
    leave: async () => {
      await room.leave();
      location.assign("/");
    },
  };
  for (const button of findAll("[data-do]")) {
    const action = actions[button.dataset.do ?? ""];
    let pressedAt = Number.NEGATIVE_INFINITY;
    button.addEventListener("click", ({ timeStamp }) => {
      // The second half of a double tap would undo or repeat the first.
      if (timeStamp - pressedAt < 300) return;
      pressedAt = timeStamp;
      action?.(button);
    });
  }

  function showWaiting() {
    const text = room.state ? waitingFor(room, room.state) : "";
    for (const line of findAll("[data-waiting]")) setText(line, text);
  }
  room.every(500, showWaiting);

  room.on("state", ({ room: view, me }) => {
    for (const button of findAll("[data-do=ready]")) {
      button.hidden = me.host || me.seat === undefined || !room.page.host_plays;
      button.setAttribute("aria-pressed", String(Boolean(me.ready)));
    }
    for (const button of findAll("[data-do=lock]")) button.setAttribute("aria-pressed", String(view.locked));
    find("[data-do=end]").hidden = !me.host || view.phase !== "playing";
    if (view.phase !== "playing") ending.close();
    find("[data-outcome=FAILED]").hidden = view.outcome !== "FAILED";
    for (const name of findAll("[data-own-name]")) setText(name, me.name);
    showWaiting();
  });
}

/**
 * Keeps the form and the room's settings in step. Each named control is the setting of that name.
 * @param {import("./room.js").Room} room
 */
export function mountSettings(room) {
  const form = find("#settings");
  /** @type {HTMLInputElement[]} */
  const controls = findAll("[name]", form);
  /** @type {Record<string, any>} */
  let shown = {};

  /** @param {HTMLInputElement} control */
  function reset(control) {
    const value = room.state?.room.settings[control.name];
    if (control.type === "checkbox") control.checked = Boolean(value);
    else if (control.type === "radio") control.checked = control.value === String(value);
    else control.value = String(value);
  }

  form.onsubmit = (event) => event.preventDefault();
  for (const control of controls) {
    control.addEventListener("change", async () => {
      const value = control.type === "checkbox" ? control.checked : control.value;
      const valid = control.reportValidity();
      if (!valid || !(await room.ask("configure", { settings: { [control.name]: value } })).ok) {
        controls.forEach(reset);
      }
    });
  }
  room.on("state", ({ room: { settings } }) => {
    // Only what changed, so that somebody joining does not undo what the host is typing.
    controls.filter(({ name }) => settings[name] !== shown[name]).forEach(reset);
    shown = settings;
  });
}
