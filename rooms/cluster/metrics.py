"""What a process measures of itself. It is stored with its lease, so any process can report on all."""

from bisect import bisect_left

from msgspec import Struct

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


class Lateness:
    """A histogram of how late timers fire."""

    def __init__(self) -> None:
        self.counts = [0] * (len(LATENESS_BOUNDS_MS) + 1)
        self.total_ms = 0.0

    def add(self, late_ms: float) -> None:
        self.counts[bisect_left(LATENESS_BOUNDS_MS, late_ms)] += 1
        self.total_ms += late_ms
