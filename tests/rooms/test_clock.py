import asyncio

from rooms.clock import LoopClock
from tests.support.waiting import eventually


async def test_timers_fire_in_order_and_never_early():
    clock, fired = LoopClock(lambda _: None), []
    start_ms = clock.now_ms()
    for delay_ms in (60.5, 20, 60.5, -5, 40):
        clock.call_at(start_ms + delay_ms, lambda d=delay_ms: fired.append((d, clock.now_ms() - start_ms)))
    await eventually(lambda: len(fired) == 5)
    assert [delay_ms for delay_ms, _ in fired] == [-5, 20, 40, 60.5, 60.5]
    assert all(at_ms >= delay_ms for delay_ms, at_ms in fired)


async def test_timers_that_share_a_moment_can_fail_or_be_cancelled_one_by_one(caplog):
    clock, fired, last = LoopClock(lambda _: None), [], asyncio.Event()
    when_ms = clock.now_ms() + 100
    clock.call_at(when_ms, lambda: fired.append("cancelled early")).cancel()
    clock.call_at(when_ms, lambda: 1 / 0)
    clock.call_at(when_ms, lambda: doomed.cancel())
    doomed = clock.call_at(when_ms, lambda: fired.append("cancelled at the last moment"))
    clock.call_at(when_ms, last.set)
    await last.wait()
    assert not fired
    assert "ZeroDivisionError" in caplog.text
