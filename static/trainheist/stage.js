/** The train and the figures on it. Lengths are in em, and a bandit is about 1em tall. */

import { find, stamp } from "../rooms/dom.js";

/** @import { Frame, Ghost, Place } from "./types.js" */
/** @typedef {{x: number, y: number}} Spot Where feet stand, from the front of the locomotive's roof. */

export const CAR_LENGTH = 1.3;
export const FLOOR = { roof: 0, inside: 1.32, ground: 1.95 };
const LANE_LENGTH = 1.2;

/** The spot just past one end of a train. @param {Place["facing"]} end @param {number} lastCar */
export const beyond = (end, lastCar) => (end === "front" ? -0.65 : (lastCar + 1) * CAR_LENGTH + 0.2);

/**
 * In percent of a box that is 1em square. While Chromium's compositor runs an animation, it takes an em that
 * comes from container units to be zero.
 * @param {Spot} spot
 */
export const translate = ({ x, y }) => `${100 * x}% ${100 * y}%`;

export class Stage {
  /** @type {HTMLElement[]} */ cars = [];
  /** @type {HTMLElement[]} */ figures = [];
  /** The spot of each bandit who is on the train. @type {Map<number, Spot>} */ spots = new Map();
  lastCar = 0;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.train = find(".th-train", root);
    this.ghost = figureElement(0);
    this.ghost.classList.add("th-ghost", "th-gone");
    this.train.append(this.ghost);
  }

  /**
   * Puts everything in its place at once. Elements are kept when they leave, and only hidden, so an
   * animation is just a way of arriving here and can be cut short at any time.
   * @param {Frame} frame @param {number | null} you
   */
  draw({ position, bandits, event }, you) {
    this.lastCar = position.last_car;
    this.#fit(position.last_car);
    this.train.classList.toggle("th-long", position.last_car > 3);
    while (this.cars.length <= position.last_car) this.cars.push(this.#addCar(this.cars.length));
    this.cars.forEach((car, number) => {
      car.classList.toggle("th-gone", number > position.last_car);
      car.classList.toggle("th-last", number > 0 && number === position.last_car && !position.ending);
    });

    while (this.figures.length < bandits.length) {
      this.figures.push(this.train.appendChild(figureElement(this.figures.length)));
    }
    this.spots = new Map();
    for (const figure of position.figures) {
      const lane = position.figures.filter(({ car, level }) => car === figure.car && level === figure.level);
      const room = LANE_LENGTH / lane.length;
      const x = (figure.car + 0.5) * CAR_LENGTH + (lane.indexOf(figure) - (lane.length - 1) / 2) * room;
      const spot = { x, y: FLOOR[figure.level] };
      this.spots.set(figure.bandit, spot);
      pose(this.figures[figure.bandit], figure, spot);
      this.figures[figure.bandit].style.setProperty("--room", `${room}`);
    }
    this.figures.forEach((element, bandit) => {
      element.classList.toggle("th-gone", !this.spots.has(bandit));
      element.classList.toggle("th-you", bandit === you);
      element.classList.toggle("th-acting", event?.kind === "card" && bandit === event.bandit);
      element.classList.toggle("th-winner", bandit === position.ending?.winner);
      find("bdi", element).textContent = bandit === you ? "You" : (bandits[bandit]?.name ?? "");
    });
  }

  /** The transform that makes the train look as it would with another last car. @param {number} lastCar */
  framing(lastCar) {
    const [then, now] = [lastCar, this.lastCar].map((last) => {
      this.#fit(last);
      return this.train.getBoundingClientRect();
    });
    return `translateX(${then.left - now.left}px) scale(${then.height / now.height})`;
  }

  /** @param {Ghost | null} ghost @param {number} bandit */
  showGhost(ghost, bandit) {
    this.ghost.classList.toggle("th-gone", !ghost);
    if (!ghost) return;
    dress(this.ghost, bandit);
    this.ghost.dataset.fate = ghost.fate;
    find("bdi", this.ghost).textContent = ghost.fate === "safe" ? "✓" : "✕";
    const off = ghost.fate === "off_train";
    const x = off ? beyond(ghost.facing, this.lastCar) : (ghost.car + 0.5) * CAR_LENGTH;
    // It stands a little back, so that it shows even where a figure already is.
    const aside = off ? 0 : ghost.facing === "front" ? 0.3 : -0.3;
    pose(this.ghost, ghost, { x: x + aside, y: FLOOR[ghost.level] });
  }

  /** @param {number} lastCar */
  #fit(lastCar) {
    this.train.style.setProperty("--th-cars", `${lastCar + 1}`);
  }

  /** @param {number} number */
  #addCar(number) {
    const car = stamp(number ? "th-car-template" : "th-engine-template");
    car.style.left = `${number * CAR_LENGTH}em`;
    car.dataset.car = `${number}`;
    if (number) find(".th-number", car).textContent = `${number}`;
    find(".th-cars", this.train).append(car);
    return car;
  }
}

/** Gives a figure or a badge its bandit's colour and hat. @param {HTMLElement} element @param {number} bandit */
export function dress(element, bandit) {
  element.dataset.bandit = `${bandit}`;
  find(".th-hat", element).setAttribute("href", `#th-hat-${bandit}`);
}

/** @param {number} bandit */
function figureElement(bandit) {
  const element = stamp("th-figure-template");
  dress(element, bandit);
  return element;
}

/** @param {HTMLElement} element @param {Place} place @param {Spot} spot */
function pose(element, place, spot) {
  element.style.translate = translate(spot);
  element.dataset.facing = place.facing;
  element.classList.toggle("th-down", place.down);
}
