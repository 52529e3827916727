// Buttons that every page of sets has: confirm, copy and print.

export {};

document.addEventListener("click", (event) => {
  const button = event.target instanceof Element && event.target.closest("button");
  if (!button) return;
  const { confirm, copy } = button.dataset;
  if (confirm && !window.confirm(confirm)) event.preventDefault();
  if ("print" in button.dataset) window.print();
  if (copy) {
    /** @type {HTMLInputElement} */ (document.getElementById(copy)).select();
    // The clipboard API does not exist over plain http.
    if (document.execCommand("copy")) button.textContent = "✓ Copied";
  }
});

// A double tap adds one question, not two. The mark lapses because a download leaves the page in place.
document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (event.defaultPrevented || form.method !== "post") return;
  if ("sent" in form.dataset) return event.preventDefault();
  form.dataset.sent = "";
  setTimeout(() => delete form.dataset.sent, 2000);
});
