/** The board of categories and points, on the TV and the desk. */

import { fill, find } from "../rooms/dom.js";
import { showFigure, showRows } from "./slots.js";

/**
 * @param {import("../rooms/room.js").Room} room
 * @param {HTMLElement} element
 * @param {import("./views.js").ScreenView} view
 */
export function showBoard(room, element, { board, step }) {
  showRows(element, "buzzr-column", board?.columns ?? [], (column, { category, cells }) => {
    fill(column, { category });
    showRows(find("div", column), "buzzr-cell", cells, (button, { card, points, taken }) => {
      showFigure(button, taken ? "·" : points);
      Object.assign(button, {
        className: taken ? "taken" : "",
        disabled: taken || !room.state?.me.host,
        ariaLabel: `${category} for ${points}${taken ? ", taken" : ""}`,
        onclick: () => room.act("pick", { step, card }, { quiet: true }),
      });
    });
  });
}
