import { find } from "../rooms/dom.js";
import { tone, tune } from "../rooms/sound.js";
import { mountControls } from "./controls.js";
import { Hud } from "./hud.js";
import { Painter } from "./painter.js";
import { Pilot } from "./pilot.js";
import { World } from "./world.js";

const PENTATONIC = [523, 587, 659, 784, 880, 1047];

/**
 * @param {number} kind
 * @param {number} score
 */
function chime(kind, score) {
  if (kind === 0) tone({ hz: PENTATONIC[score % PENTATONIC.length], ms: 160 });
  else if (kind === 1) tune([784, 988, 1175, 1568], 55);
  else tone({ hz: 220, toHz: kind === 2 ? 1400 : 660, wave: "sawtooth", ms: 380, gain: 0.08 });
}

/**
 * @param {import("../rooms/room.js").Room} room
 * @returns {import("../rooms/page.js").Game}
 */
export default function mount(room) {
  /** @type {Painter | undefined} */
  let painter;
  const hud = new Hud();
  /** @type {{began: number, world: World, pilot: Pilot} | null} */
  let match = null;
  let drawing = 0;
  const { direction, thumb } = mountControls(
    find(".floor"),
    room.signal,
    () => drawing && match?.pilot.steer(direction()),
  );

  function draw() {
    drawing = 0;
    if (!match || room.state?.room.phase !== "playing" || room.signal.aborted) return;
    drawing = requestAnimationFrame(draw);
    const { world, pilot } = match;
    pilot.steer(direction());
    const now = performance.now();
    pilot.collect(now);
    // Not before it is needed, since opening WebGL would hold up the lobby.
    painter ??= new Painter(find(".floor"));
    painter.paint(world, (orb) => pilot.asked.get(orb) === Number.POSITIVE_INFINITY, now, thumb());
    hud.showTime(world, room.now(now), painter.ownHeight);
    hud.keepUp(world, now);
  }

  // After a dropped link the old predictions are worthless, and a restored match has gone back in time.
  room.on("joined", () => {
    match = null;
  });

  room.signal.addEventListener("abort", () => painter?.close());
  room.on("declined", (why) => match?.pilot.declined(why));

  return {
    render({ room: { match: current, seats, settings }, view }) {
      find("#legend").hidden = !settings.extras;
      if (!current) return;
      if (match?.began !== current.began) {
        const world = new World(room, view);
        match = { began: current.began, world, pilot: new Pilot(room, world) };
      } else if (view !== match.world.view) {
        match.world.load(view);
      }
      match.world.dress(seats ?? []);
      hud.showScores(match.world);
      drawing ||= requestAnimationFrame(draw);
    },
    frame(frame) {
      if (!match) return;
      const { world, pilot } = match;
      world.apply(frame, (orb, runner) => {
        painter?.burst(orb, runner);
        if (runner === world.me) hud.showScores(world);
        if (runner === world.me || (!world.me && orb.kind)) chime(orb.kind, runner.score);
      });
      pilot.collect(performance.now());
    },
  };
}
