"""Getting rooms into the database without ever making one wait.

Each room has a `Journal` of what is not yet written. One `Writer` takes everything that is waiting, from all
rooms, and stores it in one transaction on its own thread; what arrives meanwhile forms the next batch.
"""

import asyncio
import logging
import time
from collections.abc import Callable
from itertools import islice
from typing import TYPE_CHECKING

import msgspec

from rooms.clock import Timer, spawn
from rooms.results import MatchResult
from rooms.saving import store
from rooms.saving.checkpoint import Entry
from rooms.saving.database import DatabaseThread
from rooms.seats import Seat

if TYPE_CHECKING:
    from rooms.room import Room

logger = logging.getLogger(__name__)

PATIENCE_MS = 1000
RETRY_SECONDS = 0.5
MIN_JOURNAL_BYTES = 64 * 1024
MAX_ROOMS_A_BATCH = 500

Waiter = Callable[[bool], None]


class Journal:
    def __init__(self, room: "Room", writer: "Writer", epoch: int) -> None:
        self.room = room
        # False from when a write is overdue until one succeeds.
        self.saving = True
        # When the oldest change that is not yet written was made.
        self.behind_since_ms: float | None = None
        self._writer = writer
        self._epoch = epoch
        self._entries = bytearray()
        self._wants_snapshot = False
        self._results: list[MatchResult] = []
        self._tickets: set[str] = set()
        self._taken_ms = 0.0
        self._room_for_entries = MIN_JOURNAL_BYTES
        # Changes are numbered, and a waiter names the last one it needs.
        self._changes = self._taken = self._written = 0
        self._waiters: list[tuple[int, float, Waiter]] = []
        self._overdue: Timer | None = None

    @property
    def clean(self) -> bool:
        return self._written == self._changes

    def record(self, entry: Entry) -> None:
        if type(entry) is Seat and self.room.header.public:
            self._tickets.update(filter(None, (entry.token, entry.key)))
        if not self._wants_snapshot:
            line = msgspec.json.encode(entry) + b"\n"
            self._entries += line
            self._room_for_entries -= len(line)
            # A snapshot whenever the journal outgrows the last one keeps the cost of an entry constant.
            self._wants_snapshot = self._room_for_entries < 0
        self._changed()

    def snapshot(self, result: MatchResult | None = None) -> None:
        self._wants_snapshot = True
        if result:
            self._results.append(result)
        self._changed()

    def when_saved(self, waiter: Waiter) -> None:
        """Call `waiter(True)` once all changes so far are written, or `waiter(False)` if that is slow."""
        if self.clean or not self.saving:
            waiter(self.clean)
            return
        self._waiters.append((self._changes, self.room.clock.now_ms() + PATIENCE_MS, waiter))
        if len(self._waiters) == 1:
            self._watch()

    def take(self) -> store.Write:
        room = self.room
        snapshot = room.snapshot() if self._wants_snapshot else b""
        if snapshot:
            self._room_for_entries = max(MIN_JOURNAL_BYTES, len(snapshot))
        write = store.Write(
            code=room.code,
            epoch=self._epoch,
            game=room.game.label,
            players=len(room.seats.people),
            vacant=self._writer.is_vacant(room),
            ended=room.closed,
            released=room.closed or room.evicted,
            snapshot=snapshot,
            entries=bytes(self._entries),
            tickets=self._tickets,
            results=self._results,
        )
        self._entries, self._results, self._tickets, self._wants_snapshot = bytearray(), [], set(), False
        self._taken, self._taken_ms = self._changes, room.clock.now_ms()
        return write

    def written(self) -> None:
        self._written = self._taken
        self.behind_since_ms = None if self.clean else self._taken_ms
        self._set_saving(True)
        done = [waiter for change, _, waiter in self._waiters if change <= self._written]
        del self._waiters[: len(done)]
        self._watch()
        for waiter in done:
            waiter(True)

    def failed(self, write: store.Write) -> None:
        # Whether the entries went in is unknown, and a snapshot is right either way.
        self._results[:0] = write.results
        self._tickets |= write.tickets
        self.snapshot()
        self._give_up()

    def lost(self) -> None:
        """Another process has the room. Nobody is answered, so that they ask it instead."""
        self._written, self.behind_since_ms = self._changes, None
        self._waiters.clear()
        self._watch()
        self.room.evict()

    def check_pace(self, now_ms: float) -> None:
        """Notice a stuck write that nobody is waiting for, such as a real-time game's snapshot."""
        if (
            self.saving
            and self.behind_since_ms is not None
            and now_ms - self.behind_since_ms > 2 * PATIENCE_MS
        ):
            self._give_up()

    def _changed(self) -> None:
        if self.behind_since_ms is None:
            self.behind_since_ms = self.room.clock.now_ms()
        self._changes += 1
        self._writer.wake(self)

    def _watch(self) -> None:
        if self._overdue:
            self._overdue.cancel()
        self._overdue = self.room.clock.call_at(self._waiters[0][1], self._give_up) if self._waiters else None

    def _give_up(self) -> None:
        self._set_saving(False)
        waiters, self._waiters = self._waiters, []
        self._watch()
        for _, _, waiter in waiters:
            waiter(False)

    def _set_saving(self, saving: bool) -> None:
        if saving != self.saving:
            self.saving = saving
            self.room.audience.changed()


class Writer(DatabaseThread):
    def __init__(self, is_vacant: Callable[["Room"], bool]) -> None:
        super().__init__("checkpoints")
        self.is_vacant = is_vacant
        # The processor time that saving has taken on both threads, less what other apps do with results.
        self.cpu_seconds = self._results_seconds = 0.0
        self._waiting: dict[Journal, None] = {}
        self._task: asyncio.Task[None] | None = None

    def wake(self, journal: Journal) -> None:
        self._waiting[journal] = None
        if self._task is None:
            self._task = spawn(self._run())

    async def idle(self) -> None:
        while self._task:
            await asyncio.shield(self._task)

    def stop(self) -> None:
        if self._task:
            self._task.cancel()
        super().stop()

    async def _run(self) -> None:
        failing = False
        while self._waiting:
            began = time.thread_time()
            journals = list(islice(self._waiting, MAX_ROOMS_A_BATCH))
            for journal in journals:
                del self._waiting[journal]
            writes = [journal.take() for journal in journals]
            self.cpu_seconds += time.thread_time() - began
            try:
                owned = await self.call(self._write, writes)
            except Exception as error:
                if not failing:
                    logger.error("Rooms cannot be saved: %s", error)
                failing = True
                for journal, write in zip(journals, writes, strict=True):
                    journal.failed(write)
                await asyncio.sleep(RETRY_SECONDS)
            else:
                if failing:
                    logger.warning("Rooms are being saved again.")
                failing = False
                for journal in journals:
                    journal.written() if journal.room.code in owned else journal.lost()
        self._task = None

    def _write(self, writes: list[store.Write]) -> set[str]:
        began, self._results_seconds = time.thread_time(), 0.0
        owned = store.write(writes, self._announce)
        self.cpu_seconds += time.thread_time() - began - self._results_seconds
        return owned

    def _announce(self, result: MatchResult) -> None:
        began = time.thread_time()
        store.announce(result)
        self._results_seconds += time.thread_time() - began
