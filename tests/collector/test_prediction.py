"""The browser's movement: the same as the server's, immediate, and smooth on a poor link."""

import asyncio
import itertools
from random import Random

import pytest
from playwright.async_api import expect

from collector.rules.arena import BOOSTED_SPEED, SPEED, Runner
from collector.rules.movement import RUNNER_RADIUS, STEPS, move
from tests.support.browser import PHONE
from tests.support.link import Link

# Notes where each runner is drawn, in the arena's own units, and each key press between the frames.
RECORDER = """async () => {
  const { Camera } = await import("/static/collector/camera.js");
  const { FlatSurface } = await import("/static/collector/flat.js");
  const { GpuSurface } = await import("/static/collector/gpu.js");
  const { Painter } = await import("/static/collector/painter.js");
  const { Sprites } = await import("/static/collector/sprites.js");
  const after = ({ prototype }, method, note) => {
    const real = prototype[method];
    prototype[method] = function (...args) {
      const result = real.apply(this, args);
      note(this, result, ...args);
      return result;
    };
  };
  window.drawn = [];
  const names = new WeakMap();
  let frame;
  after(Camera, "aim", ({ corner, zoom }) => {
    frame = { left: corner.x, zoom, first: drawn.length };
  });
  after(Painter, "paint", (_, __, world, isClaimed, now) => {
    for (const entry of drawn.slice(frame.first)) entry.at = now;
  });
  after(Sprites, "body", (_, sprite, colour, own) => names.set(sprite, own ? "Ada" : "Rival"));
  for (const surface of [FlatSurface, GpuSurface]) {
    after(surface, "put", (_, __, sprite, left) => {
      const x = (left + sprite.width / 2 - frame.left) / frame.zoom;
      if (names.has(sprite)) drawn.push({ name: names.get(sprite), x });
    });
  }
  addEventListener("keydown", () => drawn.push({ name: "key" }), { capture: true });
}"""


async def test_the_browser_moves_a_runner_exactly_as_the_server_does(uvicorn_server, devices):
    random = Random(1)
    vectors = [
        {
            "from": {
                "x": random.uniform(22, 1578),
                "y": random.uniform(22, 938),
                "dx": random.choice([0, STEPS, -STEPS, random.randint(-STEPS, STEPS)]),
                "dy": random.choice([0, STEPS, -STEPS, random.randint(-STEPS, STEPS)]),
                "speed": random.choice([SPEED, BOOSTED_SPEED]),
            },
            "ms": random.choice([0, 16.7, 50, 250, 4000]),
        }
        for _ in range(500)
    ]
    page = await devices.open(uvicorn_server, "/play/collector/")
    moved = await page.evaluate(
        """async ([vectors, bounds]) => {
          const { move } = await import("/static/collector/movement.js");
          return vectors.map(({ from, ms }) => Object.values(move(from, ms, bounds)));
        }""",
        [vectors, {"width": 1600, "height": 960, "radius": RUNNER_RADIUS}],
    )
    for vector, place in zip(vectors, moved, strict=True):
        assert place == pytest.approx(
            move(**vector["from"], ms=vector["ms"], width=1600, height=960), abs=1e-9
        )


async def playing(server, party, devices, link):
    room = await party(server, "collector", extras=False)
    rival = await room.player("Rival", host_token=room.host_token)
    # Small enough to draw quickly without a graphics card, and wide enough to show the whole arena.
    page = await devices.player(
        link, room.code, "Ada", PHONE | {"viewport": {"width": 1000, "height": 300}, "device_scale_factor": 1}
    )
    await rival.ok("start_match")
    await expect(page.locator("#countdown")).to_be_visible()
    await expect(page.locator("#countdown")).to_be_hidden()
    await page.evaluate(RECORDER)
    return room, rival, page


async def runner_of(room, seat):
    return Runner(*(await room.screen()).view["runners"][str(seat)])


async def server_x(room, seat):
    return (await runner_of(room, seat)).x


async def settles_at(page, name, x):
    await page.wait_for_function(
        "([name, x]) => Math.abs(drawn.findLast((it) => it.name === name).x - x) < 1", arg=[name, x]
    )


async def test_at_150_ms_with_jitter_a_key_moves_you_at_once_and_nobody_jumps(uvicorn_server, party, devices):
    async with Link(uvicorn_server, one_way_ms=75, jitter_ms=25) as link:
        room, rival, page = await playing(uvicorn_server, party, devices, link)

        async def zigzag():
            for dx in [1, -1] * 5:
                await rival.act("input", dx=dx, dy=0)
                await asyncio.sleep(0.3)
            await rival.act("input", dx=0, dy=0)

        async def press():
            await page.wait_for_function("() => drawn.length > 4")
            for key in ["KeyA", "KeyD"] * 4:
                await page.keyboard.press(key, delay=350)

        await asyncio.gather(zigzag(), press())
        await page.wait_for_function("() => Math.abs(drawn.at(-1).x - drawn.at(-61).x) < 0.01")
        await settles_at(page, "Ada", await server_x(room, 1))
        await settles_at(page, "Rival", await server_x(room, 0))
        drawn = await page.evaluate("drawn")

    own = [entry for entry in drawn if entry["name"] in ("Ada", "key")]
    pressed = own.index({"name": "key"})
    assert own[pressed + 1]["x"] < own[pressed - 1]["x"]
    for name in ("Ada", "Rival"):
        steps = list(itertools.pairwise(entry for entry in drawn if entry["name"] == name))
        assert sum(abs(b["x"] - a["x"]) for a, b in steps) > 400
        # Fading a correction adds a little speed. Showing one outright would add tens of units in a frame.
        assert max(abs(b["x"] - a["x"]) - 1.6 * SPEED * (b["at"] - a["at"]) / 1000 for a, b in steps) < 6


async def test_a_key_held_when_the_window_loses_focus_is_let_go(uvicorn_server, party, devices):
    room, _, page = await playing(uvicorn_server, party, devices, uvicorn_server)
    screen = await room.screen()
    # The key in the place of A types Q on a French keyboard.
    await page.evaluate("dispatchEvent(new KeyboardEvent('keydown', { code: 'KeyA', key: 'q' }))")
    await screen.until(lambda: screen.frames)
    assert (await runner_of(room, 1)).dx == -STEPS
    await page.evaluate("dispatchEvent(new Event('blur'))")
    await page.wait_for_function(
        "() => drawn.length > 40 && Math.abs(drawn.at(-1).x - drawn.at(-31).x) < 0.01"
    )
    assert (await runner_of(room, 1)).dx == 0
