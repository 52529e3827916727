/** Starts a room's page: the shared screens, and the game's own. */

import { mountChrome } from "./chrome.js";
import { find, findAll, setText } from "./dom.js";
import { mountInvite, mountPairing } from "./invite.js";
import { mountJoin } from "./join.js";
import { changePage, fetchGame } from "./loading.js";
import { mountLobby, mountSettings } from "./lobby.js";
import { mountNight } from "./night.js";
import { mountPodium } from "./podium.js";
import { Room } from "./room.js";
import { mountRoster } from "./roster.js";
import { tab } from "./storage.js";

/**
 * What the default export of a game's `game.js` returns when called with the `Room`.
 * @typedef {object} Game
 * @property {(state: import("./types.js").State) => void} render in the lobby `state.view` is null
 * @property {(frame: ArrayBuffer) => void} [frame]
 * @property {(state: import("./types.js").State) => import("./types.js").Rank[] | undefined} [board] what the podium lists, if not the seats
 * @property {() => boolean} [holdsPodium] true while its ending still plays; call `room.refresh()` afterwards
 */

/** A new screen's heading takes the focus, which tells a screen reader where it now is. @param {string} id */
function show(id) {
  const arriving = findAll("main > section[hidden]").filter((section) => section.id === id);
  for (const section of findAll("main > section:not(#podium)")) section.hidden = section.id !== id;
  // A caret left behind in a hidden field has the browser work out where it is in every frame.
  if (arriving.length) getSelection()?.removeAllRanges();
  for (const section of arriving) findAll("h1[tabindex]", section)[0]?.focus({ preventScroll: true });
}

async function start() {
  /** @type {import("./types.js").Page} */
  const page = JSON.parse(find("#page").textContent ?? "");
  // A window opened from another starts with a copy of its storage.
  if (new URLSearchParams(location.search).has("as") || location.hash) tab.set(`seat.${page.code}`, null);
  const room = new Room(page);
  /** @type {Game | undefined} */
  let game;
  /** @type {{view: unknown, frame: ArrayBuffer}[]} */
  const earlyFrames = [];

  room.on("state", (state) => {
    const { phase, vote, night } = state.room;
    const screen = vote ? "vote" : night.over ? "" : phase === "lobby" ? "lobby" : "match";
    // Only a guest's lobby can do without the game.
    show(game || (screen === "lobby" && state.me.role === "player" && !state.me.host) ? screen : "loading");
    Object.assign(document.body.dataset, { role: state.me.role, phase });
    const has = { host: state.me.host, seated: state.me.seat !== undefined };
    for (const element of findAll("[data-only]")) {
      element.hidden = !has[/** @type {keyof typeof has} */ (element.dataset.only)];
    }
    if (!game) return;
    game.render(state);
    const podium = !vote && (night.over || (phase === "over" && !game.holdsPodium?.()));
    find("#podium").hidden = !podium;
    find("#match").inert = podium;
  });
  room.on("frame", (frame) =>
    game ? game.frame?.(frame) : earlyFrames.push({ view: room.state?.view, frame }),
  );
  room.on("moved", () => changePage(room.code).then(start, () => location.reload()));
  room.on("farewell", ({ reason, message }) => {
    const ended = reason === "GAME_NOT_ACTIVE" || reason === "LOBBY_NOT_FOUND";
    setText(find("#farewell h1"), ended ? "That's a wrap" : "You've left the room");
    setText(find("#farewell [data-message]"), message);
    find("#farewell [data-again]").hidden = ended;
    find("#podium").hidden = true;
    show("farewell");
  });

  mountJoin(room, show);
  for (const mount of [
    mountChrome,
    mountInvite,
    mountLobby,
    mountRoster,
    mountSettings,
    mountPairing,
    mountNight,
  ]) {
    mount(room);
  }

  const mountGame = await fetchGame().catch((error) => {
    find("[data-unloaded]").hidden = false;
    throw error;
  });
  if (room.signal.aborted) return;
  game = mountGame(room);
  mountPodium(room, game);
  room.refresh();
  for (const { view, frame } of earlyFrames.splice(0)) if (view === room.state?.view) game.frame?.(frame);
  room.refresh();
}

start();
