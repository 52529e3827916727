/** The one module that touches a WebSocket. It reconnects by itself and notices a link that has gone quiet. */

/** @typedef {{ok: boolean, reason?: string, message?: string, saved?: boolean, [field: string]: any}} Ack */
/** @typedef {"fine" | "lost" | "blocked"} Status */
/**
 * @typedef {object} Listener
 * @property {() => void} opened
 * @property {(message: any) => void} message
 * @property {(frame: ArrayBuffer) => void} frame
 * @property {(status: Status) => void} status
 */

// Close codes that mean the room is being handed to another process.
const MOVING = [4004, 1012];
const SOON_MS = 120;
const FIRST_RETRY_MS = 400;
const LAST_RETRY_MS = 3000;
const OPEN_WITHIN_MS = 5000;
const ANSWER_WITHIN_MS = 4000;
// How long trouble lasts before anyone is told: a close is certain, but silence may be a hiccup.
const SHOW_CLOSED_AFTER_MS = 1500;
const SHOW_SILENT_AFTER_MS = 5000;
// Longer than a restart takes, so a link that is still down needs somebody to act.
const ADVISE_AFTER_MS = 20_000;

/** @type {Ack} */
export const DISCONNECTED = { ok: false, reason: "DISCONNECTED", message: "The connection dropped." };

export class Socket {
  /** The server's clock minus `performance.now()`. */
  offset = 0;
  /** How often the server probes, once joined. */
  probeMs = Number.POSITIVE_INFINITY;
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Map<number, (ack: Ack) => void>} */
  #waiting = new Map();
  #nextId = 1;
  #failures = 0;
  #silences = 0;
  #everOpened = false;
  #deadline = Number.POSITIVE_INFINITY;
  #retry = 0;
  #complaint = 0;
  #path;
  #listener;
  #signal;

  /**
   * @param {() => string} path
   * @param {Listener} listener
   * @param {AbortSignal} signal closes it for good
   */
  constructor(path, listener, signal) {
    this.#path = path;
    this.#listener = listener;
    this.#signal = signal;
    const watchdog = setInterval(() => {
      if (!this.#socket || performance.now() <= this.#deadline) return;
      this.#silences++;
      this.#drop(SHOW_SILENT_AFTER_MS);
    }, 250);
    signal.addEventListener("abort", () => {
      clearInterval(watchdog);
      this.#drop(0);
    });
    addEventListener("offline", () => this.#suspect(), { signal });
    addEventListener("online", () => this.#wake(), { signal });
    document.addEventListener("visibilitychange", () => document.hidden || this.#wake(), { signal });
    this.#connect();
  }

  get open() {
    return this.#socket?.readyState === WebSocket.OPEN;
  }

  /** @param {string | ArrayBuffer} data */
  send(data) {
    if (this.open) this.#socket?.send(data);
  }

  /**
   * Resolves with `DISCONNECTED` if the link drops before the answer.
   * @param {Record<string, unknown>} message
   * @returns {Promise<Ack>}
   */
  request(message) {
    if (!this.open) return Promise.resolve(DISCONNECTED);
    const id = this.#nextId++;
    this.send(JSON.stringify({ ...message, id }));
    this.#deadline = Math.min(this.#deadline, performance.now() + ANSWER_WITHIN_MS);
    return new Promise((resolve) => this.#waiting.set(id, resolve));
  }

  /** @param {boolean} [soon] whether a new link is expected to work */
  restart(soon = false) {
    this.#drop(SHOW_CLOSED_AFTER_MS, soon);
  }

  /** The link is doing its job again. */
  settled() {
    this.#failures = this.#silences = 0;
    clearTimeout(this.#complaint);
    this.#complaint = 0;
    this.#listener.status("fine");
  }

  #connect() {
    clearTimeout(this.#retry);
    // A proxy that picks a process by the address then picks another, in case that one has frozen.
    const query = this.#silences ? `?try=${this.#silences}` : "";
    const socket = new WebSocket(location.origin.replace("http", "ws") + this.#path() + query);
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      this.#everOpened = true;
      this.#deadline = Number.POSITIVE_INFINITY;
      this.#listener.opened();
    };
    socket.onmessage = ({ data }) => this.#receive(data);
    socket.onclose = ({ code }) => this.restart(MOVING.includes(code));
    this.#socket = socket;
    this.#deadline = performance.now() + OPEN_WITHIN_MS;
  }

  /** @param {string | ArrayBuffer} data */
  #receive(data) {
    const now = performance.now();
    this.#deadline = now + this.probeMs * 2 + 500;
    if (typeof data !== "string") return this.#listener.frame(data);
    const message = JSON.parse(data);
    if (message.type === "ping") {
      // Answering here, not from a timer, keeps a hidden tab connected.
      this.send(JSON.stringify({ type: "pong", n: message.n, clock: Math.round(now * 10) / 10 }));
      this.offset = message.offset ?? this.offset;
    } else if (message.type === "ack" && message.id !== null) {
      this.#waiting.get(message.id)?.(message);
      this.#waiting.delete(message.id);
    } else {
      this.#listener.message(message);
    }
  }

  /** A phone can wake with a dead socket that claims to be open. */
  #wake() {
    if (this.#socket) this.request({ type: "probe" });
    else this.#connect();
  }

  /** Offline may only mean that there is no internet, so the link gets a chance to answer. */
  async #suspect() {
    this.#complain(SHOW_SILENT_AFTER_MS);
    if ((await this.request({ type: "probe" })) !== DISCONNECTED) this.settled();
  }

  /** @param {number} afterMs */
  #complain(afterMs) {
    const advise = () => this.#listener.status("blocked");
    this.#complaint ||= setTimeout(() => {
      if (!this.#everOpened) return advise();
      this.#listener.status("lost");
      this.#complaint = setTimeout(advise, ADVISE_AFTER_MS);
    }, afterMs);
  }

  /**
   * @param {number} showAfterMs
   * @param {boolean} [soon]
   */
  #drop(showAfterMs, soon = false) {
    if (this.#socket) {
      this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
    }
    this.#socket = null;
    this.probeMs = Number.POSITIVE_INFINITY;
    for (const resolve of this.#waiting.values()) resolve(DISCONNECTED);
    this.#waiting.clear();
    clearTimeout(this.#retry);
    if (this.#signal.aborted) return this.settled();
    this.#complain(this.#everOpened ? showAfterMs : SHOW_CLOSED_AFTER_MS);
    // Spread out, so that a roomful of phones does not return in the same instant.
    const wait = Math.min(LAST_RETRY_MS, (soon ? SOON_MS : FIRST_RETRY_MS) * 1.5 ** this.#failures++);
    this.#retry = setTimeout(() => this.#connect(), wait * (0.5 + Math.random() / 2));
  }
}
