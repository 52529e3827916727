/** This tab's place in a room: who it is, the latest state, and requests that survive a dropped link. */

import { DISCONNECTED, Socket } from "./socket.js";
import { browser, tab } from "./storage.js";

/** @import { Ack } from "./socket.js" */
/** @import { Page, Role, State } from "./types.js" */
/**
 * @typedef {object} Events
 * @property {(state: State) => void} state
 * @property {(frame: ArrayBuffer) => void} frame
 * @property {(status: import("./socket.js").Status) => void} status
 * @property {(why: Ack) => void} refused
 * @property {() => void} doorstep the link is open and this tab has not joined
 * @property {(why: Ack) => void} farewell the final answer
 * @property {(why: Ack) => void} declined the refusal of something sent with `tell`
 * @property {() => void} paired
 * @property {() => void} moved the room now plays another game, and this object is done with
 * @property {() => void} joined also after a dropped link; the whole state follows
 */
/** @typedef {{resend?: boolean, quiet?: boolean}} Manner Resending is on, and a refusal is shown, by default. */

// What a second tap or a slow link causes. Nobody needs telling.
const HARMLESS = [
  "ALREADY_STARTED",
  "WRONG_MATCH",
  "GAME_NOT_ACTIVE",
  "NO_SUCH_SEAT",
  "NO_VOTE",
  "DISCONNECTED",
];

function randomId() {
  return btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(15))));
}

export class Room {
  /** @type {State | null} */
  state = null;
  /** @type {{[Name in keyof Events]?: Events[Name][]}} */
  #listeners = {};
  /** @type {(() => void)[]} */
  #queue = [];
  #joined = false;
  #stop = new AbortController();
  #socket;

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    this.code = page.code;
    /** Aborts when the page is done with this room. Pass it to listeners on `window` or `document`. */
    this.signal = this.#stop.signal;
    this.#socket = new Socket(
      () => `/ws/${page.game}/${this.code && `${this.code}/`}`,
      {
        opened: () => this.#opened(),
        message: (message) => this.#receive(message),
        frame: (frame) => this.#emit("frame", frame),
        status: (status) => this.#emit("status", status),
      },
      this.signal,
    );
  }

  /** @returns {string | undefined} */
  get hostToken() {
    return browser.get(`host.${this.code}`);
  }

  get connected() {
    return this.#joined && this.#socket.open;
  }

  /**
   * @template {keyof Events} Name
   * @param {Name} name
   * @param {Events[Name]} listener
   */
  on(name, listener) {
    /** @type {any} */ (this.#listeners)[name] = [...(this.#listeners[name] ?? []), listener];
  }

  /** Draw the present state again. */
  refresh() {
    if (this.state) this.#emit("state", this.state);
  }

  /**
   * Repeat something until the page is done with this room.
   * @param {number} ms
   * @param {() => void} work
   */
  every(ms, work) {
    const timer = setInterval(work, ms);
    this.signal.addEventListener("abort", () => clearInterval(timer));
  }

  /** @param {number} [at] a reading of `performance.now()` */
  serverNow(at = performance.now()) {
    return at + this.#socket.offset;
  }

  /**
   * The match clock, which every time in a game's views is on.
   * @param {number} [at] a reading of `performance.now()`
   */
  now(at) {
    return this.serverNow(at) - (this.state?.room.match?.began ?? 0);
  }

  /**
   * Send one of the game's actions.
   * @param {string} type
   * @param {Record<string, unknown>} [fields]
   * @param {Manner} [manner]
   */
  act(type, fields = {}, manner = {}) {
    return this.ask(type, { ...fields, match: this.state?.room.match?.number }, manner);
  }

  /**
   * Send a request. If the link drops it is sent again after rejoining, and counts once.
   * @param {string} type
   * @param {Record<string, unknown>} [fields]
   * @param {Manner} [manner]
   */
  async ask(type, fields = {}, { resend = true, quiet = false } = {}) {
    const message = { type, ...fields, once: resend ? randomId() : undefined };
    let ack = this.connected ? await this.#socket.request(message) : DISCONNECTED;
    while (resend && ack === DISCONNECTED) {
      await this.#nextLink();
      if (this.connected) ack = await this.#socket.request(message);
    }
    if (!ack.ok && !quiet && !HARMLESS.includes(ack.reason ?? "")) this.#emit("refused", ack);
    return ack;
  }

  /**
   * Send an action that is answered only if it is refused, and is never resent.
   * @param {string} type
   * @param {Record<string, unknown>} fields
   */
  tell(type, fields) {
    const match = this.state?.room.match?.number;
    if (this.connected) this.#socket.send(JSON.stringify({ type, ...fields, match }));
  }

  /** @param {ArrayBuffer} data */
  sendBinary(data) {
    if (this.connected) this.#socket.send(data);
  }

  /**
   * Send a request that needs no seat, for as long as it takes to get an answer.
   * @param {Record<string, unknown>} message
   */
  async knock(message) {
    let ack = await this.#socket.request(message);
    while (ack === DISCONNECTED || ack.reason === "UNAVAILABLE") {
      if (ack !== DISCONNECTED) {
        this.#emit("refused", ack);
        this.#socket.restart();
      }
      await this.#nextLink();
      ack = await this.#socket.request(message);
    }
    if (ack.reason === "WRONG_GAME") this.#move();
    else if (ack.reason === "GAME_NOT_ACTIVE" || ack.reason === "LOBBY_NOT_FOUND") this.#end(ack);
    return ack;
  }

  /**
   * @param {{role: Role, name?: string, reclaim?: boolean}} who
   * @returns {Promise<Ack>}
   */
  async join(who) {
    const ack = await this.knock({ type: "join", ...who, key: randomId(), host_token: this.hostToken });
    const byQuickPlay = !this.code;
    if (ack.ok) this.#welcomed(ack, who.role);
    // The proxy sends each code to one process, so coming back by code spares the room a relay.
    if (ack.ok && byQuickPlay && this.page.routed) this.#socket.restart(true);
    return this.#forgetStaleHostToken(ack) ? this.join(who) : ack;
  }

  async leave() {
    await this.ask("leave", {}, { resend: false });
    tab.set(`seat.${this.code}`, null);
    this.close();
  }

  close() {
    this.#stop.abort();
  }

  /** @returns {Promise<void>} */
  #nextLink() {
    return new Promise((resolve) => this.#queue.push(resolve));
  }

  #ready() {
    this.#socket.settled();
    for (const resolve of this.#queue.splice(0)) resolve();
  }

  async #opened() {
    this.#joined = false;
    const place = tab.get(`seat.${this.code}`);
    if (!place) {
      this.#ready();
      return this.#emit("doorstep");
    }
    const ack = await this.#socket.request({ type: "join", ...place, host_token: this.hostToken });
    if (ack.ok) return this.#welcomed(ack, place.role);
    if (ack === DISCONNECTED) return;
    if (ack.reason === "WRONG_GAME") return this.#move();
    if (ack.reason === "UNAVAILABLE" || this.#forgetStaleHostToken(ack)) return this.#socket.restart();
    this.#end(ack);
  }

  /**
   * Codes are reused, so this browser may hold the token of an earlier room.
   * @param {Ack} ack
   */
  #forgetStaleHostToken(ack) {
    if (ack.reason === "BAD_HOST_TOKEN") browser.set(`host.${this.code}`, null);
    return ack.reason === "BAD_HOST_TOKEN";
  }

  /**
   * @param {Ack} ack
   * @param {Role} role
   */
  #welcomed(ack, role) {
    this.code = ack.code;
    this.#joined = true;
    this.#socket.offset = ack.now - performance.now();
    this.#socket.probeMs = ack.probe;
    tab.set(`seat.${this.code}`, { role, token: ack.token });
    history.replaceState(null, "", `/${this.code}`);
    this.#emit("joined");
    this.#ready();
  }

  /** @param {any} message */
  #receive({ type, ...body }) {
    if (type === "state") {
      const room = body.room ? { ...this.state?.room, ...body.room } : this.state?.room;
      this.state = { ...this.state, ...body, room };
      this.refresh();
    } else if (type === "bye") {
      this.#end({ ok: false, ...body });
    } else if (type === "ack") {
      this.#emit("declined", body);
    } else if (type === "moved") {
      this.#move();
    } else if (type === "paired") {
      browser.set(`host.${this.code}`, body.host_token);
      this.#emit("paired");
    }
  }

  #move() {
    this.close();
    this.#emit("moved");
  }

  /** @param {Ack} why */
  #end(why) {
    tab.set(`seat.${this.code}`, null);
    this.close();
    this.#emit("farewell", why);
  }

  /**
   * @template {keyof Events} Name
   * @param {Name} name
   * @param {Parameters<Events[Name]>} values
   */
  #emit(name, ...values) {
    for (const listener of this.#listeners[name] ?? []) /** @type {any} */ (listener)(...values);
  }
}
