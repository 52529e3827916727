/** Gives a screen reader and a keyboard what Swagger UI leaves out, each time that it draws. */

export {};

function mend() {
  // A link inside a button is announced as neither, and the button does the same.
  for (const link of document.querySelectorAll("button a[href]")) link.removeAttribute("href");
  for (const block of document.querySelectorAll("pre:not([tabindex])")) block.setAttribute("tabindex", "0");
  for (const row of document.querySelectorAll("tr[data-param-name]")) {
    row.querySelector("input, select")?.setAttribute("aria-label", row.getAttribute("data-param-name") ?? "");
  }
  document.querySelector(".body-param__text")?.setAttribute("aria-label", "Request body");
}

new MutationObserver(mend).observe(document.body, { childList: true, subtree: true });
mend();
