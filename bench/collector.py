"""Collector on Shindig, Socket.IO and Colyseus in turn, under the same players who chase orbs.

`cpu_ratio` and `bytes_ratio` are the better peer's figure over Shindig's. All parts take half an hour.
The peers need Node 26 on PATH, and `npm ci` run in bench/peers.
"""

import asyncio
import contextlib
import itertools
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

import psutil

from bench.client import clock_ms
from bench.collector_load import Load, Tally
from bench.collector_servers import DIALECTS, PEERS, check_peers, serving
from bench.figures import Figures, first_core_only, medians, percentile
from collector.rules.arena import COUNTDOWN_MS, TICK_MS

# Room size and turns a second.
CASES = {"usual": (8, 3), "rooms_of_32": (32, 3), "thumb_stick": (8, 20), "daphne": (8, 3)}
PARTS = (*CASES, "capacity")
CAPACITY_P99_MS = 100
# The search for capacity puts more players on one address than Shindig's defaults allow.
CROWD = {"SHINDIG_MAX_SOCKETS_AN_ADDRESS": "10000"}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--no-peers", action="store_true", help="needs no Node")
    parser.add_argument("--players", type=int, default=800, help="where the search for capacity starts, too")
    parser.add_argument("--step", type=int, default=400, help="players added at each step of that search")
    parser.add_argument("--warm-up", type=float, default=8, help="seconds of play before each measurement")
    parser.add_argument("--seconds", type=float, default=10, help="of each measurement")
    parser.add_argument("--runs", type=int, default=5)


async def run(args: Namespace) -> Figures:
    if args.quick:
        args.only, args.no_peers, args.runs = ["usual"], True, 1
        args.players, args.warm_up, args.seconds = 16, COUNTDOWN_MS / 1000, 2
    if not args.no_peers:
        check_peers()
    names = ("shindig", *(() if args.no_peers else PEERS))
    figures: Figures = {"players": args.players, "runs": args.runs}
    for part in args.only:
        if part == "capacity":
            figures[part] = {name: await _capacity(name, args) for name in names}
        elif part == "usual":
            figures |= await _compare(names, part, args)
        else:
            figures[part] = await _compare(("daphne",) if part == "daphne" else names, part, args)
    return figures


async def _compare(names: tuple[str, ...], case: str, args: Namespace) -> Figures:
    runs: dict[str, list[Figures]] = {name: [] for name in names}
    for _, name in itertools.product(range(args.runs), names):
        with _loaded(name, case) as (load, process):
            await load.grow(DIALECTS[name], args.players)
            runs[name].append(one := await _measure(load, process, args))
        print(case, name, one, file=sys.stderr)
    servers = {name: medians(own, 3) for name, own in runs.items()}
    ratios = {
        ratio: round(min(servers[peer][key] for peer in PEERS) / servers["shindig"][key], 2)
        for ratio, key in (("cpu_ratio", "cpu_cores"), ("bytes_ratio", "payload_bytes_a_player_second"))
        if len(names) > 1
    }
    return {**ratios, **servers}


async def _capacity(name: str, args: Namespace) -> Figures:
    """Add players to a server on one core until inputs are seen too late. Gives the last step that held."""
    held: Figures = {"players": 0}
    with _loaded(name, "usual", one_core=True) as (load, process):
        for players in itertools.count(args.players, args.step):
            try:
                await load.grow(DIALECTS[name], players)
            except TimeoutError:
                break
            one = {"players": players, **await _measure(load, process, args)}
            print("capacity", name, one, file=sys.stderr)
            if one["dropped_sockets"] or one["delay_ms_p99"] >= CAPACITY_P99_MS:
                break
            held = one
    return held


@contextlib.contextmanager
def _loaded(name: str, case: str, *, one_core: bool = False) -> Iterator[tuple[Load, psutil.Process]]:
    with contextlib.ExitStack() as stack:
        with first_core_only(stack) if one_core else contextlib.nullcontext():
            server = stack.enter_context(serving(name, CROWD if one_core else {}))
        load = Load(server, *CASES[case])
        stack.callback(load.stop)
        yield load, server.process


async def _measure(load: Load, process: psutil.Process, args: Namespace) -> Figures:
    def clocks() -> tuple[float, ...]:
        server, own = process.cpu_times(), psutil.Process().cpu_times()
        return clock_ms() / 1000, server.user, server.system, own.user + own.system

    await asyncio.sleep(args.warm_up)
    tally = load.tally = Tally(dropped_sockets=load.tally.dropped_sockets)
    before = clocks()
    await asyncio.sleep(args.seconds)
    seconds, user, system, own = (after - was for after, was in zip(clocks(), before, strict=True))
    player_seconds = seconds * len(load.rooms) * load.room_size
    figures = {
        "cpu_cores": (user + system) / seconds,
        "cpu_user_cores": user / seconds,
        "cpu_system_cores": system / seconds,
        "cpu_us_a_player_tick": (user + system) / player_seconds * TICK_MS * 1000,
        "payload_bytes_a_player_second": tally.payload_bytes / player_seconds,
        "messages_a_player_second": tally.frames / player_seconds,
        "memory_mb": process.memory_info().rss / 1e6,
        "delay_ms_p50": percentile(tally.delays_ms, 50),
        "delay_ms_p99": percentile(tally.delays_ms, 99),
        # These show that each server had the same work, and that the load itself kept up.
        "inputs_a_player_second": tally.inputs / player_seconds,
        "orbs_a_player_second": tally.orbs / player_seconds,
        "matches_ended_a_second": tally.matches / seconds,
        "dropped_sockets": tally.dropped_sockets,
        "load_cpu_cores": own / seconds,
    }
    return {key: round(value, 3) for key, value in figures.items()}
