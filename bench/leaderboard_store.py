"""How late ticks come while the checkpoint thread stores 500-player results."""

import asyncio
import json
import statistics
import sys
from random import Random

import uvloop
from django.db import transaction
from django.utils import timezone

from bench.client import clock_ms
from bench.figures import Figures, percentile
from config.garbage import collect_only_the_young
from config.http import SWITCH_SECONDS
from leaderboard.models import Player
from rooms.identity import tokens
from rooms.results import MatchResult, Placing, match_ended

PEOPLE = 500
TICK_MS = 50
# About the load of 800 Collector players: a third of a core.
ROOMS, WORK_MS = 100, 0.16


def main(runs: int) -> None:
    random, last = Random(1), Player.objects.count()
    results = []
    for _ in range(runs):
        known = Player.objects.filter(pk__in=random.sample(range(1, last), PEOPLE // 2))
        people = list(known.values_list("name", "device"))
        people += [(f"New Player {n}", tokens.digest(tokens.issue())) for n in range(PEOPLE - len(people))]
        random.shuffle(people)
        placings = [
            Placing(n, name, False, device, n + 1, PEOPLE - n, random.randrange(20))
            for n, (name, device) in enumerate(people)
        ]
        results.append(
            MatchResult(
                tokens.issue(), "buzzr", "", "FINISHED", True, timezone.now(), 1, placings, [], [], None
            )
        )
    # As `serve` does.
    collect_only_the_young()
    sys.setswitchinterval(SWITCH_SECONDS)
    print(json.dumps(uvloop.run(_measure(results))))


async def _measure(results: list[MatchResult]) -> Figures:
    late_ms: list[float] = []
    idle, storing, store_ms = [], [], []
    rooms = [asyncio.create_task(_tick(n * TICK_MS / ROOMS, late_ms)) for n in range(ROOMS)]
    for result in results:
        late_ms.clear()
        await asyncio.sleep(0.2)
        idle += late_ms
        late_ms.clear()
        store_ms.append(await asyncio.to_thread(_store, result))
        storing += late_ms
    for room in rooms:
        room.cancel()
    return {
        "store_500_ms": round(statistics.median(store_ms), 1),
        **{
            f"tick_late_ms_{name}_p{percent}": percentile(values, percent)
            for name, values in (("idle", idle), ("storing", storing))
            for percent in (50, 99, 100)
        },
        "ticks_missed_storing": sum(late >= TICK_MS for late in storing),
    }


def _store(result: MatchResult) -> float:
    began = clock_ms()
    with transaction.atomic():
        match_ended.send(result.game, result=result)
    return clock_ms() - began


async def _tick(phase_ms: float, late_ms: list[float]) -> None:
    due = clock_ms() + phase_ms
    while True:
        due += TICK_MS
        await asyncio.sleep((due - clock_ms()) / 1000)
        began = clock_ms()
        late_ms.append(max(0, began - due))
        while clock_ms() < began + WORK_MS:
            pass
