"""What a frame costs the browser's main thread, slowed four times: in script and drawing, and in all.

`gpu` scenes take the path of a device with a graphics chip. The page does all that it would there, and the
chip's own work, filling pixels, is left out. In `no_gpu` scenes Collector's worker fills them. Chromium
cannot slow a worker, so `worker_ms` and the frames a second are with it at full speed.
"""

import asyncio
import itertools
import json
import math
import re
import statistics
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from typing import Any, NamedTuple

from playwright.async_api import CDPSession, Error, Page

from bench.browser import CLAIM_A_GPU, ENVIRONMENT, PHONE, SITE_NAME, TV, launch
from bench.buzz_studio import sees
from bench.client import Client
from bench.figures import Figures, fresh_server, medians, percentile
from bench.server import Server
from rooms.sockets.limits import REQUESTS_A_SECOND

SLOWDOWN = 4
TIMELINE = [
    "devtools.timeline",
    "disabled-by-default-devtools.timeline",
    "disabled-by-default-devtools.timeline.frame",
]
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
NOTE_FRAMES = """{
    const request = requestAnimationFrame;
    window.frameTimes = [];
    window.requestAnimationFrame = (draw) => (frameTimes.push(performance.now()), request(draw));
}"""
TOUCHES_A_SECOND = 60
# The stick has 32 headings.
CIRCLES_A_SECOND = 20 / 32


class Scene(NamedTuple):
    game: str
    players: int
    size: dict[str, Any]
    steered: bool = False


SCENES = {
    "bare_canvas_phone": Scene("", 0, PHONE, steered=True),
    "bare_canvas_tv": Scene("", 0, TV),
    "collector_8_phone": Scene("collector", 8, PHONE, steered=True),
    "collector_32_phone": Scene("collector", 32, PHONE, steered=True),
    "collector_32_tv": Scene("collector", 32, TV),
    "train_phone": Scene("trainheist", 8, PHONE),
    "train_tv": Scene("trainheist", 8, TV),
}
# The least that any game on a canvas costs: the screen is wiped and one square is drawn.
BARE_CANVAS = """() => {
    document.head.innerHTML = '<meta name="viewport" content="width=device-width">';
    document.body.innerHTML = '<canvas style="position: fixed; inset: 0; width: 100%; height: 100%">';
    const canvas = document.querySelector("canvas");
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    canvas.style.touchAction = "none";
    canvas.onpointermove = () => {};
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
        for path, (title, scene) in itertools.product(("gpu", "no_gpu"), SCENES.items()):
            if re.search(args.only, name := f"{path}_{title}"):
                runs = await _stage(server, scene, args, gpu=path == "gpu")
                print(name, [round(one["script_and_drawing_ms"], 1) for one in runs], file=sys.stderr)
                figures[name] = medians(runs, 1)
    return figures


async def _stage(server: Server, scene: Scene, args: Namespace, *, gpu: bool) -> list[Figures]:
    async with launch(*(IDLE_GPU if gpu else ())) as browser:
        page, errors = await browser.new_page(**scene.size), list[Error]()
        page.on("pageerror", lambda error: errors.append(error))
        await page.add_init_script(NOTE_FRAMES + (CLAIM_A_GPU + ONE_PIXEL if gpu else ""))
        if scene.game:
            runs = await _watch(page, server, scene, args)
        else:
            await page.goto("about:blank")
            await page.evaluate(BARE_CANVAS)
            runs = await _measure_runs(page, scene, args)
        if errors:
            raise errors[0]
        if scene.game == "collector" and bool(page.workers) == gpu:
            raise RuntimeError("The arena was not drawn in the way that this scene is meant to measure.")
        return runs


async def _watch(page: Page, server: Server, scene: Scene, args: Namespace) -> list[Figures]:
    """The others are bots. On the train all are, so that nothing waits for a plan."""
    game, players, _, plays = scene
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
    runs = await _measure_runs(page, scene, args)
    if host.room["phase"] != "playing":
        raise RuntimeError("The match ended before the last run did.")
    await host.close()
    return runs


async def _measure_runs(page: Page, scene: Scene, args: Namespace) -> list[Figures]:
    devtools = await page.context.new_cdp_session(page)
    await devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
    await devtools.send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
    # A page makes no sound until it has been touched.
    await page.keyboard.press("q")
    async with asyncio.TaskGroup() as group:
        thumb = group.create_task(_circle(devtools)) if scene.steered else None
        runs = [await _measure(page, devtools, scene, args.seconds) for _ in range(args.runs)]
        if thumb:
            thumb.cancel()
    return runs


async def _circle(devtools: CDPSession) -> None:
    """A thumb that moves in every frame, and turns the runner twenty times a second."""
    async with asyncio.TaskGroup() as touches:
        began = time.monotonic()
        for number in itertools.count():
            angle = number / TOUCHES_A_SECOND * CIRCLES_A_SECOND * math.tau
            point = {"x": 180 + 60 * math.cos(angle), "y": 400 + 60 * math.sin(angle)}
            event = {"type": "touchMove" if number else "touchStart", "touchPoints": [point]}
            touches.create_task(devtools.send("Input.dispatchTouchEvent", event))
            await asyncio.sleep(began + (number + 1) / TOUCHES_A_SECOND - time.monotonic())


async def _measure(page: Page, devtools: CDPSession, scene: Scene, seconds: float) -> Figures:
    """The whole thread is timed first, because tracing slows it."""
    await page.evaluate("frameTimes.length = 0")
    before = await devtools.send("Performance.getMetrics")
    await asyncio.sleep(seconds)
    after = await devtools.send("Performance.getMetrics")
    drawn_ms = await page.evaluate("frameTimes")
    spent = {
        was["name"]: now["value"] - was["value"]
        for was, now in zip(before["metrics"], after["metrics"], strict=True)
    }
    events = await _trace(page, seconds)
    # The train leaves its animations to the compositor, and asks for no frames itself.
    composited = scene.game == "trainheist"
    mark = "DrawFrame" if composited else "FireAnimationFrame"
    traced_ms = [event["ts"] / 1000 for event in events if event["name"] == mark]
    worker = list(_on_thread(events, "DedicatedWorker thread"))
    # A worker skips the frames that it has no time for.
    filled_ms = [event["ts"] / 1000 for event in worker if event["name"] == "HandlePostMessage"]
    asked_gaps_ms = _gaps(traced_ms if composited else drawn_ms)
    gaps_ms = _gaps(filled_ms) if worker else asked_gaps_ms
    return {
        "script_and_drawing_ms": _script_and_drawing_ms(events) / len(traced_ms),
        "whole_thread_ms": spent["TaskDuration"] / spent["Timestamp"] * statistics.mean(asked_gaps_ms),
        "worker_ms": _outermost_ms(worker) / len(filled_ms) if worker else 0,
        "frames_a_second": 1000 / statistics.mean(gaps_ms),
        "gap_ms_p95": percentile(gaps_ms, 95),
    }


def _gaps(times: list[float]) -> list[float]:
    return [later - earlier for earlier, later in itertools.pairwise(times)]


async def _trace(page: Page, seconds: float) -> list[dict[str, Any]]:
    browser = page.context.browser
    assert browser
    await browser.start_tracing(page=page, categories=TIMELINE)
    await asyncio.sleep(seconds)
    events = json.loads(await browser.stop_tracing())["traceEvents"]
    return sorted(events, key=lambda event: (event["ts"], -event.get("dur", 0)))


def _script_and_drawing_ms(events: list[dict[str, Any]]) -> float:
    """All that the timeline names in the main thread's tasks: script, events, garbage, layout and paint."""
    return _outermost_ms(e for e in _on_thread(events, "CrRendererMain") if e["name"] != "RunTask")


def _on_thread(events: list[dict[str, Any]], name: str) -> Iterable[dict[str, Any]]:
    threads = {(e["pid"], e["tid"]) for e in events if e.get("args", {}).get("name") == name}
    return (e for e in events if "tdur" in e and (e["pid"], e["tid"]) in threads)


def _outermost_ms(events: Iterable[dict[str, Any]]) -> float:
    total_us = end_us = 0.0
    for event in events:
        if event["ts"] >= end_us:
            total_us, end_us = total_us + event["tdur"], event["ts"] + event["dur"]
    return total_us / 1000
