"""Lets long work on other threads give way to the games, with which it shares the interpreter lock."""

import threading
import time
from collections.abc import Iterable, Iterator

# About twenty real-time matches. Fewer get by on their half of the lock.
BUSY_TIMERS_A_SECOND = 400
WORK_SECONDS, REST_SECONDS = 0.001, 0.002
LONGEST_WAIT_SECONDS = 0.01

# The registry keeps it up to date.
games_are_busy = False
# The clock clears it while it runs timers.
between_ticks = threading.Event()
between_ticks.set()


def give_way() -> None:
    """Each write to a socket hands the lock to any thread that wants it, so a rival draws a tick out."""
    if games_are_busy and not between_ticks.is_set():
        between_ticks.wait(LONGEST_WAIT_SECONDS)


def paced[T](items: Iterable[T]) -> Iterator[T]:
    """Never use it on the event loop."""
    rested = time.perf_counter()
    for item in items:
        yield item
        if games_are_busy and time.perf_counter() - rested > WORK_SECONDS:
            time.sleep(REST_SECONDS)
            give_way()
            rested = time.perf_counter()
