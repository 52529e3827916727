"""A match that a test plays by hand."""

from collections.abc import Iterable
from typing import Any

import msgspec

from rooms.contract import (
    Due,
    Entrant,
    Event,
    Rules,
)


class Table[S]:
    """One match, driven by hand the way `rooms` drives it. `log` has every event that was accepted."""

    def __init__(self, rules: Rules[S], setup: object, seats: Iterable[Entrant], seed: int = 0) -> None:
        self.rules = rules
        self.state = rules.start(setup, list(seats), seed)
        self.now_ms = 0
        self.log: list[tuple[int, Event[Any]]] = []

    @property
    def over(self) -> bool:
        return self.rules.result(self.state) is not None

    def send(self, event: Event[Any]) -> None:
        self.wait(0)
        self._apply(event)

    def wait(self, ms: int) -> None:
        """Let time pass, firing each deadline at its own moment."""
        end_ms = self.now_ms + ms
        while not self.over and (due_ms := self.rules.due_at(self.state)) is not None and due_ms <= end_ms:
            self.now_ms = max(self.now_ms, due_ms)
            before = msgspec.json.encode(self.state)
            self._apply(Due())
            assert msgspec.json.encode(self.state) != before, "a deadline fired and changed nothing"
        self.now_ms = end_ms

    def _apply(self, event: Event[Any]) -> None:
        self.state = self.rules.apply(self.state, event, self.now_ms)
        self.log.append((self.now_ms, event))


def entrants(count: int) -> list[Entrant]:
    return [Entrant(seat, f"Player {seat}") for seat in range(count)]
