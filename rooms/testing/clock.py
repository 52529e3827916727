"""Time that a test controls."""

import heapq
import itertools
from collections.abc import Callable
from dataclasses import dataclass


@dataclass
class FakeTimer:
    callback: Callable[[], object] | None

    def cancel(self) -> None:
        self.callback = None


class FakeClock:
    """A `rooms.clock.Clock` that moves only when told to."""

    def __init__(self) -> None:
        self._now_ms = 0.0
        self._timers: list[tuple[float, int, FakeTimer]] = []
        self._order = itertools.count()

    def now_ms(self) -> float:
        return self._now_ms

    def call_at(self, when_ms: float, callback: Callable[[], object]) -> FakeTimer:
        timer = FakeTimer(callback)
        heapq.heappush(self._timers, (when_ms, next(self._order), timer))
        return timer

    def advance(self, ms: float) -> None:
        """Let time pass, firing each timer at its own moment."""
        end_ms = self._now_ms + ms
        while self._timers and self._timers[0][0] <= end_ms:
            when_ms, _, timer = heapq.heappop(self._timers)
            self._now_ms = max(self._now_ms, when_ms)
            if timer.callback:
                timer.callback()
        self._now_ms = end_ms

    def stall(self, ms: float) -> None:
        """Let time pass with no timer firing, as on a busy machine."""
        self._now_ms += ms
