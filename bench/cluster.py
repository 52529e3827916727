"""What several processes cost: the same Collector players on one, on two behind nginx, and on two without.

Without nginx the players of each room alternate between the processes, so half of all sockets are relayed.
"""

import asyncio
import contextlib
import itertools
import statistics
import sys
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from picows import ws_connect

from bench.client import clock_ms
from bench.cluster_services import Cluster, Nginx, Postgres
from bench.collector_dialects import ShindigPlayer
from bench.collector_load import Load, Tally
from bench.figures import Figures, medians, percentile
from bench.server import Endpoint, Program, Server
from collector.rules.arena import TICK_MS


class Case(NamedTuple):
    # Sharing Redis and PostgreSQL. Zero is one process as it comes, on SQLite.
    processes: int
    proxied: bool
    share_of_players: float = 1


CASES = {
    "one": Case(0, proxied=False),
    "one_nginx": Case(1, proxied=True),
    # As busy as each of two. A player costs less in a busier process, where more share each wake-up.
    "one_nginx_half": Case(1, proxied=True, share_of_players=0.5),
    "two_nginx": Case(2, proxied=True),
    "two_relayed": Case(2, proxied=False),
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--only", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--players", type=int, default=800)
    parser.add_argument("--warm-up", type=float, default=5)
    parser.add_argument("--seconds", type=float, default=6, help="of each measurement")
    parser.add_argument("--runs", type=int, default=5)


async def run(args: Namespace) -> Figures:
    if args.quick:
        args.only, args.players, args.warm_up, args.seconds, args.runs = ["two_nginx"], 16, 3, 2, 1
    with Postgres() as postgres, tempfile.TemporaryDirectory(prefix="shindig-bench-") as folder:
        database = postgres.new_database()
        runs: dict[str, list[Figures]] = {name: [] for name in args.only}
        for _, name in itertools.product(range(args.runs), args.only):
            runs[name].append(await _case(name, Path(folder), postgres, database, args))
    cases = {name: medians(own) for name, own in runs.items()}
    cost = {name: figures["us_a_player_tick"] for name, figures in cases.items()}
    ratios = {
        f"{two}_over_{one}": round(cost[two] / cost[one], 2)
        for two, one in itertools.product(cost, cost)
        if two.startswith("two") and one.startswith("one")
    }
    return {"players": args.players, **ratios, **cases}


async def _case(name: str, folder: Path, postgres: Postgres, database: str, args: Namespace) -> Figures:
    size, proxied, share = CASES[name]
    with contextlib.ExitStack() as stack:
        others: dict[str, Program] = {}
        if size:
            cluster = stack.enter_context(Cluster(folder, size, database))
            servers, others = cluster.servers, {"redis": cluster.redis, "postgres": postgres}
        else:
            servers = [stack.enter_context(Server(folder, env={"SHINDIG_METRICS_TOKEN": "bench"}))]
        doors: Sequence[Endpoint] = servers
        if proxied:
            others["nginx"] = nginx = stack.enter_context(Nginx(servers))
            doors = [nginx]

        class Player(ShindigPlayer):
            async def connect(self, path: str, headers: dict[str, str] | None = None) -> None:
                door = doors[(len(self.load.rooms) + self.slot) % len(doors)]
                address = door.url.replace("http", "ws") + path
                await ws_connect(lambda: self, address, ssl_context=door.tls, extra_headers=headers)

        load = Load(servers[0], room_size=8, turns_a_second=3)
        stack.callback(load.stop)
        await load.grow(Player, int(args.players * share))
        await asyncio.sleep(args.warm_up)
        figures = await _measure(load, servers, others, args.seconds)
        if load.tally.dropped_sockets:
            raise RuntimeError(f"{name} dropped {load.tally.dropped_sockets} sockets")
    print(name, figures["us_a_player_tick"], file=sys.stderr)
    return figures


async def _measure(
    load: Load, servers: list[Server], others: Mapping[str, Program], seconds: float
) -> Figures:
    def totals() -> dict[str, float]:
        return {
            "seconds": clock_ms() / 1000,
            "shindig": sum(server.cpu_seconds() for server in servers),
            **{name: program.cpu_seconds() for name, program in others.items()},
        }

    load.tally = tally = Tally(dropped_sockets=load.tally.dropped_sockets)
    counted, before = await asyncio.to_thread(servers[0].metrics), totals()
    await asyncio.sleep(seconds)
    after, metrics = totals(), await asyncio.to_thread(servers[0].metrics)
    used = {key: after[key] - before[key] for key in after}
    more = {key: value - counted[key] for key, value in metrics.items()}
    ticks = used["seconds"] * 1000 / TICK_MS * len(load.rooms) * load.room_size
    return {
        "us_a_player_tick": round(used["shindig"] / ticks * 1e6, 1),
        **{f"{name}_us_a_player_tick": used[name] / ticks * 1e6 for name in others},
        "checkpoints_pct_of_cpu": 100 * more["checkpoint_cpu_seconds_total"] / more["cpu_seconds_total"],
        "relayed_sockets": metrics["relayed_sockets"],
        "relayed_messages_a_second": more["relayed_messages_sent_total"] / used["seconds"],
        "delay_ms_p50": percentile(tally.delays_ms, 50),
        "delay_ms_p99": percentile(tally.delays_ms, 99),
        "memory_mb_a_process": statistics.mean(s.process.memory_info().rss / 1e6 for s in servers),
    }
