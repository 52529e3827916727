"""From scanning a room's code to being seated, on a phone with a cold cache and a poor signal."""

import asyncio
from argparse import ArgumentParser, Namespace

from playwright.async_api import Browser

from bench.browser import ENVIRONMENT, PHONE, SITE_NAME, launch
from bench.buzz_studio import Device
from bench.client import WAIT_SECONDS
from bench.figures import Figures, fresh_server, medians
from bench.server import Server

GAMES = ("collector", "buzzr", "trainheist")
BYTES_A_SECOND = 1_600_000 / 8
LATENCY_MS = 150
# A guest who types a name in no time, the moment that the form shows.
GUEST = """name => new Promise(seated => {
    let form_ms;
    const look = () => {
        const screen = document.querySelector("#join");
        if (!form_ms && screen && !screen.hidden) {
            form_ms = performance.now();
            screen.querySelector("input").value = name;
            screen.querySelector("form").requestSubmit();
        }
        if (document.body?.dataset.role === "player") seated({form_ms, seated_ms: performance.now()});
        else requestAnimationFrame(look);
    };
    look();
})"""
LOADED = "() => ['navigation', 'resource'].flatMap(k => performance.getEntriesByType(k)).map(e => e.toJSON())"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--waterfall", action="store_true", help="print when each file came")


async def run(args: Namespace) -> Figures:
    rooms = {game: (game, 3) for game in GAMES} | {"buzzr_with_300": ("buzzr", 300)}
    if args.quick:
        args.runs, rooms = 1, {"collector": rooms["collector"]}
    figures: Figures = {}
    with fresh_server(env=ENVIRONMENT) as server:
        async with launch() as browser:
            for name, (game, others) in rooms.items():
                runs = [await _scan(browser, server, game, others, args.waterfall) for _ in range(args.runs)]
                figures |= {f"{name}_{key}": value for key, value in medians(runs, 1).items()}
    return figures


async def _scan(browser: Browser, server: Server, game: str, others: int, waterfall: bool) -> Figures:
    code, _ = await asyncio.to_thread(server.new_room, game)
    guests = [await (await Device.open(server, game, code)).join(name=f"Guest {n}x") for n in range(others)]
    page = await browser.new_page(**PHONE)
    devtools = await page.context.new_cdp_session(page)
    await devtools.send("Network.enable")
    speeds = {"downloadThroughput": BYTES_A_SECOND, "uploadThroughput": BYTES_A_SECOND}
    await devtools.send(
        "Network.emulateNetworkConditions", {"offline": False, "latency": LATENCY_MS, **speeds}
    )
    await page.goto(f"http://{SITE_NAME}:{server.port}/{code}", wait_until="commit")
    async with asyncio.timeout(WAIT_SECONDS):
        times = await page.evaluate(GUEST, "Ada")
    await page.wait_for_load_state("networkidle")
    files = await page.evaluate(LOADED)
    await page.close()
    await asyncio.gather(*(guest.close() for guest in guests))
    for file in files if waterfall else ():
        print(
            f"{file['requestStart']:6.0f} {file['responseEnd']:6.0f} {file['transferSize']:7} {file['name']}"
        )
    return {
        **times,
        "game_loaded_ms": max(
            file["responseEnd"] for file in files if file["name"].endswith((".js", ".css"))
        ),
        "requests": len(files),
        "script_kb": sum(file["encodedBodySize"] for file in files if file["name"].endswith(".js")) / 1000,
        "all_kb": sum(file["transferSize"] for file in files) / 1000,
    }
