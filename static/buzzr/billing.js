/** What a lobby says of the coming show, and the host's choice of set. */

import { toast } from "../rooms/chrome.js";
import { find, setText } from "../rooms/dom.js";

/** @typedef {import("../rooms/types.js").State} State */

/** @type {Promise<any> | undefined} */
let htmx;

/**
 * Only a host who opens the picker pays for htmx.
 * @param {string | undefined} src
 */
function loadHtmx(src) {
  const config = Object.assign(document.createElement("meta"), {
    name: "htmx-config",
    content: JSON.stringify({ includeIndicatorStyles: false }),
  });
  const script = Object.assign(document.createElement("script"), { src });
  document.head.append(config, script);
  return new Promise((onload, onerror) => Object.assign(script, { onload, onerror })).then(() =>
    Reflect.get(window, "htmx"),
  );
}

/** @param {import("../rooms/room.js").Room} room */
export function mountBilling(room) {
  /** @type {HTMLDialogElement} */
  const dialog = find("#set-dialog");
  let titled = /** @type {string | null} */ (null);

  find("#choose-set").onclick = async () => {
    dialog.showModal();
    htmx ??= loadHtmx(dialog.dataset.htmx);
    const query = new URLSearchParams({ chosen: room.state?.room.settings.set });
    try {
      await (await htmx).ajax("GET", `${dialog.dataset.picker}?${query}`, "#set-picker");
    } catch {
      htmx = Reflect.has(window, "htmx") ? htmx : undefined;
      dialog.close();
      toast("The sets did not load. Check the connection and try again.");
    }
  };
  dialog.onclick = ({ target }) => {
    const set = /** @type {Element} */ (target).closest("[data-set-id]")?.getAttribute("data-set-id");
    if (typeof set !== "string") return;
    dialog.close();
    room.ask("configure", { settings: { set } });
  };

  /** @param {string} set */
  async function showTitle(set) {
    titled = set;
    try {
      const response = set ? await fetch(`/buzzr/title/?${new URLSearchParams({ set })}`) : null;
      const title = (await response?.text()) ?? "None: buzzers only, read from paper";
      if (titled === set) setText(find("#chosen-set"), title);
    } catch {
      // The state that follows a reconnection asks again.
      titled = null;
    }
  }

  return (/** @type {State} */ { room: { settings, phase }, me }) => {
    find("#table-notice").hidden = settings.teams !== "table";
    if (!me.host || phase !== "lobby") return;
    find("#team-count").hidden = settings.teams !== "each";
    if (settings.set !== titled) showTitle(settings.set);
  };
}
