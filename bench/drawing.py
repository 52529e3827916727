"""What a frame costs the browser's main thread, in script, layout and paint, slowed four times."""

import asyncio
import functools
import itertools
import json
from argparse import ArgumentParser, Namespace
from collections.abc import Awaitable, Callable
from typing import Any

from playwright.async_api import Browser, CDPSession, Page

from bench.browser import ENVIRONMENT, PHONE, SITE_NAME, TV, launch
from bench.buzz_studio import sees
from bench.client import Client
from bench.figures import Figures, fresh_server, medians, percentile
from bench.server import Server
from rooms.sockets.limits import REQUESTS_A_SECOND

SLOWDOWN = 4
METRICS = {"frame_ms": "TaskDuration", "script_ms": "ScriptDuration"}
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
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", default="", help="the scenes whose names hold this")


async def run(args: Namespace) -> Figures:
    if args.quick:
        args.seconds, args.runs, args.only = 0.5, 1, "32_phone"
    figures: Figures = {}
    with fresh_server(env=ENVIRONMENT) as server:
        async with launch() as browser:
            watch = functools.partial(_watch, browser, server)
            scenes: dict[str, Callable[[], Awaitable[list[Figures]]]]
            scenes = {
                "bare_canvas_phone": lambda: _bare_canvas(browser, PHONE, args),
                "bare_canvas_tv": lambda: _bare_canvas(browser, TV, args),
                "collector_8_phone": lambda: watch("collector", 8, PHONE, args),
                "collector_32_phone": lambda: watch("collector", 32, PHONE, args),
                "collector_32_tv": lambda: watch("collector", 32, TV, args),
                "train_phone": lambda: watch("trainheist", 8, PHONE, args),
                "train_tv": lambda: watch("trainheist", 8, TV, args),
            }
            for name, scene in scenes.items():
                if args.only in name:
                    figures |= {f"{name}_{key}": value for key, value in medians(await scene(), 1).items()}
    return figures


async def _watch(
    browser: Browser, server: Server, game: str, players: int, size: dict[str, Any], args: Namespace
) -> list[Figures]:
    """The others are bots. On the train all are, so that nothing waits for a plan."""
    plays = game == "collector" and size is PHONE
    settings = {"seats": players, "orbs_a_player": 200} if game == "collector" else {"step_seconds": 2}
    code, host_token = await asyncio.to_thread(server.new_room, game, **settings)
    host = await (await Client.open(server, game, code)).join(role="host", host_token=host_token)
    page = await browser.new_page(**size)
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
    await page.close()
    await host.close()
    return runs


async def _bare_canvas(browser: Browser, size: dict[str, Any], args: Namespace) -> list[Figures]:
    page = await browser.new_page(**size)
    await page.evaluate(BARE_CANVAS)
    runs = await _measure_runs(browser, page, args)
    await page.close()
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
    """Frames are counted in a trace.

    Counting them with `requestAnimationFrame` would make the main thread work out animations that it
    otherwise leaves to the compositor.
    """

    async def spent() -> dict[str, float]:
        return {m["name"]: m["value"] for m in (await devtools.send("Performance.getMetrics"))["metrics"]}

    await browser.start_tracing(page=page, categories=["disabled-by-default-devtools.timeline.frame"])
    before = await spent()
    await asyncio.sleep(seconds)
    after = await spent()
    drawn_ms = sorted(
        event["ts"] / 1000
        for event in json.loads(await browser.stop_tracing())["traceEvents"]
        if event["name"] == "DrawFrame" and before["Timestamp"] <= event["ts"] / 1e6 < after["Timestamp"]
    )
    gaps_ms = [later - earlier for earlier, later in itertools.pairwise(drawn_ms)]
    return {
        **{name: (after[key] - before[key]) * 1000 / len(drawn_ms) for name, key in METRICS.items()},
        "frames_a_second": len(drawn_ms) / (after["Timestamp"] - before["Timestamp"]),
        "gap_ms_p95": percentile(gaps_ms, 95),
    }
