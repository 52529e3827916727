/** How each step looks. The stage is already drawn as the step leaves it, and these animate the way there. */

import { find } from "../rooms/dom.js";
import { beyond, CAR_LENGTH, FLOOR, translate } from "./stage.js";

/** @import { Spot, Stage } from "./stage.js" */
/** @import { Play, Uncoupling } from "./types.js" */
/** @import { Noise } from "./noises.js" */

// The card is shown first, and then it acts.
const CUE_MS = 350;
const WALK_MS = 800;
const RISE_MS = 300;
const GUN = { x: 0.45, y: -0.44 };

/** @param {Spot} spot @param {number} dx @param {number} dy */
const nudged = (spot, dx, dy) => ({ x: spot.x + dx, y: spot.y + dy });
/** A keyframe in which something is seen at a spot. @param {Spot} spot @param {Keyframe} [more] */
const seenAt = (spot, more) => ({ translate: translate(spot), opacity: 1, ...more });

/** @param {number[]} angles in degrees */
const turning = (...angles) => ({ transform: angles.map((angle) => `rotate(${angle}deg)`) });

/** A throw through the air. @param {Spot} from @param {Spot} to @param {number} height */
function arc(from, to, height) {
  return Array.from({ length: 9 }, (_, index) => {
    const t = index / 8;
    return seenAt(nudged(from, (to.x - from.x) * t, (to.y - from.y) * t - 4 * height * t * (1 - t)));
  });
}

export class Stunt {
  /** What to hear, and when. @type {[Noise, number][]} */ noises = [];
  /** Bandits whose way is already animated. @type {Set<number>} */ #moved = new Set();

  /** @param {Stage} stage @param {Map<number, Spot>} before Everyone's spot before the step. */
  constructor(stage, before) {
    this.stage = stage;
    this.before = before;
  }

  /** @param {Play | Uncoupling | null} event Without one, figures just glide to their places. */
  perform(event) {
    if (event?.kind === "uncoupling") this.#uncouple(event);
    if (event?.kind === "card") this.#play(event);
    for (const [bandit, to] of this.stage.spots) {
      const from = this.before.get(bandit);
      if (!from || this.#moved.has(bandit) || translate(from) === translate(to)) continue;
      this.#travel(bandit, [seenAt(from), seenAt(to)], event ? CUE_MS + 300 : 0, 400, "ease-in-out");
    }
    return this.noises;
  }

  /** @param {Play} play */
  #play(play) {
    const { bandit, deed } = play;
    const figure = this.stage.figures[bandit];
    const from = this.before.get(bandit) ?? { x: beyond("rear", this.stage.lastCar), y: FLOOR.ground };
    const to = this.stage.spots.get(bandit);
    this.noises.push(["card", 0]);
    this.#poseAt(bandit, CUE_MS);
    if (!to) {
      const edge = { x: beyond(facing(figure), this.stage.lastCar), y: from.y };
      this.#stride(bandit, WALK_MS);
      this.#fall(bandit, [seenAt(from), seenAt(edge)], edge, CUE_MS, WALK_MS);
    } else if (deed === "moved") {
      this.#stride(bandit, WALK_MS);
      this.#travel(bandit, [seenAt(from), seenAt(to)], CUE_MS, WALK_MS, "ease-in-out");
    } else if (deed === "climbed") {
      const foot = { x: to.x, y: from.y };
      this.#prop(
        "ladder",
        [0, 1, 1, 1, 1, 1, 0].map((opacity) => seenAt({ x: to.x, y: 0 }, { opacity })),
        150,
        1300,
      );
      this.#stride(bandit, WALK_MS + 100);
      this.#travel(bandit, [seenAt(from), seenAt(foot, { offset: 0.2 }), seenAt(to)], CUE_MS, WALK_MS + 100);
    } else if (deed === "fired") {
      this.#fire(play, to);
    } else if (deed === "rode") {
      this.#ride(bandit, from, to);
    } else {
      this.#travel(bandit, arc(from, to, 0.15), CUE_MS, RISE_MS);
      this.noises.push([deed === "ducked" ? "thud" : "swish", CUE_MS]);
    }
  }

  /** @param {Play} play @param {Spot} spot */
  #fire({ bandit, card, target }, spot) {
    const figure = this.stage.figures[bandit];
    const way = facing(figure) === "front" ? -1 : 1;
    const stance = this.before.get(bandit) ?? spot;
    const firedMs = CUE_MS + (card === "revenge" ? RISE_MS + 100 : 100);
    const muzzle = nudged(stance, way * GUN.x, GUN.y);
    const victim = target === null ? undefined : this.before.get(target);
    const end = { x: victim?.x ?? beyond(facing(figure), this.stage.lastCar) + way * 2, y: muzzle.y };
    const flightMs = 160 + 55 * Math.abs(end.x - muzzle.x);
    const hitMs = firedMs + flightMs;

    find(".th-arm", figure).animate(turning(0, 35, 0), { delay: firedMs, duration: 260 });
    this.#prop("flash", [seenAt(muzzle, { scale: 0.6 }), seenAt(muzzle, { scale: 1.2 })], firedMs, 130);
    this.#prop(
      "bullet",
      [muzzle, end].map((at) => seenAt(at, { scale: `${way} 1` })),
      firedMs,
      flightMs,
    );
    this.noises.push(["shot", firedMs]);
    if (target === null || !victim) return;

    this.#travel(bandit, [seenAt(stance), seenAt(spot)], hitMs, 400, "ease-in-out");
    this.#prop(
      "impact",
      [seenAt(end), seenAt(end, { scale: 2 }), seenAt(end, { scale: 2.2, opacity: 0 })],
      hitMs,
      300,
    );
    this.#poseAt(target, hitMs);
    const landing = this.stage.spots.get(target);
    if (landing) {
      this.#travel(target, arc(victim, landing, 0.35), hitMs, 500);
      this.noises.push(["thud", hitMs + 480]);
    } else {
      const edge = { x: beyond(facing(figure), this.stage.lastCar), y: victim.y - 0.3 };
      this.#fall(target, arc(victim, edge, 0.3), edge, hitMs, 350);
    }
  }

  /**
   * Goes to the edge by `approach`, drops to the ground, and is left behind in the dust.
   * @param {number} bandit @param {Keyframe[]} approach @param {Spot} edge @param {number} at @param {number} ms
   */
  #fall(bandit, approach, edge, at, ms) {
    const ground = { x: edge.x + (edge.x < 0 ? -0.2 : 0.1), y: FLOOR.ground + 0.2 };
    const dropMs = 450;
    this.#travel(bandit, approach, at, ms);
    const figure = this.stage.figures[bandit];
    figure.animate(arc(edge, ground, 0.4), { delay: at + ms, duration: dropMs });
    const rolling = [
      seenAt(ground),
      seenAt(nudged(ground, 1, 0)),
      seenAt(nudged(ground, 2.4, 0), { opacity: 0 }),
    ];
    figure.animate(rolling, { delay: at + ms + dropMs, duration: 800, easing: "ease-in" });
    const tumble = turning(0, facing(figure) === "front" ? 810 : -810);
    find("svg", figure).animate(tumble, { delay: at + ms, duration: dropMs + 800 });
    find(".th-tag", figure).animate({ opacity: [0, 0] }, { delay: at + ms, duration: dropMs + 800 });
    this.#prop(
      "dust",
      [seenAt(ground), seenAt(nudged(ground, 0.6, -0.3), { scale: 3, opacity: 0 })],
      at + ms + dropMs,
      700,
    );
    this.noises.push(["fall", at + ms - 150], ["thud", at + ms + dropMs]);
  }

  /** @param {number} bandit @param {Spot} from @param {Spot} to */
  #ride(bandit, from, to) {
    const mount = { x: from.x + 0.4, y: FLOOR.ground + 0.15 };
    const dismount = { x: to.x - 0.2, y: mount.y };
    const gallop = [0, 1, 2, 3, 4, 5, 6].map((beat) =>
      nudged(mount, ((dismount.x - mount.x) * beat) / 6, beat % 2 ? -0.1 : 0),
    );
    const saddle = gallop.map((spot) => nudged(spot, 0, -0.4));
    const before = [seenAt(nudged(mount, 1.2, 0), { opacity: 0 }), seenAt(nudged(mount, 0.6, 0))];
    const after = [seenAt(nudged(dismount, -0.5, 0)), seenAt(nudged(dismount, -1, 0), { opacity: 0 })];
    this.#prop("horse", [...before, ...gallop.map((spot) => seenAt(spot)), ...after], CUE_MS, 1500);
    const hop = nudged(to, 0, -0.3);
    const path = [from, nudged(from, 0.2, -0.2), ...saddle, hop, to].map((spot) => seenAt(spot));
    if (!this.before.has(bandit)) path[0].opacity = 0;
    this.#travel(bandit, path, CUE_MS, 1500);
    this.noises.push(["gallop", CUE_MS]);
  }

  /** @param {Uncoupling} uncoupling */
  #uncouple({ car, bag, lost, taker }) {
    const drift = {
      delay: CUE_MS,
      duration: 1900,
      easing: "ease-in",
      fill: /** @type {const} */ ("backwards"),
    };
    /** @param {Spot} from @param {number} width of the box that moves */
    const away = (from, width = 1) => [
      seenAt(from),
      seenAt(nudged(from, 2.4 / width, 0)),
      seenAt(nudged(from, 4.8 / width, 0), { opacity: 0 }),
    ];
    // The view closes in on the shorter train once the lost car is out of sight.
    const closing = { ...drift, delay: 2100, duration: 700, easing: "ease-in-out" };
    this.stage.train.animate({ transform: [this.stage.framing(car), "none"] }, closing);
    this.stage.cars[car]?.animate(away({ x: 0, y: 0 }, CAR_LENGTH), drift);
    for (const bandit of lost) {
      const from = this.before.get(bandit);
      if (from) this.stage.figures[bandit].animate(away(from), drift);
    }
    const coupling = { x: car * CAR_LENGTH, y: 1.46 };
    this.#prop("impact", [seenAt(coupling), seenAt(coupling, { scale: 1.8, opacity: 0 })], CUE_MS - 100, 400);
    this.noises.push(["clank", CUE_MS - 100]);

    const hands = taker === null ? undefined : this.stage.spots.get(taker);
    const hold = { x: (car + 0.5) * CAR_LENGTH, y: 0.5 };
    const end = hands ? nudged(hands, 0, -0.6) : nudged(hold, 1, 1.3);
    const toss = arc(hold, end, 1.1);
    const bagProp = this.#prop(
      "bag",
      [...toss, ...Array(5).fill(seenAt(end)), seenAt(end, { opacity: 0 })],
      CUE_MS,
      1900,
    );
    find("b", bagProp).textContent = `$${bag}`;
    if (hands) this.noises.push(["coins", CUE_MS + 1080]);
  }

  /** @param {number} bandit @param {Keyframe[]} path @param {number} delay @param {number} duration */
  #travel(bandit, path, delay, duration, easing = "linear") {
    this.#moved.add(bandit);
    this.stage.figures[bandit].animate(path, { delay, duration, easing, fill: "backwards" });
  }

  /** @param {number} bandit @param {number} ms */
  #stride(bandit, ms) {
    this.stage.figures[bandit].querySelectorAll(".th-leg").forEach((leg, index) => {
      const swing = index ? 38 : -38;
      leg.animate(turning(0, swing, 0, -swing, 0), { delay: CUE_MS, duration: ms / 3, iterations: 3 });
    });
    this.noises.push(["steps", CUE_MS]);
  }

  /** Facing and posture change by CSS transition, which this holds back. @param {number} bandit @param {number} ms */
  #poseAt(bandit, ms) {
    this.stage.figures[bandit].style.setProperty("--wait", `${ms}ms`);
  }

  /** @param {string} name @param {Keyframe[]} path @param {number} delay @param {number} duration */
  #prop(name, path, delay, duration) {
    const prop = find(`[data-prop=${name}]`, this.stage.train);
    prop.animate(path, { delay, duration });
    return prop;
  }
}

/** @param {HTMLElement} figure */
const facing = (figure) => (figure.dataset.facing === "front" ? "front" : "rear");
