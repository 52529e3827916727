"""How late Collector's ticks come while the same process imports, exports and serves the leaderboard."""

import asyncio
import contextlib
import multiprocessing
import sys
import time
from argparse import ArgumentParser, Namespace
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

from bench.collector_dialects import ShindigPlayer
from bench.collector_load import Load
from bench.figures import Figures, first_core_only, fresh_server, medians, percentile
from bench.pages import seed_in
from bench.server import Endpoint
from bench.visitor import Author, Visitor
from collector.rules.arena import COUNTDOWN_MS

ROOM_SIZE = 8
BOARDS_A_SECOND = 50
KINDS = ("by=score", "by=wins", "by=rating", "search=player")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--rooms", type=int, default=100)
    parser.add_argument("--one-core", action="store_true", help="for the server, with the load kept off it")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=30, help="of each stage")
    parser.add_argument("--rows", type=int, nargs="+", default=[1000, 10_000], help="in the imported file")


async def run(args: Namespace) -> Figures:
    if args.quick:
        args.rooms, args.seconds, args.rows, args.runs = 2, 1, [20], 1
    runs = []
    for _ in range(args.runs):
        runs.append(await _once(args))
        print(runs[-1], file=sys.stderr)
    worst = {
        key: max(one[key] for one in runs) for key in runs[0] if key.endswith(("p100", "dropped_sockets"))
    }
    return medians(runs) | worst


async def _once(args: Namespace) -> Figures:
    loop = asyncio.get_running_loop()
    with contextlib.ExitStack() as stack:
        with first_core_only(stack) if args.one_core else contextlib.nullcontext():
            server = stack.enter_context(fresh_server())
        # The requests come from another process, whose threads cannot delay the players' clock readings.
        elsewhere = stack.enter_context(ProcessPoolExecutor(1, multiprocessing.get_context("spawn")))
        files = {rows: elsewhere.submit(_file, rows) for rows in args.rows}
        device, _, requests = seed_in(server, 1)
        exports = [requests["results_xlsx"][0]]
        load = Load(server, ROOM_SIZE, turns_a_second=3)
        await load.grow(ShindigPlayer, args.rooms * ROOM_SIZE)
        await asyncio.sleep(COUNTDOWN_MS / 1000)
        figures: Figures = {"rooms": args.rooms}
        for rows in (0, *args.rows):
            load.tally.lateness_ms.clear()
            if rows:
                chores = server.port, device, files[rows].result(), exports, args.seconds
                measured = await loop.run_in_executor(elsewhere, _chores, *chores)
            else:
                measured = await asyncio.sleep(args.seconds, {})
            measured |= {f"late_ms_p{n}": percentile(load.tally.lateness_ms, n) for n in (50, 99, 100)}
            figures |= {f"{f'{rows}_rows' if rows else 'idle'}_{k}": value for k, value in measured.items()}
        load.stop()
    return figures | {"dropped_sockets": load.tally.dropped_sockets}


def _file(rows: int) -> bytes:
    return Author().xlsx(rows)


def _chores(port: int, device: str, file: bytes, exports: list[str], seconds: float) -> Figures:
    """An import and an export are under way at every moment."""
    visitor = Visitor(Endpoint(port), device)
    sets = [visitor.import_file(file)[2]]
    began = time.monotonic()

    def keep_importing() -> None:
        while time.monotonic() < began + seconds:
            sets.append(visitor.import_file(file)[2])

    def keep_exporting() -> int:
        done = 0
        while time.monotonic() < began + seconds:
            done += len([visitor.send(path) for path in (f"/sets/{sets[0]}/export.xlsx", *exports)])
        return done

    with ThreadPoolExecutor(64) as pool:
        importing, exporting, boards = pool.submit(keep_importing), pool.submit(keep_exporting), []
        for number in range(round(seconds * BOARDS_A_SECOND)):
            time.sleep(max(0, began + number / BOARDS_A_SECOND - time.monotonic()))
            # The server can repeat its answer for the top ten. The other half are all different.
            asked = f"limit={10 + number % 41}&offset={number // 41}&{KINDS[number // 2 % len(KINDS)]}"
            query = asked if number % 2 else "limit=10"
            boards.append(pool.submit(visitor.send, f"/api/leaderboard?{query}"))
    importing.result()
    return {
        "imports": len(sets) - 1,
        "exports": exporting.result(),
        **{f"board_ms_p{n}": percentile((board.result().ms for board in boards), n) for n in (50, 99)},
    }
