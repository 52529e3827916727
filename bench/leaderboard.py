"""Boards over HTTP with a thousand players and a million, and what storing a large result does to ticks."""

import contextlib
import json
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from random import Random

from bench.client import clock_ms
from bench.figures import Figures, percentile
from bench.server import Server

SMALL = 1000
TOP = "/api/leaderboard?limit=100"
# From most of an alphabet's share of the names down to one in a thousand, and none.
SEARCHES = ("b", "otter", "happy ot", "zippy zebra", "1", "42", "qu", "nobody")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--players", type=int, default=1_000_000, help="with five results each")
    parser.add_argument(
        "--requests", type=int, default=200, help="for the top 100; a fifth as many for others"
    )
    parser.add_argument("--keep", type=Path, help="a folder for the seeded databases, to use again")
    parser.add_argument("--seed-only", action="store_true")
    parser.add_argument("--database-urls", nargs=2, default=["", ""], metavar=("SMALL", "LARGE"))


async def run(args: Namespace) -> Figures:
    if args.quick:
        args.players, args.requests = 3000, 10
    with contextlib.ExitStack() as stack:
        folder = args.keep or Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="shindig-bench-")))
        servers = []
        for players, url in zip((SMALL, args.players), args.database_urls, strict=True):
            env = {"DATABASE_URL": url, "SHINDIG_API_READS_A_MINUTE": "1000000"}
            servers.append(server := Server(folder / str(players), env=env))
            server.manage("migrate")
            _shell(server, f"from bench.leaderboard_seed import seed; seed({players})")
        small, large = servers
        figures: Figures = {"players": args.players, "results": 5 * args.players}
        if args.seed_only:
            return figures
        with small, large:
            figures |= _top(small, large, args.requests) | _others(large, args.players, args.requests // 5)
        stored = _shell(large, f"from bench.leaderboard_store import main; main({1 if args.quick else 9})")
        return figures | dict(json.loads(stored))


def _shell(server: Server, code: str) -> str:
    return server.manage("shell", "--no-imports", "-c", code)


def _time_ms(server: Server, path: str) -> float:
    began = clock_ms()
    # A query that was never asked before cannot be answered from memory.
    status, content = server.fetch(f"{path}{'&' if '?' in path else '?'}asked={began}")
    if status != 200:
        raise RuntimeError(f"{path} answered {status}: {content[:300]!r}")
    return clock_ms() - began


def _top(small: Server, large: Server, requests: int) -> Figures:
    # In turns, so that both meet the same noise.
    pairs = [(_time_ms(small, TOP), _time_ms(large, TOP)) for _ in range(requests)]
    few, many = (percentile(times, 50) for times in zip(*pairs, strict=True))
    return {"top_100_ms_1000_players": few, "top_100_ms": many, "top_100_ratio": round(many / few, 2)}


def _others(server: Server, players: int, requests: int) -> Figures:
    random = Random(1)

    def deep(by: str) -> Callable[[], str]:
        return lambda: f"{TOP}&by={by}&offset={random.randrange(players // 2, players - 100)}"

    def anyone(pattern: str) -> Callable[[], str]:
        return lambda: pattern.format(random.randint(1, players))

    def median(path: Callable[[], str]) -> float:
        return percentile((_time_ms(server, path()) for _ in range(requests)), 50)

    questions = {
        **{f"deep_page_by_{by}": deep(by) for by in ("score", "wins", "rating")},
        "rank": anyone("/api/leaderboard?player={}"),
        "where_am_i_by_wins": anyone(TOP + "&by=wins&around={}"),
        "all_ranks_of_a_player": anyone("/api/players/{}/"),
        "profile_page": anyone("/players/{}/"),
        "matches_of_a_player": anyone("/api/matches/?player={}"),
    }
    searches = {typed: median(anyone(f"{TOP}&search={typed.replace(' ', '+')}")) for typed in SEARCHES}
    return {f"{name}_ms": median(path) for name, path in questions.items()} | {
        "search_ms": percentile(searches.values(), 50),
        "slowest_search_ms": max(searches.values()),
        "slowest_search": max(searches, key=searches.__getitem__),
    }
