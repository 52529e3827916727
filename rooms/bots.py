"""Drives the bots of one match. They see views and send actions, like anyone else."""

import contextlib
import weakref
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from rooms.clock import Timer
from rooms.contract import Acted, Action, BotMoves, Refused, Sight
from rooms.seats import Seat

if TYPE_CHECKING:
    from rooms.room import Room
    from rooms.runner import Runner


class Bots:
    def __init__(self, room: Room, runner: Runner) -> None:
        self._room = room
        # Weak, so that a match is freed as soon as the next replaces it.
        self._runner: Runner = weakref.proxy(runner)
        self._moves: dict[int, BotMoves] = {}
        self._timers: dict[int, Timer] = {}
        self._asleep: set[int] = set()

    def start(self, seat: Seat) -> None:
        bot, match = type(self._room.game).bot, self._runner.match
        if bot and self._runner.running:
            look: Callable[[], Sight] = partial(self._look, seat.number)
            self._moves[seat.number] = bot(seat.number, seat.bot, hash((match.seed, seat.number)), look)
            self._pause(seat.number, 0)

    def remove(self, seat: int) -> None:
        self._moves.pop(seat, None)
        self._asleep.discard(seat)
        if timer := self._timers.pop(seat, None):
            timer.cancel()

    def stop(self) -> None:
        for seat in list(self._moves):
            self.remove(seat)

    def nudge(self) -> None:
        """The match has changed."""
        while self._asleep:
            self._pause(self._asleep.pop(), 0)

    def _look(self, seat: int) -> Sight:
        rules, state = self._runner.rules, self._runner.match.state
        return Sight(rules.view(state, "player"), rules.private_view(state, seat), self._runner.now_ms())

    def _pause(self, seat: int, ms: int) -> None:
        clock = self._room.clock
        self._timers[seat] = clock.call_at(
            clock.now_ms() + ms, lambda: self._runner.guard(lambda: self._step(seat))
        )

    def _step(self, seat: int) -> None:
        while seat in self._moves:
            move = next(self._moves[seat], None)
            if isinstance(move, Action):
                with contextlib.suppress(Refused):
                    self._runner.send(Acted(seat, move))
            elif move is None:
                self._asleep.add(seat)
                return
            else:
                self._pause(seat, move)
                return
