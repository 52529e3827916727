/** Fetches a game's files: those of this page, and those of the next game that the room moves to. */

import { find, findAll } from "./dom.js";

/** @import { Game } from "./page.js" */
/** @import { Room } from "./room.js" */

/** A phone has six connections, so the game's files wait until the join form has had its own. */
export async function fetchGame() {
  /** @type {HTMLLinkElement[]} */
  const links = findAll("link[data-href]:not([href])");
  const sheets = links
    .filter(({ rel }) => rel === "stylesheet")
    .map((link) => new Promise((onload, onerror) => Object.assign(link, { onload, onerror })));
  for (const link of links)
    Object.assign(link, { href: link.dataset.href, rel: link.rel || "modulepreload" });
  const [module] = await Promise.all([import(find("main").dataset.script ?? ""), ...sheets]);
  return /** @type {(room: Room) => Game} */ (module.default);
}

/**
 * Show the room's page afresh without navigating, which would take a TV out of full screen.
 * @param {string} code
 */
export async function changePage(code) {
  const response = await fetch(`/${code}`);
  if (!response.ok) throw new Error(response.statusText);
  const next = new DOMParser().parseFromString(await response.text(), "text/html");
  const [loaded, current] = [document, next].map((page) => find("script[type=importmap]", page).textContent);
  if (loaded !== current) throw new Error("The server has newer scripts, which cannot run beside these.");
  const ASSETS = "head link[rel=stylesheet], head script[src]";
  /** @param {Element} asset */
  const address = (asset) =>
    asset.getAttribute("data-href") ?? asset.getAttribute("href") ?? asset.getAttribute("src");
  const [had, wanted] = [findAll(ASSETS), findAll(ASSETS, next)];
  const missing = wanted.filter((asset) => !had.map(address).includes(address(asset)));
  await Promise.all(missing.map(load));
  for (const asset of had)
    if (asset.matches("link") && !wanted.map(address).includes(address(asset))) asset.remove();
  document.title = next.title;
  document.body.replaceWith(next.body);
}

/** @param {Element} asset a parsed script never runs, so this adds a new element like it */
function load(asset) {
  const element = document.createElement(asset.tagName);
  for (const { name, value } of asset.attributes)
    element.setAttribute(name.replace("data-href", "href"), value);
  return new Promise((onload, onerror) => document.head.append(Object.assign(element, { onload, onerror })));
}
