"""What a room has yet to write, and who is waiting for it. The room itself never waits."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import msgspec

from rooms.clock import Timer
from rooms.results import MatchResult
from rooms.saving import store
from rooms.saving.checkpoint import Entry
from rooms.saving.writer import Writer
from rooms.seats import Seat

if TYPE_CHECKING:
    from rooms.room import Room

PATIENCE_MS = 1000
MIN_JOURNAL_BYTES = 64 * 1024

Waiter = Callable[[bool], None]


class Journal:
    def __init__(self, room: Room, writer: Writer, epoch: int) -> None:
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
        self._writer.hurry()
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

    def failed(self, write: store.Write, *, again: bool) -> None:
        # Whether the entries went in is unknown, and a snapshot is right either way.
        self._results[:0] = write.results
        self._tickets |= write.tickets
        self.snapshot()
        if again:
            self._give_up()

    def lost(self) -> None:
        """This copy of the room is over. Nobody is answered, so that they ask its successor instead."""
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
