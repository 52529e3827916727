// Sends edits as they are made, in order, and keeps trying while the server cannot be reached.

import { find, setText } from "../../rooms/dom.js";

const PAUSE_MS = 500;
const RETRY_MS = 3000;
const TIMEOUT_MS = 15000;
// Browsers finish a request after its page has closed only if the body is small.
const KEEPALIVE_CHARACTERS = 15000;

const status = find("#saving");
const token = /** @type {HTMLInputElement} */ (find("[name=csrfmiddlewaretoken]")).value;

/** The names of each form's unsent fields. @type {Map<HTMLFormElement, Set<string>>} */
const unsent = new Map();
/** What the server said of each form that it refused. @type {Map<HTMLFormElement, string>} */
const refused = new Map();
/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let waiting = 0;
let timer = 0;

class Refusal extends Error {}

/** @param {string} text @param {"busy" | "saved" | "failed"} state */
function say(text, state) {
  setText(status, text);
  status.dataset.state = state;
}

/**
 * The answer's elements replace those with the same ids.
 * @param {string} address @param {FormData} body @param {RequestInit} [options]
 */
async function post(address, body, options) {
  const headers = { Accept: "text/plain", "X-CSRFToken": token };
  const response = await fetch(address, { method: "POST", body, headers, ...options });
  const text = await response.text();
  if (response.status >= 500) throw new Error(response.statusText);
  if (!response.ok) {
    const isExplained = response.headers.get("Content-Type")?.startsWith("text/plain");
    throw new Refusal(isExplained ? text : "The server refused. Copy your text, then reload the page.");
  }
  const focused = document.activeElement?.id;
  for (const fresh of [...new DOMParser().parseFromString(text, "text/html").body.children]) {
    document.getElementById(fresh.id)?.replaceWith(fresh);
  }
  if (focused) document.getElementById(focused)?.focus();
}

/** @param {HTMLFormElement} form @param {Iterable<string>} names */
function mark(form, names) {
  unsent.set(form, new Set([...(unsent.get(form) ?? []), ...names]));
}

async function sendUnsent() {
  for (const [form, names] of [...unsent]) {
    if (refused.has(form)) continue;
    unsent.delete(form);
    const body = new FormData();
    const always = form.querySelector("[data-always]")?.getAttribute("name");
    for (const [name, value] of new FormData(form)) {
      if (names.has(name) || name === always) body.append(name, value);
    }
    const keepalive = [...body.values()].join().length < KEEPALIVE_CHARACTERS;
    try {
      await post(form.action, body, { keepalive, signal: AbortSignal.timeout(TIMEOUT_MS) });
    } catch (error) {
      mark(form, names);
      if (error instanceof Refusal) {
        refused.set(form, error.message);
        continue;
      }
      say("Not saved yet: the server cannot be reached. Trying again…", "failed");
      timer = setTimeout(flush, RETRY_MS);
      return;
    }
  }
  const [why] = refused.values();
  if (why) say(`Not saved. ${why}`, "failed");
  else if (!unsent.size) say("Saved", "saved");
}

/** @param {() => Promise<void>} job */
async function enqueue(job) {
  waiting += 1;
  queue = queue.then(job).finally(() => {
    waiting -= 1;
  });
  await queue;
}

export const isSaved = () => !unsent.size && !waiting;

/** Sends everything now, and says whether all of it was saved. */
export async function flush() {
  clearTimeout(timer);
  if (!isSaved()) await enqueue(sendUnsent);
  return isSaved();
}

/** @param {HTMLFormElement} form @param {string[]} names */
export function changed(form, names) {
  mark(form, names);
  refused.delete(form);
  say("Saving…", "busy");
  clearTimeout(timer);
  timer = setTimeout(flush, PAUSE_MS);
}

/** With no file, this removes the one that is there. @param {HTMLElement} slot @param {File} [file] */
export function sendMedia(slot, file) {
  const most = Number(slot.dataset.mostBytes);
  if (file && file.size > most) return say(`That file is over the limit of ${most / 2 ** 20} MB.`, "failed");
  const body = new FormData();
  body.append("file", file ?? "");
  return enqueue(async () => {
    say(file ? "Uploading…" : "Saving…", "busy");
    try {
      await post(slot.dataset.media ?? "", body);
      await sendUnsent();
    } catch (error) {
      say(error instanceof Refusal ? error.message : "The server cannot be reached. Try again.", "failed");
    }
  });
}

document.addEventListener("visibilitychange", flush);
window.addEventListener("online", flush);
window.addEventListener("beforeunload", (event) => {
  if (isSaved()) return;
  flush();
  event.preventDefault();
});
