"""Train Heist under load: the time from the request that sets a step off to the table's last player."""

import asyncio
from argparse import ArgumentParser, Namespace
from dataclasses import dataclass, field
from random import Random

from bench.client import Client, Message, clock_ms
from bench.figures import Figures, fresh_server, medians, percentile
from bench.server import Server

SEATS = 5
# Brisker than people, and always inside the timers, so that a request sets off every step.
PLAN_SECONDS = (2.0, 6.0)
NEXT_SECONDS = (0.4, 2.0)
WARM_UP_SECONDS = 8


@dataclass
class Stopwatch:
    """One table's. The step's cause is the last request sent before anyone saw the step."""

    delays_ms: list[float]
    sent_ms: float = 0
    # By (match, step): when it was caused, and how many players have yet to see it.
    on_the_way: dict[tuple[int, int], tuple[float, int]] = field(default_factory=dict)

    def seen(self, match: int, step: int) -> None:
        caused_ms, missing = self.on_the_way.pop((match, step), (self.sent_ms, SEATS))
        if missing > 1:
            self.on_the_way[match, step] = (caused_ms, missing - 1)
        else:
            self.delays_ms.append(clock_ms() - caused_ms)


class Bandit(Client):
    """Picks a random safe plan from the server's previews, and presses Next for every step."""

    remembers = False
    stopwatch: Stopwatch
    # The match and step last seen.
    moment = (0, 0)

    def on_state(self, parts: Message) -> None:
        super().on_state(parts)
        if self.view and (moment := (self.room["match"]["number"], self.view["step"])) != self.moment:
            self.moment = moment
            if self.view["step"]:
                self.stopwatch.seen(*moment)

    async def play(self, random: Random) -> None:
        while True:
            moment, view = self.moment, self.view
            aboard = any(f["bandit"] == self.private["bandit"] for f in view["position"]["figures"])
            if view["phase"] == "finished":
                if self.me["host"]:
                    await self.ok("start_match")
            elif aboard and view["phase"] == "schemin":
                previews = self.private["previews"]
                safe = [
                    plan.split()
                    for plan, ghost in previews["plans"].items()
                    if plan.count(" ") == 2 and previews["ghosts"][ghost]["fate"] == "safe"
                ]
                await asyncio.sleep(random.uniform(*PLAN_SECONDS))
                await self._send("plan", round=view["position"]["round"], cards=random.choice(safe))
            elif aboard:
                await asyncio.sleep(random.uniform(*NEXT_SECONDS))
                await self._send("next", step=view["step"])
            await self._after(moment)

    async def _after(self, moment: tuple[int, int]) -> None:
        await self.until(lambda: self.moment != moment)

    async def _send(self, kind: str, **fields: object) -> None:
        self.stopwatch.sent_ms = clock_ms()
        await self.ok(kind, match=self.moment[0], **fields)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--tables", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=18, help="of each run")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--daphne", action="store_true")


async def run(args: Namespace) -> Figures:
    if args.quick:
        args.tables, args.seconds, args.runs = 4, 3, 1
    with fresh_server(daphne=args.daphne) as server:
        delays_ms: list[float] = []
        players = [player for _ in range(args.tables) for player in await _seat_table(server, delays_ms)]
        async with asyncio.TaskGroup() as group:
            games = [group.create_task(player.play(Random(n))) for n, player in enumerate(players)]
            await asyncio.sleep(WARM_UP_SECONDS)
            runs = [await _measure(server, delays_ms, args.seconds) for _ in range(args.runs)]
            for game in games:
                game.cancel()
        matches = sum(player.moment[0] for player in players) // SEATS
        await asyncio.gather(*(player.close() for player in players))
    worst = max(one["step_to_last_player_ms_p99"] for one in runs)
    return {"tables": args.tables, "matches_started": matches, **medians(runs), "worst_run_ms_p99": worst}


async def _seat_table(server: Server, delays_ms: list[float]) -> list[Bandit]:
    code, host_token = await asyncio.to_thread(server.new_room, "trainheist")
    table = [await Bandit.open(server, "trainheist", code) for _ in range(SEATS)]
    stopwatch = Stopwatch(delays_ms)
    for number, player in enumerate(table):
        player.stopwatch = stopwatch
        await player.join(name=f"Player {number}", host_token=None if number else host_token)
    await table[0].ok("start_match")
    for player in table:
        await player.phase("playing")
    return table


async def _measure(server: Server, delays_ms: list[float], seconds: float) -> Figures:
    delays_ms.clear()
    cpu_before = server.cpu_seconds()
    await asyncio.sleep(seconds)
    return {
        "steps_a_second": len(delays_ms) / seconds,
        "step_to_last_player_ms_p50": percentile(delays_ms, 50),
        "step_to_last_player_ms_p99": percentile(delays_ms, 99),
        "cpu_cores": (server.cpu_seconds() - cpu_before) / seconds,
    }
