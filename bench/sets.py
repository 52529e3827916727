"""Importing while games run, and searching a large library, through a real server's pages."""

import asyncio
import statistics
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping

from bench.client import Client, clock_ms
from bench.collector_dialects import ShindigPlayer
from bench.collector_load import Load
from bench.figures import Figures, fresh_server, percentile
from bench.server import Server
from bench.visitor import Author, Visitor

COLLECTOR_PLAYERS = 40
WARM_UP_SECONDS = 4


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--rows", type=int, default=10_000)
    parser.add_argument("--library", type=int, default=100_000, help="questions to search")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--database-url", default="", help="an empty database")


async def run(args: Namespace) -> Figures:
    if args.quick:
        args.rows, args.library, args.runs = 200, 400, 1
    author = Author()
    files = {
        f"{write.__name__}_{rows}": write(rows)
        for write in (author.csv, author.xlsx)
        for rows in (args.rows // 10, args.rows)
    }
    with fresh_server(env={"DATABASE_URL": args.database_url}) as server:
        figures = await _imports_beside_games(server, files, args.runs)
        for _ in range(0, args.library, args.rows):
            (path := server.data_dir / "library.csv").write_bytes(author.csv(args.rows))
            server.manage("import_questions", str(path), "--publish", "--open")
        searches = {
            "rare_word": author.words[7],
            "no_match": "zzzz",
            "eight_words_no_match": "e t a o i n s zz",
        }
        for name, query in searches.items():
            path_and_query = f"/sets/library/?q={query.replace(' ', '+')}"
            times_ms = [Visitor(server).send(path_and_query).ms for _ in range(args.runs * 5)]
            figures[f"search_{name}_ms"] = round(statistics.median(times_ms), 1)
    return {"library_questions": args.library, **figures}


async def _imports_beside_games(server: Server, files: Mapping[str, bytes], runs: int) -> Figures:
    """Collector shows the tick. A Buzzr ruling is acknowledged once written, so it shows the database."""
    acks_ms: list[float] = []
    load = Load(server, room_size=8, turns_a_second=3)
    await load.grow(ShindigPlayer, COLLECTOR_PLAYERS)
    moves_ms = load.tally.delays_ms
    code, host_token = await asyncio.to_thread(server.new_room, "buzzr")
    host = await (await Client.open(server, "buzzr", code)).join(role="host", host_token=host_token)
    player = await (await Client.open(server, "buzzr", code)).join(name="Ada")
    await host.ok("start_match")
    await host.phase("playing")

    async def rule() -> None:
        while True:
            before_ms = clock_ms()
            await host.ok("adjust", match=host.room["match"]["number"], side=player.seat, points=1)
            acks_ms.append(clock_ms() - before_ms)
            await asyncio.sleep(0.05)

    def games(when: str) -> Figures:
        measured = {
            f"{name}_{when}_ms_p{percent}": percentile(times_ms, percent)
            for name, times_ms in (("input_to_other", moves_ms), ("ruling_ack", acks_ms))
            for percent in (50, 99)
        }
        moves_ms.clear()
        acks_ms.clear()
        return measured

    async with asyncio.TaskGroup() as group:
        ruling = group.create_task(rule())
        await asyncio.sleep(WARM_UP_SECONDS)
        games("warming")
        await asyncio.sleep(2 * runs - 1)
        figures = games("idle")
        for name, data in files.items():
            times_ms = [(await asyncio.to_thread(Visitor(server).import_file, data))[:2] for _ in range(runs)]
            for step, column in zip(("preview", "save"), zip(*times_ms, strict=True), strict=True):
                figures[f"{step}_{name}_ms"] = round(statistics.median(column))
        figures |= games("importing")
        ruling.cancel()
    load.stop()
    await asyncio.gather(host.close(), player.close())
    return figures
