"""A room: its seats, its match, and the changes that touch both.

| phase   | meaning                          | `begin_match` | `end_match`                                  |
|---------|----------------------------------|---------------|----------------------------------------------|
| lobby   | no match                         | playing       |                                              |
| playing | a match is running               |               | over if FINISHED, otherwise lobby            |
| over    | the final board is on show       | playing       |                                              |

Nothing here awaits, so checking and changing are one step. Every change is journalled and announced.
"""

import logging
import secrets
from collections import deque
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

import msgspec
from django.utils import timezone

from rooms import games, next_game, night
from rooms.clock import Clock
from rooms.contract import Change, Entrant, Policy, Refused, SeatChanged, Standing
from rooms.identity import tokens
from rooms.results import MatchResult, Outcome, Placing
from rooms.runner import Runner
from rooms.saving.checkpoint import VERSION, Counted, Ending, Freed, Match, Night, Rank, Snapshot
from rooms.saving.journal import Journal
from rooms.saving.store import room_ended
from rooms.saving.writer import Writer
from rooms.seats import Seat, Seating
from rooms.sockets.audience import Audience
from rooms.sockets.outbox import CLOSE_RETRY

if TYPE_CHECKING:
    from rooms.pairing import Pairing
    from rooms.sockets.connection import Connection

logger = logging.getLogger(__name__)

Phase = Literal["lobby", "playing", "over"]
# How many of a sender's latest `once` values are remembered.
REMEMBERED = 16


class Room:
    def __init__(self, code: str, epoch: int, snapshot: Snapshot, clock: Clock, writer: Writer) -> None:
        self.code = code
        self.clock = clock
        self.header = snapshot.header
        self.adopt_settings(self.header.settings)
        self.seats = Seating(snapshot.next_seat)
        for seat in snapshot.seats:
            self.seats.put(seat)
        self.counted = {seat: deque(onces, REMEMBERED) for seat, onces in snapshot.counted.items()}
        self.runner: Runner | None = None
        self.journal = Journal(self, writer, epoch)
        self.audience = Audience(self)
        self.connections: set[Connection] = set()
        self.pairing: Pairing | None = None
        self.starting = False
        self.starts_at_ms: float | None = None
        self.vote_ends_ms = clock.now_ms() + next_game.VOTE_MS
        self.visited_ms = self.hosted_ms = clock.now_ms()
        self.closed = self.evicted = False

    @property
    def playing(self) -> Runner | None:
        return self.runner if self.runner and self.runner.running else None

    @property
    def phase(self) -> Phase:
        return "lobby" if self.runner is None else "playing" if self.runner.running else "over"

    @property
    def capacity(self) -> int:
        """A room never shrinks to fit a smaller game. Those for whom a match has no place watch it."""
        return max(self.policy.seats, self.header.capacity)

    def in_match(self, seat: Seat) -> bool:
        return bool(self.playing and seat.number in self.playing.match.cast)

    @property
    def people_in_grace(self) -> list[Seat]:
        """Those who are here, or dropped so lately that they are expected back."""
        away, now_ms, grace_ms = self.seats.away_since_ms, self.clock.now_ms(), self.policy.grace_ms
        return [
            s for s in self.seats.people if grace_ms is None or now_ms - away.get(s.number, now_ms) < grace_ms
        ]

    def is_deserted(self, remaining: Sequence[Seat]) -> bool:
        """Whether none of these is in the running match. A host may set bots playing just to watch them."""
        assert self.playing
        if all(entrant.bot for entrant in self.playing.match.cast.values()):
            return not self.connections
        return not any(map(self.in_match, remaining))

    def check_between_matches(self) -> None:
        if self.playing:
            raise Refused("ALREADY_STARTED", "The match has already started.")

    def adopt_settings(self, values: dict[str, Any]) -> None:
        """Take up the header's game with these settings."""
        header = self.header
        self.game = games.installed()[header.game]
        self.settings = msgspec.convert(values, self.game.settings)
        self.policy: Policy = self.game.policy(self.settings)
        if header.classroom_of not in ("", header.game):
            self.policy = msgspec.structs.replace(self.policy, generated_names=True, ranked=False)
        header.settings = msgspec.to_builtins(self.settings)

    def clear_table(self) -> None:
        """Put away whatever is on show between matches."""
        header = self.header
        self.runner = header.ending = self.starts_at_ms = None
        header.voting = False
        if header.night.over:
            header.night = Night()
        for seat in self.seats:
            seat.ready = False

    def header_changed(self) -> None:
        self.journal.snapshot()
        self.audience.changed()

    def seat_changed(self, seat: Seat, change: Change | None = None) -> None:
        self.journal.record(seat)
        self.audience.changed()
        if change:
            self.tell_match(seat, change)

    def tell_match(self, seat: Seat, change: Change) -> None:
        runner = self.playing
        if runner is None:
            return
        arrives = change in ("joined", "returned")
        if not self.in_match(seat):
            if not (
                arrives and self.policy.late_join and sum(map(self.in_match, self.seats)) < self.policy.seats
            ):
                return
            change = "joined"
        runner.send(SeatChanged(seat.entrant, change))
        if seat.bot and arrives:
            runner.bots.start(seat)

    def free(self, seat: Seat, change: Literal["left", "kicked"]) -> None:
        self.seats.free(seat.number)
        self.counted.pop(seat.number, None)
        self.journal.record(Freed(seat.number))
        self.audience.changed()
        if self.runner:
            self.runner.bots.remove(seat.number)
        self.tell_match(seat, change)

    def rename(self, seat: Seat, name: str) -> None:
        self.seats.rename(seat, name)
        board = self.header.ending.board if self.header.ending else []
        rows = [row for row in (*board, *self.header.night.standings.values()) if row.seat == seat.number]
        for row in rows:
            row.name = name
        if rows:
            self.header_changed()
        self.seat_changed(seat, "renamed")

    def remember(self, seat: int, once: str) -> None:
        self.counted.setdefault(seat, deque(maxlen=REMEMBERED)).append(once)

    def count(self, seat: int, once: str) -> None:
        self.remember(seat, once)
        self.journal.record(Counted(seat, once))

    def begin_match(self, setup: object, seats: Sequence[Seat]) -> None:
        seed = secrets.randbits(53)
        cast = {seat.number: seat.entrant for seat in seats}
        state = self.game.rules.start(setup, list(cast.values()), seed)
        self.clear_table()
        self.header.matches += 1
        self.runner = runner = Runner(self, Match(tokens.issue(), self.header.matches, seed, cast, state))
        self.header_changed()
        runner.begin()
        self.take_places()

    def take_places(self) -> None:
        """Tell a new or restored match who is away, with all their grace to come, and set its bots going."""
        for seat in self.seats:
            if self.playing and self.in_match(seat):
                if seat.bot:
                    self.playing.bots.start(seat)
                elif self.seats.presence(seat) == "away":
                    self.seats.away_since_ms[seat.number] = self.clock.now_ms()
                    self.tell_match(seat, "dropped")

    def end_match(self, outcome: Outcome, standings: Sequence[Standing] = ()) -> None:
        """The one way a match ends. Players are told from memory, and the result is stored afterwards."""
        runner = self.runner
        assert runner
        # Seats that are kept play on by themselves, and that is no result of anybody's.
        kept = self.policy.host_plays and self.policy.keeps_seats
        if outcome == "FINISHED" and kept and self.is_deserted(self.people_in_grace):
            outcome, standings = "ABANDONED", ()
        if outcome != "FINISHED":
            self.runner = None
        self.audience.changed(urgent=True)
        if not runner.running:
            self.journal.snapshot()
            return
        match = runner.match
        placings = [self._placing(match.cast[standing.seat], standing) for standing in standings]
        runner.stop()
        self.header.ending = Ending(outcome, [self._rank(placing) for placing in placings])
        self.journal.snapshot(
            MatchResult(
                id=match.id,
                game=self.game.label,
                code=self.code,
                outcome=outcome,
                ranked=self.policy.ranked,
                ended_at=timezone.now(),
                duration_ms=runner.now_ms(),
                placings=placings,
                host_tokens=list(self.header.host_tokens),
                host_devices=list(self.header.host_devices),
                state=match.state,
            )
        )
        if placings and not self.header.public:
            people = [(self.seats[placing.seat], placing.rank) for placing in placings if placing.device]
            night.award(self.header.night, people)
        for seat in self.seats:
            seat.ready = False
            if seat.number in match.cast:
                seat.played = match.number
            if seat.left:
                self.free(seat, "left")

    def _placing(self, entrant: Entrant, standing: Standing) -> Placing:
        seat = self.seats.get(entrant.seat)
        credit = standing.score if standing.credit is None else standing.credit
        device = seat.device if seat and not seat.bot else None
        return Placing(entrant.seat, entrant.name, entrant.bot, device, standing.rank, standing.score, credit)

    def _rank(self, placing: Placing) -> Rank:
        seat = self.seats.get(placing.seat)
        colour = seat.colour if seat else 0
        return Rank(placing.seat, placing.name, colour, placing.rank, placing.score, placing.bot)

    def snapshot(self) -> bytes:
        match = b"null"
        if runner := self.runner:
            try:
                match = msgspec.json.encode(runner.match)
            except Exception:
                logger.exception("The %s match in room %s cannot be stored", self.game.label, self.code)
                self.end_match("FAILED")
        counted = {seat: list(onces) for seat, onces in self.counted.items()}
        return msgspec.json.encode(
            Snapshot(
                VERSION, self.header, list(self.seats), self.seats.next_number, counted, msgspec.Raw(match)
            )
        )

    def close(self) -> None:
        """End the room for good."""
        if self.playing:
            self.end_match("ABANDONED")
        self.closed = True
        for connection in list(self.connections):
            connection.dismiss(room_ended())
        self.journal.snapshot()

    def evict(self) -> None:
        """Let go of a room that lives on elsewhere. Its clients reconnect and find it there."""
        self.evicted = True
        if self.runner:
            self.runner.stop()
        for connection in list(self.connections):
            connection.detach()
            connection.outbox.close(CLOSE_RETRY)
