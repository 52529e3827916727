"""What every benchmark needs."""

import contextlib
import math
import os
import statistics
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from bench.server import Server

Figures = dict[str, Any]


def percentile(values: Iterable[float], percent: float) -> float:
    """By nearest rank, so it is always a value that was measured."""
    ordered = sorted(values)
    return round(ordered[max(0, math.ceil(len(ordered) * percent / 100) - 1)], 2)


def medians(runs: Sequence[Figures], digits: int = 2) -> Figures:
    return {key: round(statistics.median(one[key] for one in runs), digits) for key in runs[0]}


@contextlib.contextmanager
def fresh_server(**options: Any) -> Iterator[Server]:
    with (
        tempfile.TemporaryDirectory(prefix="shindig-bench-") as folder,
        Server(Path(folder), **options) as server,
    ):
        yield server


@contextlib.contextmanager
def first_core_only(afterwards: contextlib.ExitStack) -> Iterator[None]:
    """What starts inside stays on one core, and this process then keeps off it. Only Linux allows that."""
    if sys.platform != "linux":
        yield
        return
    first, *others = cores = sorted(os.sched_getaffinity(0))
    afterwards.callback(os.sched_setaffinity, 0, cores)
    os.sched_setaffinity(0, [first])
    yield
    os.sched_setaffinity(0, others or cores)
