// The import page keeps the file, and sends it with each preview and with the save.

import { find } from "../../rooms/dom.js";

const PAUSE_MS = 400;

/** @type {HTMLFormElement} */
const form = find("#import");
/** @type {HTMLInputElement} */
const picker = find("#import-file");
/** @type {HTMLTextAreaElement} */
const pasted = find("#import-text");
const status = find("#import-status");
const preview = find("#import-preview");

/** @type {File | undefined} */
let file;
let latest = new AbortController();
let timer = 0;

/** @param {string} text */
function fail(text) {
  status.textContent = text;
  status.className = "import-error";
}

/** @param {HTMLElement | null} [button] */
async function send(button) {
  latest.abort();
  latest = new AbortController();
  const { signal } = latest;
  const isSave = button?.id === "import-save";
  const body = new FormData(form, button);
  const source = file ?? new Blob([pasted.value]);
  const mostMb = Number(
    file?.name.toLowerCase().endsWith(".zip") ? form.dataset.archiveMb : form.dataset.fileMb,
  );
  status.textContent = status.className = "";
  if (source.size > mostMb * 2 ** 20 || !(file || source.size)) {
    preview.replaceChildren();
    return source.size ? fail(`That file is over the limit of ${mostMb} MB.`) : undefined;
  }
  body.append("file", source);
  if (!file) body.append("pasted", "");
  status.textContent = isSave ? "Saving…" : "Reading…";
  status.className = "import-busy";
  // A second press, or any other change, must not start a second save.
  preview.inert = picker.disabled = pasted.disabled = isSave;
  try {
    const response = await fetch(form.action, { method: "POST", body, signal });
    if (response.status === 201) return location.assign(response.headers.get("Location") ?? "");
    if (!response.ok || response.redirected) throw new Error(response.statusText);
    const html = await response.text();
    const focused = preview.contains(document.activeElement) ? document.activeElement : null;
    preview.innerHTML = html;
    const result = document.getElementById("import-result");
    status.textContent = result?.textContent ?? "";
    status.className = "import-announced";
    if (focused) (document.getElementById(focused.id) ?? result)?.focus();
  } catch {
    if (signal.aborted) return;
    fail("That did not get through. Check your connection and choose the file again.");
  }
  preview.inert = picker.disabled = pasted.disabled = false;
}

form.addEventListener("change", ({ target }) => {
  if (target === picker) {
    file = picker.files?.[0];
    pasted.value = "";
  }
  if (target !== pasted && target !== form.elements.namedItem("title")) send();
});

// Choosing the same file again, after correcting it, has to count as a change.
picker.addEventListener("click", () => {
  picker.value = "";
});

pasted.addEventListener("input", () => {
  file = undefined;
  picker.value = "";
  clearTimeout(timer);
  timer = setTimeout(send, PAUSE_MS);
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  send(event.submitter);
});

// Enter would otherwise press the form's first button, whichever that is.
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement) || event.target === picker) return;
  event.preventDefault();
  if (event.target.name === "title") find("#import-save").click();
  else send();
});

form.addEventListener("dragover", (event) => event.preventDefault());
form.addEventListener("drop", (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  picker.files = event.dataTransfer.files;
  picker.dispatchEvent(new Event("change", { bubbles: true }));
});
