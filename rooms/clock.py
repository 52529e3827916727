"""The one source of time for rooms, and the one way they start background work."""

import asyncio
import contextvars
import logging
import math
from collections.abc import Callable, Coroutine
from time import perf_counter
from typing import Any, Protocol

from msgspec import Struct

from rooms.pacing import between_ticks

logger = logging.getLogger(__name__)

# Real-time matches begin on a multiple of this, so that their ticks fall into a few groups. A group costs
# one wake-up, and is still short enough not to keep anyone waiting.
BEAT_MS = 10


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock(Protocol):
    def now_ms(self) -> float: ...

    def call_at(self, when_ms: float, callback: Callable[[], object]) -> Timer: ...


class Call(Struct):
    callback: Callable[[], object] | None

    def cancel(self) -> None:
        self.callback = None


class LoopClock:
    """Timers for the same millisecond share one of the loop's, so a crowd of rooms costs one wake-up.

    `before` is called ahead of each, with the time at which it was due. It must not raise.
    """

    def __init__(self, before: Callable[[float], None]) -> None:
        self._before = before
        self._loop = asyncio.get_running_loop()
        self._context = contextvars.Context()
        # libuv counts whole milliseconds, and with a whole origin they are the same ones as these. One
        # machine's processes also share a beat, so that their frames reach a proxy together.
        self._origin_ms = math.floor(perf_counter() * 1000 / BEAT_MS) * BEAT_MS
        self._alarms: dict[int, list[Call]] = {}

    def now_ms(self) -> float:
        return perf_counter() * 1000 - self._origin_ms

    def call_at(self, when_ms: float, callback: Callable[[], object]) -> Timer:
        at_ms, call = math.ceil(when_ms), Call(callback)
        if alarm := self._alarms.get(at_ms):
            alarm.append(call)
        elif when_ms <= self.now_ms():
            self._loop.call_soon(self._fire, [call], when_ms, context=self._context)
        else:
            self._alarms[at_ms] = [call]
            self._set(at_ms)
        return call

    def _set(self, at_ms: int) -> None:
        wait_ms = at_ms - math.floor(self.now_ms())
        self._loop.call_later(wait_ms / 1000, self._ring, at_ms, context=self._context)

    def _ring(self, at_ms: int) -> None:
        # A loop whose own clock is coarse, as on Windows, wakes early.
        if self.now_ms() < at_ms:
            self._set(at_ms)
        else:
            self._fire(self._alarms.pop(at_ms), at_ms)

    def _fire(self, calls: list[Call], due_ms: float) -> None:
        between_ticks.clear()
        for call in calls:
            if (callback := call.callback) is not None:
                try:
                    self._before(due_ms)
                    # That may have cancelled it.
                    if call.callback is callback:
                        call.cancel()
                        callback()
                except Exception:
                    logger.exception("A timer failed")
        between_ticks.set()


_tasks: set[asyncio.Task[None]] = set()


def spawn(work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
    # A task that inherits a request's context also inherits its executor, which ends with the request.
    task = asyncio.get_running_loop().create_task(work, context=contextvars.Context())
    _tasks.add(task)
    task.add_done_callback(_tasks.discard)
    return task
