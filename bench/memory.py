"""The server's memory while rooms of every game open, play and close."""

import asyncio
import gc
import itertools
import statistics
import time
from argparse import ArgumentParser, Namespace

from bench.buzz_crowd import CHOICE_SET
from bench.buzz_studio import advance_to, sees
from bench.client import Client
from bench.figures import Figures, fresh_server
from bench.server import Server
from bench.visitor import Visitor

PLAYERS = 4
MB = 2**20
SETTINGS: dict[str, dict[str, object]] = {
    "buzzr": {"set": CHOICE_SET},
    "trainheist": {},
    "collector": {"seconds": 5},
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--minutes", type=float, default=20, help="of which the first quarter is warm-up")
    parser.add_argument("--rooms-a-minute", type=float, default=60)


async def run(args: Namespace) -> Figures:
    # Nothing here is timed, and the phones of thousands of rooms must not pile up.
    gc.enable()
    seconds, games = args.minutes * 60, list(SETTINGS)
    if args.quick:
        # A Collector match takes eight seconds.
        seconds, args.rooms_a_minute, games = 1, 600, games[:2]
    env = {"DJANGO_SETTINGS_MODULE": "bench.memory_settings", "SHINDIG_NEW_ROOMS_AN_HOUR": "1000000"}
    with fresh_server(env=env) as server:
        rooms = round(seconds / 60 * args.rooms_a_minute)
        began, sizes_mb, codes = time.monotonic(), [], list[str]()
        async with asyncio.TaskGroup() as group:
            for number, game in zip(range(rooms), itertools.cycle(games)):
                await asyncio.sleep(began + seconds * number / rooms - time.monotonic())
                group.create_task(_evening(server, game, number, codes))
                sizes_mb.append(server.process.memory_info().rss / MB)
        closed = sum(server.fetch(f"/{code}")[0] != 200 for code in codes)
        figures = {"rooms": rooms, "rooms_closed": closed, "open_files": server.process.num_fds()}
    warm = sizes_mb[rooms // 4 :]
    slope_mb = statistics.linear_regression(range(len(warm)), warm).slope
    return figures | {
        "rss_mb_by_tenth": [round(sizes_mb[(rooms - 1) * tenth // 10], 1) for tenth in range(11)],
        "rss_mb_after_warm_up": round(warm[0], 1),
        "rss_mb_at_end": round(warm[-1], 1),
        "growth_kb_a_room": round(slope_mb * 1024, 2),
    }


async def _evening(server: Server, game: str, number: int, codes: list[str]) -> None:
    code, host_token = await asyncio.to_thread(server.new_room, game, **SETTINGS[game])
    codes.append(code)
    await asyncio.to_thread(Visitor(server, f"host{number}").send, f"/{code}")
    host = await (await Client.open(server, game, code)).join(role="host", host_token=host_token)
    players = [await Client.open(server, game, code, device=f"{number}-{n}") for n in range(PLAYERS)]
    for seat, player in enumerate(players):
        await player.join(name=f"Guest {number} {seat}")
    await host.ok("start_match")
    await host.phase("playing")
    if game == "collector":
        for seat, player in enumerate(players):
            await player.phase("playing")
            await player.send({"type": "input", "match": host.room["match"]["number"], "dx": 1, "dy": seat})
        await host.phase("over")
    else:
        await (_answer(host, players) if game == "buzzr" else _plan(players))
        await host.ok("end_match", match=host.room["match"]["number"])
    # People leave in every way: by the button, by closing the tab, and by walking out of range.
    await players[0].ok("leave")
    players[1].reset()
    await asyncio.gather(*(client.close() for client in (host, *players)))


async def _answer(host: Client, players: list[Client]) -> None:
    await advance_to(host, "open")
    for player in players:
        await sees(player, "open")
        await player.act("answer", play=player.view["question"]["play"], picks=[0])
    await sees(host, "closed")
    await advance_to(host, "revealed")


async def _plan(players: list[Client]) -> None:
    for player in players:
        await sees(player, "schemin")
        await player.act("plan", round=player.view["position"]["round"], cards=["turn", "climb", "shoot"])
