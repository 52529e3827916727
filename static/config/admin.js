/** Gives a screen reader and a keyboard what Django's admin and its sortable inlines leave out. */

export {};

/** A field in a table has no label, so it takes its column's heading and its row's number. */
function nameTableFields() {
  for (const field of document.querySelectorAll(
    "td :is(input, select, textarea):not([type=hidden], .action-select)",
  )) {
    const cell = /** @type {HTMLTableCellElement} */ (field.closest("td"));
    const row = /** @type {HTMLTableRowElement} */ (cell.parentElement);
    const heading = cell.closest("table")?.tHead?.rows[0].cells[cell.cellIndex];
    field.ariaLabel = `${heading?.textContent?.trim()}, row ${row.sectionRowIndex + 1}`;
  }
}

/** @param {HTMLElement} arrow */
function makePressable(arrow) {
  arrow.tabIndex = 0;
  arrow.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    arrow.click();
    // Moving a row takes the focus from it.
    arrow.focus();
  });
}

document.addEventListener("formset:added", nameTableFields);
// Django builds its pickers of users and groups on this event too, and listens first.
addEventListener("load", () => {
  nameTableFields();
  document.querySelector("#searchbar")?.setAttribute("aria-label", "Search");
  for (const icon of document.querySelectorAll(".search-label-icon")) icon.role = "img";
  for (const link of document.querySelectorAll("#changelist-filter li a:empty")) link.textContent = "None";
  for (const arrow of document.querySelectorAll(".sort i")) makePressable(/** @type {HTMLElement} */ (arrow));
});
