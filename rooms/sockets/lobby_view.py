"""What a socket may see of the room itself, whatever the game."""

from collections.abc import Mapping
from itertools import islice
from typing import TYPE_CHECKING

from msgspec import Struct

from rooms import next_game
from rooms.contract import Role
from rooms.saving.checkpoint import Rank
from rooms.seats import Presence

if TYPE_CHECKING:
    from rooms.room import Room
    from rooms.sockets.connection import Connection

# In a room with more seats than this, phones get only the top of the final board, and no roster but that of a
# smaller match. Otherwise traffic would grow with the square of the players.
MAX_LISTED = 32


class SeatView(Struct, omit_defaults=True):
    seat: int
    name: str
    colour: int
    presence: Presence = "here"
    bot: str = ""
    host: bool = False
    ready: bool = False


def of_room(room: Room, role: Role) -> dict[str, object]:
    header, runner, seats = room.header, room.runner, room.seats
    limit = MAX_LISTED if role == "player" else None
    listed = list(seats) if limit is None or len(seats) <= limit else None
    if listed is None and runner and room.policy.seats <= MAX_LISTED:
        listed = [seat for seat in seats if seat.number in runner.match.cast]
    return {
        "code": room.code,
        "game": room.game.label,
        "phase": room.phase,
        "public": header.public,
        "locked": header.locked,
        "settings": room.settings,
        "capacity": room.capacity,
        "places": room.policy.seats,
        "seats": listed
        and [SeatView(s.number, s.name, s.colour, seats.presence(s), s.bot, s.host, s.ready) for s in listed],
        "starts_at": room.starts_at_ms,
        "match": runner and {"id": runner.match.id, "number": runner.match.number, "began": runner.began_ms},
        "outcome": header.ending and header.ending.outcome,
        "board": header.ending.board[:limit] if header.ending else [],
        "night": {
            "matches": header.night.matches,
            "standings": list(islice(header.night.standings.values(), limit)),
            "over": header.night.over,
        },
        "vote": {"ends_at": room.vote_ends_ms, "tally": next_game.tally(room)} if header.voting else None,
    }


def of_me(room: Room, connection: Connection, ranks: Mapping[int, Rank]) -> dict[str, object]:
    me: dict[str, object] = {"role": connection.role, "host": connection.is_host}
    if seat := connection.seat:
        me |= {
            "seat": seat.number,
            "name": seat.name,
            "colour": seat.colour,
            "ready": seat.ready,
            "playing": bool(room.runner and seat.number in room.runner.match.cast),
            "rank": ranks.get(seat.number),
            "tonight": room.header.night.standings.get(seat.number),
            "vote": seat.vote,
        }
    if connection.is_host:
        me["saving"] = room.journal.saving
        if room.pairing and room.pairing.screen is connection:
            me["pairing"] = list(room.pairing.phones)
    return me
