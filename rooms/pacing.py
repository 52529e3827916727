"""Lets long work on other threads give way to the games, with which it shares the interpreter lock."""

import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

# About twenty real-time matches. Fewer get by on their half of the lock.
BUSY_TIMERS_A_SECOND = 400
WORK_SECONDS, REST_SECONDS = 0.001, 0.002

# The registry keeps it up to date.
games_are_busy = False


def paced(items: Iterable[T]) -> Iterator[T]:
    """Never use it on the event loop."""
    rested = time.perf_counter()
    for item in items:
        yield item
        if games_are_busy and time.perf_counter() - rested > WORK_SECONDS:
            time.sleep(REST_SECONDS)
            rested = time.perf_counter()
