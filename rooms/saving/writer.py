"""One thread that stores what is waiting, from all rooms, in one transaction.

What arrives meanwhile forms the next batch.
"""

import asyncio
import contextlib
import logging
import time
from collections.abc import Callable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from rooms.clock import spawn
from rooms.results import MatchResult
from rooms.saving import store
from rooms.saving.database import DatabaseThread

if TYPE_CHECKING:
    from rooms.room import Room
    from rooms.saving.journal import Journal

logger = logging.getLogger(__name__)

RETRY_SECONDS = 0.5
# A transaction costs more than a snapshot, so they are this far apart unless somebody is waiting.
GATHER_SECONDS = 0.05
MAX_ROOMS_A_BATCH = 500


class Writer(DatabaseThread):
    def __init__(self, is_vacant: Callable[[Room], bool]) -> None:
        super().__init__("checkpoints")
        self.is_vacant = is_vacant
        # The processor time that saving has taken on both threads, less what other apps do with results.
        self.cpu_seconds = self._results_seconds = 0.0
        self._waiting: dict[Journal, None] = {}
        self._task: asyncio.Task[None] | None = None
        self._wanted = asyncio.Event()
        self._next_at = 0.0
        self._failures = 0

    def wake(self, journal: Journal) -> None:
        self._waiting[journal] = None
        if self._task is None:
            self._task = spawn(self._run())

    def hurry(self) -> None:
        if self._waiting:
            self._wanted.set()

    async def idle(self) -> None:
        while self._task:
            self.hurry()
            await asyncio.shield(self._task)

    def stop(self) -> None:
        if self._task:
            self._task.cancel()
        super().stop()

    async def _run(self) -> None:
        while self._waiting:
            if not self._wanted.is_set() and (pause := self._next_at - time.monotonic()) > 0:
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(self._wanted.wait(), pause)
            self._next_at = time.monotonic() + GATHER_SECONDS
            if batch := self._take():
                await self._store(batch)
        self._task = None

    def _take(self) -> dict[Journal, store.Write]:
        began, batch = time.thread_time(), {}
        for journal in list(islice(self._waiting, MAX_ROOMS_A_BATCH)):
            del self._waiting[journal]
            with _contained(journal):
                batch[journal] = journal.take()
        if not self._waiting:
            self._wanted.clear()
        self.cpu_seconds += time.thread_time() - began
        return batch

    async def _store(self, batch: dict[Journal, store.Write]) -> None:
        try:
            owned = await self.call(self._write, list(batch.values()))
        except Exception as error:
            # The first failure may be only a connection that had been dropped.
            self._failures += 1
            if self._failures == 2:
                logger.error("Rooms cannot be saved: %s", error)
            for journal, write in batch.items():
                with _contained(journal):
                    journal.failed(write, again=self._failures > 1)
            if self._failures > 1:
                await asyncio.sleep(RETRY_SECONDS)
            return
        if self._failures > 1:
            logger.warning("Rooms are being saved again.")
        self._failures = 0
        for journal, write in batch.items():
            with _contained(journal):
                journal.written() if (write.code, write.epoch) in owned else journal.lost()

    def _write(self, writes: list[store.Write]) -> set[tuple[str, int]]:
        began, self._results_seconds = time.thread_time(), 0.0
        owned = store.write(writes, self._announce)
        self.cpu_seconds += time.thread_time() - began - self._results_seconds
        return owned

    def _announce(self, result: MatchResult) -> None:
        began = time.thread_time()
        store.announce(result)
        self._results_seconds += time.thread_time() - began


@contextlib.contextmanager
def _contained(journal: Journal) -> Iterator[None]:
    """A fault in one room must not stop the others being saved."""
    try:
        yield
    except Exception:
        logger.exception("Room %s failed, and goes back to its last checkpoint", journal.room.code)
        journal.lost()
