"""What a game gives `rooms`, and what it gets back. A game's rules import nothing else from Shindig.

Invariants that `rooms.testing.check_rules` holds every game to:

- `apply` is deterministic: the same set-up, seats, seed and timed events give the same state.
- `apply` may change the state in place, but validates first: when it raises `Refused`, nothing has changed.
- State survives a JSON round trip through `Rules.state`.
- `Due` moves `due_at` on.
- Views are the only way out, and depend on nothing that their reader may not know.

Times are milliseconds on the match clock, which starts at zero and stands still while the server is down.
"""

import re
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta, Struct

Role = Literal["player", "screen", "host"]
NO_SEAT = -1


class Refused(Exception):
    """A request that changed nothing. `reason` is for programs and `message` is shown to the player."""

    def __init__(self, reason: str, message: str, **details: object) -> None:
        super().__init__(reason)
        self.details = details
        self.reason = reason
        self.message = message


def _snake_case(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()


class Request(Struct, tag_field="type", tag=_snake_case, kw_only=True, omit_defaults=True):
    """A JSON message from a client. A subclass named `AddTime` is `{"type": "add_time", ...}`."""

    # Who may send it. `rooms` checks this, so rules need not.
    sender: ClassVar[Literal["anyone", "player", "host"]] = "player"

    id: int | None = None
    # Requests from one sender with the same `once` count once, across reconnections and restarts.
    once: Annotated[str, Meta(max_length=32)] | None = None


class Action(Request, kw_only=True):
    """A request that a game's rules answer. Its tag must differ from those in `rooms.sockets.messages`."""

    # Whether `Acted.line` is filled in.
    timed: ClassVar[bool] = False

    # The number of the match it is meant for, so that a late action never lands in the next one.
    match: int = 0


class Entrant(Struct, frozen=True):
    seat: int
    name: str
    bot: bool = False


class Line(Struct, frozen=True):
    """What the server has measured of the connection that an action came by."""

    # The last ten, oldest first. Empty until a probe has been answered.
    round_trips_ms: tuple[float, ...] = ()
    # Add to a reading of the phone's clock to get match time. It comes from the fastest probe.
    offset_ms: float | None = None


class Acted[A: Action](Struct, tag=True, omit_defaults=True):
    """`seat` is in the match, or is NO_SEAT for an action whose sender is the host."""

    seat: int
    action: A
    line: Line | None = None


Change = Literal["joined", "dropped", "returned", "left", "kicked", "renamed"]


class SeatChanged(Struct, tag=True):
    """Something that has already happened to a seat, so rules never refuse it.

    | change   | from               | meaning                                                            |
    |----------|--------------------|--------------------------------------------------------------------|
    | joined   | not in the match   | only where `Policy.late_join` is set; seat numbers are never reused |
    | dropped  | here               | the connection went, and the player may be back                    |
    | left     | here, dropped      | the player left, or their grace ran out                            |
    | returned | dropped, left      | from left only with `Policy.keeps_seats`, perhaps as a bot         |
    | kicked   | any                | the player is gone for good; a bot may still return to the seat    |
    | renamed  | any                | `entrant.name` is new                                              |
    """

    entrant: Entrant
    change: Change


class Due(Struct, tag=True):
    """The moment named by `due_at` has come."""


class Resumed(Struct, tag=True):
    """The match is back from a checkpoint. Every person in it has just been reported dropped."""


type Event[A: Action] = Acted[A] | SeatChanged | Due | Resumed


class Standing(Struct, frozen=True):
    seat: int
    rank: int
    score: int
    # What the all-time leaderboard adds up, where that is not `score`.
    credit: int | None = None


def shared_ranks(merits: Mapping[int, Any]) -> dict[int, int]:
    """Rank by merit, best first and in that order. Equals share a rank: 1, 1, 3."""
    ranks: dict[int, int] = {}
    rank, last = 0, None
    for place, key in enumerate(sorted(merits, key=merits.__getitem__, reverse=True), start=1):
        if place == 1 or merits[key] != last:
            rank, last = place, merits[key]
        ranks[key] = rank
    return ranks


@dataclass(frozen=True, kw_only=True)
class Rules[S]:
    state: type[S]
    # The union of the game's `Action` classes.
    actions: Any

    start: Callable[[Any, Sequence[Entrant], int], S]
    apply: Callable[[S, Event[Any], int], S]
    due_at: Callable[[S], int | None]
    view: Callable[[S, Role], object]
    private_view: Callable[[S, int], object]
    # The final standings, best first, once the match is over.
    result: Callable[[S], list[Standing] | None]

    # A value that changes whenever the views give away a secret. Those views wait until the journal has
    # the event, so that a crash cannot take back what players have seen.
    revealed: Callable[[S], object] | None = None

    # Makes the game real-time. After each `Due` this binary frame of what changed, unless empty, goes to
    # everyone, and views go out only to newcomers and when seats change. A late `Due` comes once, with the
    # present time, and only a `Due` or a seat change may end the match or move its deadline. Events are not
    # journalled: there is a snapshot every 1.8 seconds. An action may come up to 10 ms after a `Due` that has
    # yet to fire.
    frame: Callable[[S], bytes] | None = None


class Policy(Struct, frozen=True, kw_only=True):
    """How a room treats its seats. A game derives it from the room's settings."""

    seats: int
    # People may enter a running match. Otherwise they take a seat and watch until the next.
    late_join: bool = False
    # How long a dropped player keeps a seat. None is for as long as the room lasts.
    grace_ms: int | None = 30_000
    # During a match a seat outlasts its grace, and whoever left it may come back.
    keeps_seats: bool = False
    # The host is one of the players: hosting passes on when they go, and a match also starts when everyone
    # is ready. Otherwise only the host starts one, and it is never abandoned for want of players.
    host_plays: bool = True
    one_seat_a_device: bool = False
    # The room makes up players' names.
    generated_names: bool = False
    # Results go to the public leaderboard.
    ranked: bool = True


class Sight(Struct):
    """What a bot knows: the same views as a player in its seat, as the rules return them."""

    view: Any
    private: Any
    now_ms: int


# A bot is a generator, called with its seat, its level, a seed and a function that looks at the match.
# It yields an action to send (a refusal is ignored), a pause in milliseconds, or None to sleep until the
# match next changes. It runs on the event loop, so it slices long thought with pauses of zero.
# After a restart it is started afresh.
BotMoves = Generator[Action | int | None]
Bot = Callable[[int, str, int, Callable[[], Sight]], BotMoves]
