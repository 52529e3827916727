"""What a frame costs the browser's main thread, in script, layout and paint, slowed four times."""

import asyncio
import itertools
import statistics
from argparse import ArgumentParser, Namespace
from typing import Any

from playwright.async_api import Browser, CDPSession, Page

from bench.browser import ENVIRONMENT, PHONE, SITE_NAME, TV, launch
from bench.buzz_studio import sees
from bench.client import Client
from bench.figures import Figures, fresh_server, percentile
from bench.server import Server
from rooms.sockets.limits import REQUESTS_A_SECOND

SLOWDOWN = 4
METRICS = {"frame_ms": "TaskDuration", "script_ms": "ScriptDuration"}
FRAME_TIMES = """ms => new Promise(done => {
    const times = [];
    const note = now => times.push(now) && now - times[0] < ms ? requestAnimationFrame(note) : done(times);
    requestAnimationFrame(note);
})"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--seconds", type=float, default=2, help="of each run")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", default="", help="the scenes whose names hold this")


async def run(args: Namespace) -> Figures:
    scenes = {
        "collector_8_phone": ("collector", 8, PHONE),
        "collector_32_phone": ("collector", 32, PHONE),
        "collector_32_tv": ("collector", 32, TV),
        "train_phone": ("trainheist", 8, PHONE),
        "train_tv": ("trainheist", 8, TV),
    }
    if args.quick:
        args.seconds, args.runs, args.only = 0.5, 1, "32_phone"
    figures: Figures = {}
    with fresh_server(env=ENVIRONMENT) as server:
        async with launch() as browser:
            for name, scene in scenes.items():
                if args.only in name:
                    runs = await _watch(browser, server, *scene, args)
                    figures |= {
                        f"{name}_{key}": round(statistics.median(one[key] for one in runs), 1)
                        for key in runs[0]
                    }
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
    devtools = await page.context.new_cdp_session(page)
    await devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
    await devtools.send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
    runs = []
    for key in itertools.islice(itertools.cycle("dsaw"), args.runs):
        await page.keyboard.down(key)
        runs.append(await _measure(page, devtools, args.seconds))
        await page.keyboard.up(key)
    if host.room["phase"] != "playing":
        raise RuntimeError("The match ended before the last run did.")
    await page.close()
    await host.close()
    return runs


async def _measure(page: Page, devtools: CDPSession, seconds: float) -> Figures:
    async def spent() -> dict[str, float]:
        return {m["name"]: m["value"] for m in (await devtools.send("Performance.getMetrics"))["metrics"]}

    before = await spent()
    times_ms = await page.evaluate(FRAME_TIMES, seconds * 1000)
    after = await spent()
    gaps_ms = [later - earlier for earlier, later in itertools.pairwise(times_ms)]
    return {
        **{name: (after[key] - before[key]) * 1000 / len(times_ms) for name, key in METRICS.items()},
        "frames_a_second": 1000 / statistics.mean(gaps_ms),
        "gap_ms_p95": percentile(gaps_ms, 95),
    }
