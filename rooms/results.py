"""How a match ends, for apps that keep something of it."""

from datetime import datetime
from typing import Literal

from django.dispatch import Signal
from msgspec import Struct

Outcome = Literal["FINISHED", "ABANDONED", "FAILED"]


class Placing(Struct, frozen=True):
    seat: int
    name: str
    bot: bool
    device: str | None
    rank: int
    score: int
    credit: int


class MatchResult(Struct, frozen=True):
    # Random and unguessable. Everyone in the room knows it.
    id: str
    game: str
    code: str
    outcome: Outcome
    ranked: bool
    ended_at: datetime
    duration_ms: int
    # Best first. Empty unless the match was finished.
    placings: list[Placing]
    # Hashes (`rooms.identity.tokens.digest`) of the room's host tokens, and the devices that used them.
    host_tokens: list[str]
    host_devices: list[str]
    # The game's final state.
    state: object


# Sent with `result=MatchResult`, with the game's label as sender, off the event loop and inside the
# transaction that checkpoints the room. It is sent again until that commits, so key what you store by id.
match_ended = Signal()
