"""Runs a function in a short-lived process of its own.

Parsing a file or decoding a photo in the server would hold the interpreter lock against every running game,
and a decoder that crashes or swells would take them with it.
"""

import contextlib
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import cast

from rooms import pacing
from rooms.contract import Refused

SECONDS = 120
MEMORY_BYTES = 2 * 1024**3
QUEUE_SECONDS = 30
NICER_BY = 10

_slots = threading.BoundedSemaphore(2)


def run[**P, T](function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """`function` lives in a module that needs no Django set-up. Its `Refused` is raised here."""
    if not _slots.acquire(timeout=QUEUE_SECONDS):
        raise Refused("BUSY", "The server is busy with other files. Try again in a minute.")
    try:
        answer = _ask(pickle.dumps((function, args, kwargs)))
    except subprocess.SubprocessError as error:
        raise Refused("UNREADABLE", "That file is damaged, or too big to work through.") from error
    finally:
        _slots.release()
    refusal, result = pickle.loads(answer)
    if refusal:
        raise Refused(*refusal)
    return cast(T, result)


def run_if[**P, T](is_large: bool, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """For work on trusted data, which when it is small takes less time than starting a process."""
    if is_large or pacing.games_are_busy:
        return run(function, *args, **kwargs)
    return function(*args, **kwargs)


def _ask(job: bytes) -> bytes:
    command, root = [sys.executable, "-m", __name__], Path(__file__).parents[2]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=root) as process:
        try:
            _demote(process.pid)
            answer, _ = process.communicate(job, SECONDS)
        finally:
            process.kill()
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return answer


def _demote(pid: int) -> None:
    """From outside, since Python takes a tenth of a second to start, and would rival the games meanwhile."""
    if sys.platform != "win32":
        with contextlib.suppress(OSError):  # Some sandboxes forbid it.
            os.setpriority(os.PRIO_PROCESS, pid, os.getpriority(os.PRIO_PROCESS, 0) + NICER_BY)
    if sys.platform == "linux" and pacing.games_are_busy:
        # However nice a process is, a thread that wakes may otherwise wait milliseconds for its core.
        with contextlib.suppress(OSError):
            os.sched_setscheduler(pid, os.SCHED_IDLE, os.sched_param(0))


def _serve() -> None:
    if sys.platform == "linux":
        import resource

        with contextlib.suppress(ValueError):  # The limit is already lower.
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    function, args, kwargs = pickle.load(sys.stdin.buffer)
    answer: tuple[tuple[str, str] | None, object]
    try:
        answer = (None, function(*args, **kwargs))
    except Refused as refusal:
        answer = ((refusal.reason, refusal.message), None)
    pickle.dump(answer, sys.stdout.buffer)


if __name__ == "__main__":
    _serve()
