"""What a process measures of itself. It is stored with its lease, so any process can report on all."""

from bisect import bisect_left
from collections.abc import Callable

from msgspec import Struct

from rooms.clock import Clock, Timer

LATENESS_BOUNDS_MS = (2, 5, 10, 25, 50, 100, 250, 1000)


class Reading(Struct):
    rooms: dict[str, int]
    sockets: int
    relayed_sockets: int
    relayed_messages_sent: int
    relayed_messages_received: int
    redis_up: bool | None
    checkpoint_age_seconds: float
    checkpoint_cpu_seconds: float
    cpu_seconds: float
    # A count for each of the bounds, and one for anything later.
    lateness_counts: list[int]
    lateness_seconds: float


class WatchedClock:
    """The clock that rooms get. It times how late their timers fire, and calls `before` ahead of each."""

    def __init__(self, clock: Clock, before: Callable[[], None]) -> None:
        self.counts = [0] * (len(LATENESS_BOUNDS_MS) + 1)
        self.late_ms = 0.0
        self.now_ms = clock.now_ms
        self._clock, self._before = clock, before

    def call_at(self, when_ms: float, callback: Callable[[], object]) -> Timer:
        def fire() -> None:
            late_ms = self.now_ms() - when_ms
            self.counts[bisect_left(LATENESS_BOUNDS_MS, late_ms)] += 1
            self.late_ms += late_ms
            self._before()
            callback()

        return self._clock.call_at(when_ms, fire)
