"""What a frame costs the browser's main thread, in script, layout and paint, slowed four times.

`gpu` scenes take the path of a device with a graphics chip. The page does all that it would there, and the
chip's own work, filling pixels, is left out. In `no_gpu` scenes the main thread fills a canvas's pixels too.
"""

import asyncio
import itertools
import json
import re
import statistics
import sys
from argparse import ArgumentParser, Namespace

from playwright.async_api import Browser, CDPSession, Page

from bench.browser import CLAIM_A_GPU, ENVIRONMENT, PHONE, SITE_NAME, TV, launch
from bench.buzz_studio import sees
from bench.client import Client
from bench.figures import Figures, fresh_server, medians, percentile
from bench.server import Server
from rooms.sockets.limits import REQUESTS_A_SECOND

SLOWDOWN = 4
METRICS = {"frame_ms": "TaskDuration", "script_ms": "ScriptDuration"}
IDLE_GPU = (
    "--enable-gpu",
    "--ignore-gpu-blocklist",
    "--use-angle=swiftshader",
    "--disable-gl-drawing-for-tests",
)
# That last flag lets instanced drawing through, so WebGL is also kept to one pixel.
ONE_PIXEL = """{
    const { prototype } = HTMLCanvasElement, { getContext } = prototype;
    prototype.getContext = function (...args) {
        const context = getContext.apply(this, args);
        context?.enable?.(context.SCISSOR_TEST);
        context?.scissor?.(0, 0, 1, 1);
        return context;
    };
}"""
# The game, its players, and the device.
SCENES = {
    "bare_canvas_phone": ("", 0, PHONE),
    "bare_canvas_tv": ("", 0, TV),
    "collector_8_phone": ("collector", 8, PHONE),
    "collector_32_phone": ("collector", 32, PHONE),
    "collector_32_tv": ("collector", 32, TV),
    "train_phone": ("trainheist", 8, PHONE),
    "train_tv": ("trainheist", 8, TV),
}
# The least that any game on a canvas costs: the screen is wiped and one square is drawn.
BARE_CANVAS = """() => {
    document.head.innerHTML = '<meta name="viewport" content="width=device-width">';
    document.body.innerHTML = '<canvas style="position: fixed; inset: 0; width: 100%; height: 100%">';
    const canvas = document.querySelector("canvas");
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    const context = canvas.getContext("2d");
    const draw = now => {
        context.clearRect(0, 0, canvas.width, canvas.height);
        context.fillRect(now % 300, 0, 9, 9);
        requestAnimationFrame(draw);
    };
    draw(0);
}"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--seconds", type=float, default=2, help="of each run")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--only", default="", help="the scenes whose names match this pattern")


async def run(args: Namespace) -> Figures:
    if args.quick:
        args.seconds, args.runs, args.only = 0.5, 1, "^gpu_collector_32_phone"
    figures: Figures = {}
    with fresh_server(env=ENVIRONMENT) as server:
        for path, (scene, (game, players, size)) in itertools.product(("gpu", "no_gpu"), SCENES.items()):
            if not re.search(args.only, name := f"{path}_{scene}"):
                continue
            async with launch(*(IDLE_GPU if path == "gpu" else ())) as browser:
                page = await browser.new_page(**size)
                if path == "gpu":
                    await page.add_init_script(CLAIM_A_GPU + ONE_PIXEL)
                if game:
                    runs = await _watch(browser, page, server, game, players, size is PHONE, args)
                else:
                    await page.evaluate(BARE_CANVAS)
                    runs = await _measure_runs(browser, page, args)
            print(name, [round(one["frame_ms"], 1) for one in runs], file=sys.stderr)
            figures[name] = medians(runs, 1)
    return figures


async def _watch(
    browser: Browser, page: Page, server: Server, game: str, players: int, phone: bool, args: Namespace
) -> list[Figures]:
    """The others are bots. On the train all are, so that nothing waits for a plan."""
    plays = game == "collector" and phone
    settings = {"seats": players, "orbs_a_player": 200} if game == "collector" else {"step_seconds": 2}
    code, host_token = await asyncio.to_thread(server.new_room, game, **settings)
    host = await (await Client.open(server, game, code)).join(role="host", host_token=host_token)
    await page.goto(f"http://{SITE_NAME}:{server.port}/{code}?as={'player' if plays else 'screen'}")
    if plays:
        await page.get_by_label("Your name").fill("Ada")
        await page.keyboard.press("Enter")
    await page.locator("#lobby").wait_for()
    for _ in range(players - plays):
        await host.ok("add_bot", level="hard")
        await asyncio.sleep(1 / REQUESTS_A_SECOND)
    await host.ok("start_match")
    if game == "collector":
        await page.locator("#countdown").wait_for()
        await page.locator("#countdown").wait_for(state="hidden")
    else:
        await sees(host, "executing")
    runs = await _measure_runs(browser, page, args)
    if host.room["phase"] != "playing":
        raise RuntimeError("The match ended before the last run did.")
    await host.close()
    return runs


async def _measure_runs(browser: Browser, page: Page, args: Namespace) -> list[Figures]:
    devtools = await page.context.new_cdp_session(page)
    await devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
    await devtools.send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
    runs = []
    for key in itertools.islice(itertools.cycle("dsaw"), args.runs):
        await page.keyboard.down(key)
        runs.append(await _measure(browser, page, devtools, args.seconds))
        await page.keyboard.up(key)
    return runs


async def _measure(browser: Browser, page: Page, devtools: CDPSession, seconds: float) -> Figures:
    """Frames are counted in a trace, taken just after the timing because tracing slows the page.

    Counting them with `requestAnimationFrame` would make the main thread work out animations that it
    otherwise leaves to the compositor.
    """

    async def spent() -> dict[str, float]:
        before = await devtools.send("Performance.getMetrics")
        await asyncio.sleep(seconds)
        after = await devtools.send("Performance.getMetrics")
        return {
            was["name"]: now["value"] - was["value"]
            for was, now in zip(before["metrics"], after["metrics"], strict=True)
        }

    timed = await spent()
    await browser.start_tracing(page=page, categories=["disabled-by-default-devtools.timeline.frame"])
    await asyncio.sleep(seconds)
    events = json.loads(await browser.stop_tracing())["traceEvents"]
    drawn_ms = sorted(event["ts"] / 1000 for event in events if event["name"] == "DrawFrame")
    gaps_ms = [later - earlier for earlier, later in itertools.pairwise(drawn_ms)]
    frames_a_second = 1000 / statistics.mean(gaps_ms)
    return {
        **{name: timed[key] / timed["Timestamp"] * 1000 / frames_a_second for name, key in METRICS.items()},
        "frames_a_second": frames_a_second,
        "gap_ms_p95": percentile(gaps_ms, 95),
    }
