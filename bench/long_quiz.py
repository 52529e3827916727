"""A long quiz with a full room: whether the last questions are as quick as the first."""

import asyncio
import statistics
from argparse import ArgumentParser, Namespace
from random import Random

from bench.buzz_studio import Device, Studio, advance_to, move, open_studio, sees
from bench.client import clock_ms
from bench.figures import Figures, fresh_server
from bench.server import Server
from bench.visitor import Author

# One question is too few to tell from noise, so each end of the quiz is the median of this many.
COMPARED = 9


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--questions", type=int, default=200)
    parser.add_argument("--phones", type=int, default=500)


async def run(args: Namespace) -> Figures:
    if args.quick:
        args.questions, args.phones = 4, 10
    random = Random(1)
    compared = min(COMPARED, args.questions // 2)
    with fresh_server() as old_server, fresh_server() as new_server:
        old = await _studio(old_server, args, random)
        middle = [await _question(old_server, old, random) for _ in range(args.questions - compared)]
        new = await _studio(new_server, args, random)
        # A second quiz begins as this one ends, and they take turns, so that both meet the same noise.
        turns = [
            (await _question(new_server, new, random), await _question(old_server, old, random))
            for _ in range(compared)
        ]
        firsts, lasts = zip(*turns, strict=True)
        figures: Figures = {"questions": args.questions, "phones": args.phones}
        for name in firsts[0]:
            first, last = (statistics.median(one[name] for one in end) for end in (firsts, lasts))
            figures |= {
                f"{name}_first": round(first, 1),
                f"{name}_last": round(last, 1),
                f"{name}_ratio": round(last / first, 2) if first else None,
                f"{name}_worst": round(max(one[name] for one in (*middle, *lasts)), 1),
            }
        figures |= await _ending(old)
        await asyncio.gather(old.close(), new.close())
    return figures


async def _studio(server: Server, args: Namespace, random: Random) -> Studio:
    (path := server.data_dir / "long.csv").write_bytes(Author().csv(args.questions))
    await asyncio.to_thread(server.manage, "import_questions", str(path), "--publish", "--open")
    (found,) = (row for row in server.json("/api/sets/?limit=100")["results"] if row["title"] == "long")
    return await open_studio(server, [None] * args.phones, random, set=found["id"])


async def _question(server: Server, studio: Studio, random: Random) -> dict[str, float]:
    """Every phone answers at once, which is harder than any real room."""
    host, phones = studio.host, studio.phones
    cpu_before, began_ms = server.cpu_seconds(), clock_ms()
    await advance_to(host, "open")
    await _all_see(phones, "open")
    opened_ms = clock_ms()
    await asyncio.gather(*(_answer(phone, random.randrange(4)) for phone in phones))
    answered_ms = clock_ms()
    await _all_see([host, *phones], "closed")
    closed_ms = clock_ms()
    await move(host)
    await _all_see(phones, "revealed")
    return {
        "open_ms": opened_ms - began_ms,
        "answers_ms": answered_ms - opened_ms,
        "reveal_ms": clock_ms() - closed_ms,
        "question_ms": clock_ms() - began_ms,
        "cpu_ms": (server.cpu_seconds() - cpu_before) * 1000,
    }


async def _all_see(devices: list[Device], phase: str) -> None:
    for device in devices:
        await sees(device, phase)


async def _answer(phone: Device, pick: int) -> None:
    play = phone.view["question"]["play"]
    await phone.ok("answer", match=phone.room["match"]["number"], play=play, picks=[pick], once=str(play))


async def _ending(studio: Studio) -> Figures:
    host = studio.host
    while host.room["phase"] != "over":
        began_ms, step = clock_ms(), host.view["step"]
        await host.ok("next", match=host.room["match"]["number"], step=step)
        await host.until(lambda: host.view["step"] != step or host.room["phase"] == "over")  # noqa: B023
    return {"finish_ms": round(clock_ms() - began_ms)}
