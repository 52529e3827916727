"""Who sits in a room.

A seat's number is never reused. Its name stays claimed until the seat is freed.

| presence | meaning                                     | becomes                        |
|----------|---------------------------------------------|--------------------------------|
| here     | a bot, or a person with a socket            | away, left, or freed           |
| away     | dropped, and within or exempt from grace    | here, or freed when grace ends |
| left     | left a match that keeps its seats           | here, or freed when it ends    |
"""

from collections import Counter
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from rooms.contract import Entrant, Refused
from rooms.identity import names

Presence = Literal["here", "away", "left"]
COLOURS = 32


class Seat(Struct, tag=True, omit_defaults=True):
    number: int
    name: str
    colour: int
    # The bot's level, or empty for a person.
    bot: str = ""
    # Hashes. `key` comes from the client, so that a join it never saw answered can be retried.
    token: str = ""
    key: str = ""
    device: str = ""
    host: bool = False
    # It is the host only until one with a token is back.
    acting: bool = False
    ready: bool = False
    left: bool = False
    # The last match that it was dealt into, and the game that it votes for.
    played: int = 0
    vote: str = ""

    @property
    def entrant(self) -> Entrant:
        return Entrant(self.number, self.name, bool(self.bot))


class Seating:
    def __init__(self, next_number: int = 0) -> None:
        self.next_number = next_number
        self.away_since_ms: dict[int, float] = {}
        # Seats that the host has offered to whoever next asks for them by name, and until when.
        self.released_until_ms: dict[int, float] = {}
        self._seats: dict[int, Seat] = {}
        self._by_name: dict[str, Seat] = {}
        self._colours: Counter[int] = Counter()

    def __iter__(self) -> Iterator[Seat]:
        return iter(list(self._seats.values()))

    def __len__(self) -> int:
        return len(self._seats)

    def get(self, number: int) -> Seat | None:
        return self._seats.get(number)

    def __getitem__(self, number: int) -> Seat:
        if number not in self._seats:
            raise Refused("NO_SUCH_SEAT", "That player is no longer here.")
        return self._seats[number]

    @property
    def people(self) -> list[Seat]:
        return [seat for seat in self._seats.values() if not seat.bot and not seat.left]

    @property
    def people_here(self) -> list[Seat]:
        return [seat for seat in self.people if seat.number not in self.away_since_ms]

    @property
    def bots(self) -> list[Seat]:
        return [seat for seat in self._seats.values() if seat.bot]

    def presence(self, seat: Seat) -> Presence:
        return "left" if seat.left else "away" if seat.number in self.away_since_ms else "here"

    def named(self, name: str) -> Seat | None:
        return self._by_name.get(names.key(name))

    def holding(self, secret: str) -> Seat | None:
        """The seat with this hashed token or join key."""
        return next((seat for seat in self._seats.values() if secret in (seat.token, seat.key)), None)

    def invent_name(self) -> str:
        return names.invent(self._by_name)

    def check_free(self, name: str, unless: Seat | None = None) -> None:
        if self.named(name) not in (None, unless):
            raise Refused("USERNAME_TAKEN", f"Someone here is already called “{name}”. Pick another name.")

    def add(self, name: str) -> Seat:
        self.check_free(name)
        seat = Seat(self.next_number, name, min(range(COLOURS), key=self._colours.__getitem__))
        self.put(seat)
        return seat

    def put(self, seat: Seat) -> None:
        """Add a seat, or replace the one with its number."""
        if old := self._seats.get(seat.number):
            self._unindex(old)
        self._seats[seat.number] = self._by_name[names.key(seat.name)] = seat
        self._colours[seat.colour] += 1
        self.next_number = max(self.next_number, seat.number + 1)

    def rename(self, seat: Seat, name: str) -> None:
        self.check_free(name, unless=seat)
        del self._by_name[names.key(seat.name)]
        seat.name = name
        self._by_name[names.key(name)] = seat

    def free(self, number: int) -> None:
        self._unindex(self._seats.pop(number))
        self.away_since_ms.pop(number, None)
        self.released_until_ms.pop(number, None)

    def _unindex(self, seat: Seat) -> None:
        del self._by_name[names.key(seat.name)]
        self._colours[seat.colour] -= 1
