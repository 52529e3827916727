"""The stored form of a room: a snapshot, and the journal entries that follow it."""

from typing import Any

from msgspec import Raw, Struct, field

from rooms.contract import Entrant
from rooms.results import Outcome
from rooms.seats import Seat

# Raise this when a match stored by the previous release would replay differently. Such a room opens in its
# lobby, with its seats.
VERSION = 1


class Rank(Struct, omit_defaults=True):
    """A line of the final board."""

    seat: int
    name: str
    colour: int
    rank: int
    score: int
    bot: bool = False


class Ending(Struct):
    outcome: Outcome
    board: list[Rank]


class Night(Struct):
    """The running standings, across all the games that a room plays."""

    matches: int = 0
    # By seat, best first. A row outlasts its seat.
    standings: dict[int, Rank] = {}
    devices: dict[int, str] = {}
    # Its podium is on show.
    over: bool = False


class Header(Struct):
    """Whatever about a room changes rarely. Each change takes a snapshot."""

    game: str
    # Made by Quick Play, which may seat strangers in it. It has no host.
    public: bool = False
    locked: bool = False
    settings: dict[str, Any] = {}
    # Hashes.
    host_tokens: list[str] = []
    host_devices: list[str] = []
    # Whether a host has ever connected. Until then hosting cannot pass to a player.
    hosted: bool = False
    matches: int = 0
    # How the last match ended, until the next one starts.
    ending: Ending | None = None

    night: Night = field(default_factory=Night)
    voting: bool = False
    # The settings of the games that it played before, by label, and the most seats that any of them had.
    other_settings: dict[str, dict[str, Any]] = {}
    capacity: int = 0
    # The game whose settings make this a classroom. It stays one when it plays another.
    classroom_of: str = ""


class Match[S](Struct):
    id: str
    number: int
    seed: int
    # Everyone who has been in it.
    cast: dict[int, Entrant]
    state: S
    now_ms: int = 0


class Snapshot(Struct):
    version: int
    header: Header
    seats: list[Seat] = []
    next_seat: int = 0
    counted: dict[int, list[str]] = {}
    # Kept apart, so that the seats still open when the match does not.
    match: Raw = Raw(b"null")


class Freed(Struct, tag=True):
    seat: int


class Played(Struct, tag=True):
    at_ms: int
    event: Raw


class Counted(Struct, tag=True):
    """A request with this `once` has been carried out."""

    seat: int
    once: str


# A `Seat` entry adds that seat or replaces it.
Entry = Seat | Freed | Played | Counted
