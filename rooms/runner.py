"""Runs one match: feeds events to the rules, keeps their deadline, and contains their faults."""

import logging
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import msgspec

from rooms.bots import Bots
from rooms.clock import BEAT_MS, Timer
from rooms.contract import Acted, Due, Event, Refused, Role, Rules, SeatChanged
from rooms.saving.checkpoint import Match, Played

if TYPE_CHECKING:
    from rooms.room import Room

logger = logging.getLogger(__name__)

# With the write's own time, a crash loses two seconds at most.
SNAPSHOT_EVERY_MS = 1800
# More deadlines than this at one go means that the rules never move theirs on.
MAX_OVERDUE = 10_000
DUE = Due()


def play(rules: Rules[Any], match: Match[Any], event: Event[Any], at_ms: int) -> None:
    """The one step that both a live match and a journal's replay are made of."""
    match.state = rules.apply(match.state, event, at_ms)
    match.now_ms = at_ms
    if type(event) is SeatChanged:
        match.cast[event.entrant.seat] = event.entrant


class Runner:
    __slots__ = (
        *("match", "rules", "real_time", "running", "began_ms", "_due_ms"),
        *("room", "_timer", "_snapshot_ms", "bots", "__weakref__"),
    )

    def __init__(self, room: Room, match: Match[Any]) -> None:
        self.match = match
        self.rules = room.game.rules
        self.real_time = self.rules.frame is not None
        self.running = room.header.ending is None
        # On the server's clock. A restored match resumes where it stopped.
        self.began_ms = room.clock.now_ms() - match.now_ms
        if self.real_time:
            self.began_ms -= self.began_ms % BEAT_MS
        self.bots = Bots(room, self)
        self.room = room
        self._timer: Timer | None = None
        self._due_ms: int | None = None
        self._plan_snapshot()

    def now_ms(self) -> int:
        now_ms, last_ms = int(self.room.clock.now_ms() - self.began_ms), self.match.now_ms
        return now_ms if now_ms > last_ms else last_ms

    def begin(self) -> None:
        self.guard(self._settle)

    def send(self, event: Event[Any], arrived_ms: float | None = None) -> None:
        """Apply an event, after any deadline that precedes it. Raises `Refused` only for an action."""
        at_ms = self.now_ms() if arrived_ms is None else int(arrived_ms - self.began_ms)
        try:
            if self._due_ms is not None and self._due_ms <= at_ms:
                self.guard(lambda: self._catch_up(at_ms))
            if self.running:
                self._apply(event, max(at_ms, self.match.now_ms))
            elif type(event) is Acted:
                raise Refused("GAME_NOT_ACTIVE", "That match has finished.")
        except Refused:
            if type(event) is Acted:
                raise
            self._fail()
        except Exception:
            if type(event) is Acted:
                raise self._failed_action() from None
            self._fail()

    def act(self, event: Acted[Any], arrived_ms: float) -> None:
        """`send`, made short for a real-time match that is keeping time.

        What the action did goes out with the next frame, which is also when the match can end. It comes
        before a tick that is barely overdue, since missing that frame would cost it a whole tick more.
        """
        match, at_ms = self.match, int(arrived_ms - self.began_ms)
        if not (self.real_time and self._due_ms and match.now_ms <= at_ms < self._due_ms + BEAT_MS):
            self.send(event, arrived_ms)
            return
        try:
            match.state = self.rules.apply(match.state, event, at_ms)
            match.now_ms = at_ms
        except Refused:
            raise
        except Exception:
            raise self._failed_action() from None

    def view(self, role: Role) -> bytes:
        return msgspec.json.encode(self.rules.view(self.match.state, role))

    def private_view(self, seat: int) -> bytes:
        return msgspec.json.encode(self.rules.private_view(self.match.state, seat))

    def guard(self, work: Callable[[], object]) -> bool:
        """Run something that calls the game's code. If it raises, this match ends and nothing else does."""
        try:
            work()
        except Exception:
            self._fail()
            return False
        return True

    def stop(self) -> None:
        self.running = False
        self._due_ms = None
        self.bots.stop()
        if self._timer:
            self._timer.cancel()

    def _fail(self) -> None:
        logger.exception("The %s match in room %s failed", self.room.game.label, self.room.code)
        if self.room.runner is self:
            self.room.end_match("FAILED")

    def _failed_action(self) -> Refused:
        self._fail()
        return Refused("SERVER_ERROR", "Something went wrong, and the match has ended.")

    def _wake(self) -> None:
        self._timer = None
        try:
            self._catch_up(self.now_ms())
        except Exception:
            self._fail()
        if self._timer is None and self.running:
            self._arm()

    def _catch_up(self, now_ms: int) -> None:
        fired = 0
        while self._due_ms is not None and self._due_ms <= now_ms:
            if (fired := fired + 1) > MAX_OVERDUE:
                raise RuntimeError("a deadline fired and stayed due")
            self._apply(DUE, max(self.match.now_ms, now_ms if self.real_time else self._due_ms))

    def _apply(self, event: Event[Any], at_ms: int) -> None:
        room, rules, match = self.room, self.rules, self.match
        if rules.frame:
            play(rules, match, event, at_ms)
            if type(event) is Acted:
                return
            if event is DUE:
                self._tick(rules.frame(match.state))
            else:
                room.journal.snapshot()
                room.audience.changed()
        else:
            revealed = rules.revealed and rules.revealed(match.state)
            play(rules, match, event, at_ms)
            room.journal.record(Played(at_ms, msgspec.Raw(msgspec.json.encode(event))))
            if rules.revealed and rules.revealed(match.state) != revealed:
                room.audience.hold_until_saved()
            from_host = type(event) is Acted and event.action.sender == "host"
            # A deadline that moves marks a new phase. Answers and ready flags move none, so bursts merge.
            room.audience.changed(
                urgent=from_host or event is DUE or rules.due_at(match.state) != self._due_ms
            )
            self.bots.nudge()
        self._settle()

    def _tick(self, frame: bytes) -> None:
        if frame:
            self.room.audience.send_frame(frame)
        if self.match.now_ms >= self._snapshot_ms:
            self._plan_snapshot()
            self.room.journal.snapshot()

    def _plan_snapshot(self) -> None:
        """By the server's clock, so that all rooms' snapshots share a few transactions."""
        now_ms = self.match.now_ms
        self._snapshot_ms = now_ms + SNAPSHOT_EVERY_MS - (self.began_ms + now_ms) % SNAPSHOT_EVERY_MS

    def _settle(self) -> None:
        standings = self.rules.result(self.match.state)
        if standings is not None:
            self.room.end_match("FINISHED", standings)
        elif (due_ms := self.rules.due_at(self.match.state)) != self._due_ms:
            self._due_ms = due_ms
            self._arm()

    def _arm(self) -> None:
        if self._timer:
            self._timer.cancel()
        due_ms = self._due_ms
        self._timer = None if due_ms is None else self.room.clock.call_at(self.began_ms + due_ms, self._wake)
