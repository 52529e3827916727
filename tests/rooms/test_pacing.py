import asyncio
import itertools
from types import SimpleNamespace

import pytest

from rooms import pacing, sweep
from rooms.clock import LoopClock
from rooms.registry import Registry
from tests.support.waiting import eventually


@pytest.mark.parametrize(("busy", "rests"), [(False, 0), (True, 3)])
def test_long_work_rests_only_while_games_are_busy(monkeypatch, busy, rests):
    slept, seconds = [], itertools.count(step=pacing.WORK_SECONDS * 0.4)
    monkeypatch.setattr(pacing, "time", SimpleNamespace(perf_counter=seconds.__next__, sleep=slept.append))
    monkeypatch.setattr(pacing, "games_are_busy", busy)
    monkeypatch.setattr(pacing, "give_way", lambda: slept.append("until the beat ends"))
    assert list(pacing.paced(range(10))) == list(range(10))
    assert slept == [pacing.REST_SECONDS, "until the beat ends"] * rests


@pytest.mark.parametrize("busy", [False, True])
async def test_other_threads_wait_for_a_beat_to_end_only_while_games_are_busy(monkeypatch, busy):
    waits = []
    monkeypatch.setattr(pacing.between_ticks, "wait", waits.append)
    monkeypatch.setattr(pacing, "games_are_busy", busy)
    fired = asyncio.Event()
    LoopClock(lambda _: pacing.give_way()).call_at(0, fired.set)
    await fired.wait()
    pacing.give_way()
    assert waits == [pacing.LONGEST_WAIT_SECONDS] * busy


async def test_games_are_busy_while_many_timers_fire(transactional_db, monkeypatch):
    monkeypatch.setattr(sweep, "EVERY_MS", 100)
    monkeypatch.setattr(pacing, "games_are_busy", False)
    registry = Registry()
    for _ in range(pacing.BUSY_TIMERS_A_SECOND):
        registry.clock.call_at(0, lambda: None)
    await eventually(lambda: pacing.games_are_busy)
    await eventually(lambda: not pacing.games_are_busy)
    await registry.shutdown()
