"""Several processes on one port. Each stops, handing its rooms over, when its pipe from the parent closes."""

import contextlib
import logging
import multiprocessing
import signal
import socket
import threading
import time
from collections.abc import Callable
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import Any

import django

logger = logging.getLogger(__name__)

# So that a worker that cannot start does not use up a core by trying.
RESTART_SECONDS = 1
# A worker that has not stopped by then is frozen, since it would have ended itself.
STOP_SECONDS = 2.8


def supervise(listener: socket.socket, host: str, count: int, on_ready: Callable[[], None]) -> None:
    # Forking is unsafe with threads, and Windows has none.
    context = multiprocessing.get_context("spawn")
    lifeline, held_end = context.Pipe(duplex=False)

    def start() -> BaseProcess:
        worker = context.Process(target=_work, args=(listener, host, count, lifeline))
        worker.start()
        return worker

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    workers: list[BaseProcess] = []
    with contextlib.suppress(KeyboardInterrupt), listener, held_end:
        workers.extend(start() for _ in range(count))
        on_ready()
        while True:
            # Windows delivers Ctrl+C only between waits.
            wait([worker.sentinel for worker in workers], timeout=0.5)
            for place, worker in enumerate(workers):
                if not worker.is_alive():
                    logger.warning("A worker ended with status %s, and is being replaced.", worker.exitcode)
                    time.sleep(RESTART_SECONDS)
                    workers[place] = start()
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    deadline = time.monotonic() + STOP_SECONDS
    for worker in workers:
        worker.join(max(0, deadline - time.monotonic()))
        worker.kill()


def _work(listener: socket.socket, host: str, count: int, lifeline: Any) -> None:
    django.setup(set_prefix=False)
    from config import server
    from rooms import addresses

    def stop_with_parent() -> None:
        with contextlib.suppress(EOFError, OSError):
            lifeline.recv()
        signal.raise_signal(signal.SIGTERM)

    addresses.listening_on = host
    threading.Thread(target=stop_with_parent, daemon=True).start()
    server.run(listener, lambda: None, workers=count)
