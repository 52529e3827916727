"""A match's state, and what players may send to it."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from rooms.contract import Action, Entrant
from trainheist.rules.cards import Plan
from trainheist.rules.position import Position
from trainheist.rules.records import Record
from trainheist.rules.rounds import Step

Phase = Literal["schemin", "executing", "finished"]
Presence = Literal["here", "dropped", "left"]

# With a timer off, these still limit the wait for people who are not there.
PLANNING_SECONDS = 45
STEP_SECONDS = 3


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    """A timer of zero is off."""

    horse: bool = False
    planning_seconds: Annotated[int, Meta(ge=0, le=120)] = PLANNING_SECONDS
    step_seconds: Annotated[int, Meta(ge=0, le=30)] = STEP_SECONDS


class Scheme(Action, tag="plan", kw_only=True):
    round: int
    cards: list[str]


class Next(Action, kw_only=True):
    step: int


class Player(Struct):
    entrant: Entrant
    began_as_bot: bool
    presence: Presence = "here"
    dropped_ms: int = 0
    ready: bool = False
    plan: Plan = ()
    # The plan was picked for them.
    fallback: bool = False
    # The cards of the plan that have been shown.
    played: Plan = ()
    # The number of the step that put them out.
    out_at: int | None = None


class Line(Struct, frozen=True, array_like=True):
    step: int
    round: int
    sentence: str


class Match(Struct):
    settings: Settings
    # Secret: it picks the fallback plans.
    seed: int
    # Indexed by bandit.
    players: list[Player]
    # Secret until the end.
    record: Record
    position: Position
    phase: Phase = "schemin"
    # When the present wait began: for plans, or for Next.
    since_ms: int = 0
    # The latest step, and how many there have been.
    step: Step | None = None
    steps: int = 0
    log: list[Line] = []
    # Secret: the rest of this round, worked out as soon as the plans are in.
    coming: list[Step] = []

    def players_in(self) -> list[Player]:
        return [player for player in self.players if player.out_at is None]

    def bandit_in(self, seat: int) -> int | None:
        seats = [player.entrant.seat for player in self.players]
        return seats.index(seat) if seat in seats else None
