"""The arena's picture, which WebGL and a 2D canvas must agree on."""

import base64
import io

import msgspec
import pytest
from PIL import Image, ImageChops
from playwright.async_api import expect

from bench.browser import CLAIM_A_GPU
from collector.rules import RULES
from collector.rules.actions import MAX_SEATS, Settings
from collector.rules.arena import COUNTDOWN_MS, Kind, Orb
from rooms.contract import Entrant
from tests.support.browser import LAPTOP, PHONE, TV, photograph
from tests.support.waiting import eventually

TV_4K = TV | {"device_scale_factor": 2}
FLOOR, WALL, WHITE = (0x0D, 0x11, 0x40), (0xFF, 0x8C, 0xBA), (255, 255, 255)

# A painter on a floor of its own, with a clock that moves only when it paints.
EASEL = """async ([view, seat, name]) => {
  const { Painter } = await import("/static/collector/painter.js");
  const { World } = await import("/static/collector/world.js");
  const floor = document.createElement("div");
  Object.assign(floor.style, { position: "fixed", inset: 0, contain: "strict" });
  floor.append(arena.cloneNode());
  document.body.append(floor);
  await Promise.all(["800 1em Nunito", "1em Bungee"].map((font) => document.fonts.load(font)));
  let now = 0;
  performance.now = () => now;
  const world = new World({ now: (at) => view.starts_ms + at, state: { me: { seat } } }, view);
  const seats = Object.keys(view.runners).map(Number);
  world.dress(seats.map((n) => ({ seat: n, name: name + n, colour: n, presence: n === 1 && "away" })));
  window.Worker = class extends Worker {
    postMessage(message, transfer) {
      super.postMessage(message, transfer);
      if (!message.strokes) return;
      easel.sent++;
      easel.drawn = new Promise((drawn) => this.addEventListener("message", drawn, { once: true }));
    }
  };
  const painter = new Painter(floor);
  await new Promise((sized) => new ResizeObserver(sized).observe(floor));
  const canvas = () => floor.querySelector("canvas");
  window.easel = {
    thumb: null,
    sent: 0,
    // A canvas that a worker draws on refuses.
    gl() { try { return canvas().getContext("webgl2"); } catch { return null; } },
    burst: () => world.orbs.forEach((orb, id) => id % 5 || painter.burst(orb, world.runners.get(0))),
    async paint(frames, ms) {
      while (frames--) painter.paint(world, () => false, (now += ms), easel.thumb);
      if (easel.gl()) return canvas().toDataURL();
      for (let seen; seen !== easel.drawn; ) await (seen = easel.drawn);
    },
  };
}"""
WORKERS_PICTURE = "async () => new FileReaderSync().readAsDataURL(await pen.canvas.convertToBlob())"


def arena_of(players):
    """Runners head every way, with every power, among every kind of orb."""
    arena = RULES.start(Settings(), [Entrant(seat, "") for seat in range(players)], 1)
    for seat, runner in arena.runners.items():
        runner.dx, runner.dy = seat * 50 % 255 - 127, seat * 90 % 255 - 127
        runner.boost_ms, runner.magnet_ms = (COUNTDOWN_MS * 2 * (seat % n == 0) for n in (2, 3))
    for number, orb in arena.orbs.items():
        orb.kind = Kind(number % len(Kind))
    return arena


async def set_up(page, arena, seat=None, name="Runner "):
    await page.evaluate(EASEL, [msgspec.to_builtins(RULES.view(arena, "screen"), str_keys=True), seat, name])


async def painted(page, frames=1, ms=0):
    address = await page.evaluate("([frames, ms]) => easel.paint(frames, ms)", [frames, ms])
    address = address or await page.workers[-1].evaluate(WORKERS_PICTURE)
    return Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2]))).convert("RGB")


async def on_webgl(page):
    return await page.evaluate("Boolean(easel.gl())")


def share_of(picture, colour):
    counts = {found: count for count, found in picture.getcolors(picture.width * picture.height)}
    return counts.get(colour, 0) / (picture.width * picture.height)


def pixels_that_differ(one, other):
    return sum(ImageChops.difference(one, other).convert("L").histogram()[16:])


@pytest.fixture
async def blank(uvicorn_server, devices):
    async def blank(size, *, gpu):
        page = await devices.open(uvicorn_server, "/play/collector/", size)
        if gpu:
            await page.evaluate(f"() => {CLAIM_A_GPU}")
        return page

    return blank


@pytest.mark.parametrize(("size", "players", "seat"), [(PHONE, 8, 0), (TV, MAX_SEATS, None)])
async def test_webgl_and_a_2d_canvas_paint_the_same_picture(blank, size, players, seat):
    pictures = []
    for gpu in (False, True):
        page = await blank(size, gpu=gpu)
        await set_up(page, arena_of(players), seat)
        assert await on_webgl(page) is gpu
        await painted(page, 4, 200)
        await page.evaluate("easel.burst(), easel.thumb = { x: 100, y: 500, dx: 30, dy: -30 }")
        pictures.append(await painted(page, 2, 60))
    assert 0.5 < share_of(pictures[0], FLOOR) < 0.95
    assert share_of(pictures[0], WHITE) > 0
    assert share_of(pictures[0], WALL) > 0.003
    assert pixels_that_differ(*pictures) < 20


async def test_a_frame_can_have_more_sprites_than_one_call_takes(blank):
    arena = arena_of(8)
    arena.orbs = {n: Orb(60 + n % 50 * 30, 60 + n // 50 * 30, Kind.PLAIN) for n in range(1400)}
    pictures = []
    for gpu in (False, True):
        await set_up(page := await blank(LAPTOP, gpu=gpu), arena)
        pictures.append(await painted(page, 1, 500))
    assert pixels_that_differ(*pictures) < 20


async def test_the_stick_is_drawn_under_the_thumb(blank):
    await set_up(page := await blank(PHONE, gpu=False), arena_of(MAX_SEATS), 5)
    before = await painted(page, 1, 500)
    await page.evaluate("easel.thumb = { x: 100, y: 500, dx: 44, dy: 0 }")
    box = ImageChops.difference(before, await painted(page)).getbbox()
    assert [edge / 2 for edge in box] == pytest.approx([100 - 52, 500 - 52, 144 + 24, 500 + 52], abs=1.5)


async def test_zooming_the_page_gives_the_picture_of_a_page_opened_at_that_zoom(blank):
    # The canvas has the same pixels either way, but names and the stick are measured in the page's.
    zoomed = {"viewport": {"width": 640, "height": 400}, "device_scale_factor": 2}
    pictures = []
    for size in (zoomed, {"viewport": {"width": 1280, "height": 800}}):
        await set_up(page := await blank(size, gpu=False), arena_of(8))
        await page.evaluate("easel.thumb = { x: 100, y: 200, dx: 0, dy: 0 }")
        await painted(page, 1, 500)
        await (await page.context.new_cdp_session(page)).send(
            "Emulation.setDeviceMetricsOverride",
            {**zoomed["viewport"], "deviceScaleFactor": 2, "mobile": False},
        )
        await page.evaluate("new Promise((sized) => new ResizeObserver(sized).observe(document.body))")
        pictures.append(await painted(page))
    assert pixels_that_differ(*pictures) == 0


@pytest.mark.parametrize("motion", ["reduce", "no-preference"])
async def test_orbs_pulse_unless_motion_is_reduced(blank, motion):
    arena = arena_of(2)
    arena.runners.clear()
    await (page := await blank(LAPTOP, gpu=False)).emulate_media(reduced_motion=motion)
    await set_up(page, arena)
    moved = pixels_that_differ(await painted(page, 1, 500), await painted(page, 1, 300))
    assert (moved == 0) == (motion == "reduce")


async def test_a_chip_whose_textures_are_too_small_gives_way_to_a_2d_canvas(blank):
    page = await blank(TV_4K, gpu=True)
    await page.evaluate("""() => {
      const { prototype } = WebGL2RenderingContext, { getParameter } = prototype;
      prototype.getParameter = function (name) {
        return name === this.MAX_TEXTURE_SIZE ? 2048 : getParameter.call(this, name);
      };
    }""")
    await set_up(page, arena_of(8))
    assert share_of(await painted(page, 2, 500), FLOOR) > 0.5
    assert not await on_webgl(page)


async def test_a_lost_webgl_context_gives_way_to_a_2d_canvas(blank):
    page = await blank(PHONE, gpu=True)
    await set_up(page, arena_of(8), 0)
    before = await painted(page, 1, 500)
    await page.evaluate("""() => new Promise((lost) => {
      easel.gl().canvas.addEventListener("webglcontextlost", () => lost());
      easel.gl().getExtension("WEBGL_lose_context").loseContext();
    })""")
    assert pixels_that_differ(before, await painted(page)) < 20
    assert not await on_webgl(page)


async def test_a_worker_that_falls_behind_skips_to_the_latest_frame(blank):
    pictures = []
    for at_once in (30, 1):
        await set_up(page := await blank(PHONE, gpu=False), arena_of(8), 0)
        for _ in range(30 // at_once - 1):
            await page.evaluate("easel.paint(1, 20)")
        pictures.append(await painted(page, at_once, 20))
        assert await page.evaluate("easel.sent") == (2 if at_once > 1 else 30)
    assert pixels_that_differ(*pictures) == 0


async def uploads_in(page, frames, ms):
    """How many sprites go to the texture meanwhile. Nothing is really drawn, which would be slow."""
    await page.evaluate("""() => {
      const gl = easel.gl(), { texSubImage2D } = WebGL2RenderingContext.prototype;
      window.uploads = 0;
      gl.texSubImage2D = (...args) => (uploads++, texSubImage2D.apply(gl, args));
      gl.drawArraysInstanced = () => {};
    }""")
    await painted(page, frames, ms)
    return await page.evaluate("uploads")


@pytest.mark.parametrize(
    ("size", "players", "seat"), [(PHONE, MAX_SEATS, 0), (TV, 8, None), (TV_4K, MAX_SEATS, None)]
)
async def test_a_match_has_its_sprites_by_the_end_of_the_countdown(blank, size, players, seat):
    await set_up(page := await blank(size, gpu=True), arena_of(players), seat, name="W" * 18)
    assert await uploads_in(page, COUNTDOWN_MS * 60 // 1000, 0.1) > 150
    await page.evaluate("easel.burst()")
    assert await uploads_in(page, 30, 17) == 0


async def test_the_texture_grows_to_hold_large_text(blank):
    page = await blank(PHONE, gpu=True)
    await page.evaluate("document.documentElement.style.fontSize = '40px'")
    await set_up(page, arena_of(MAX_SEATS), 0, name="W" * 18)
    assert await uploads_in(page, 500, 1) > 400
    assert await uploads_in(page, 100, 1) == 0


async def test_a_texture_that_fills_up_is_started_afresh(blank):
    page = await blank(LAPTOP, gpu=True)
    await set_up(page, arena_of(8))
    before = await painted(page, 1, 500)
    await page.evaluate("""async () => {
      const { prototype } = (await import("/static/collector/gpu.js")).GpuSurface, { show } = prototype;
      prototype.show = function () {
        prototype.show = show;
        const picture = new OffscreenCanvas(200, 200);
        picture.getContext("2d").fillRect(0, 0, 200, 200);
        while (!this.full) this.keep(picture);
        this.show();
      };
      easel.burst();
    }""")
    await painted(page)
    fresh = await blank(LAPTOP, gpu=True)
    await set_up(fresh, arena_of(8))
    await painted(fresh, 1, 500)
    await fresh.evaluate("easel.burst()")
    after = await painted(page, 1, 200)
    assert pixels_that_differ(after, await painted(fresh, 1, 200)) == 0 < pixels_that_differ(after, before)


async def test_of_three_runners_in_one_place_one_is_named_above_and_one_below(blank):
    lettering = []
    for seats in ([0], [0, 2], [0, 2, 3]):
        arena = arena_of(4)
        still = msgspec.structs.replace(arena.runners[0], dx=0, dy=0)
        arena.runners = {seat: msgspec.structs.replace(still, slot=seat) for seat in seats}
        page = await blank(PHONE, gpu=False)
        await set_up(page, arena, 0)
        picture = await painted(page, 1, 500)
        halves = (picture.crop((0, top, 720, top + 640)) for top in (0, 640))
        lettering.append([share_of(half, WHITE) for half in halves])
    alone, pair, three = lettering
    assert pair[0] == alone[0]
    assert pair[1] > alone[1]
    assert three == pair


async def test_a_name_at_a_wall_is_shown_whole(blank):
    lettering = []
    for x, y in ((800, 480), (22, 22), (1578, 938)):
        arena = arena_of(1)
        arena.orbs.clear()
        arena.runners[0] = msgspec.structs.replace(arena.runners[0], x=x, y=y, dx=0, dy=0, magnet_ms=0)
        await set_up(page := await blank(LAPTOP, gpu=False), arena, 0, name="Mighty Narwhal ")
        lettering.append(share_of(await painted(page, 1, 500), WHITE))
    assert lettering == pytest.approx([lettering[0]] * 3, rel=0.03)


async def test_webgl_follows_a_turn_of_the_phone_and_is_let_go_with_the_game(uvicorn_server, party, devices):
    room = await party(uvicorn_server, "collector")
    host = await room.player("Rival", host_token=room.host_token)
    page = await devices.player(uvicorn_server, room.code, "Ada")
    await page.evaluate(f"() => {CLAIM_A_GPU}")
    await host.ok("start_match")
    await expect(page.locator("#countdown")).to_be_visible()
    await page.set_viewport_size({"width": 640, "height": 360})
    await page.wait_for_function("() => arena.getContext('webgl2').drawingBufferWidth === 1280")
    await photograph(page, "arena-webgl")
    picture = Image.open(io.BytesIO(await page.screenshot())).convert("RGB")
    # The wall is at 1024, beyond the width that the canvas had.
    assert share_of(picture.crop((720, 0, 1000, 720)), FLOOR) > 0.5
    assert share_of(picture.crop((1050, 0, 1280, 720)), FLOOR) == 0

    await page.evaluate("() => { window.gl = arena.getContext('webgl2'); }")
    await host.ok("end_match", match=1)
    await host.ok("choose_game", game="trainheist")
    await page.wait_for_function("() => gl.isContextLost()")


async def test_a_worker_that_fails_to_load_is_tried_again_and_is_let_go_with_the_game(
    uvicorn_server, party, devices
):
    room = await party(uvicorn_server, "collector")
    host = await room.player("Rival", host_token=room.host_token)
    page = await devices.player(uvicorn_server, room.code, "Ada")
    devices.expect_errors("ERR_FAILED|fetching the script")
    await page.route("**/brush.*.js", lambda route: route.abort())
    await host.ok("start_match")
    await expect(page.locator("[data-unloaded]")).to_be_visible()
    await page.unroute("**/brush.*.js")

    async def the_floor_shows():
        return share_of(Image.open(io.BytesIO(await page.screenshot())).convert("RGB"), FLOOR) > 0.3

    await eventually(the_floor_shows)
    await expect(page.locator("[data-unloaded]")).to_be_hidden()
    assert len(page.workers) == 1
    await host.ok("end_match", match=1)
    await host.ok("choose_game", game="trainheist")
    await eventually(lambda: not page.workers)
