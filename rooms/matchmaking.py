"""Which of this process's public rooms suits a Quick Play request."""

from collections.abc import Iterable

from rooms import admission
from rooms.contract import Refused
from rooms.games import Game
from rooms.identity import names
from rooms.room import Room
from rooms.sockets.messages import Join


def is_vacant(room: Room) -> bool:
    if not room.header.public or room.closed or room.evicted or not admission.has_space(room):
        return False
    here, under_way = room.seats.people_here, bool(room.playing or room.starting)
    if not room.policy.late_join:
        return bool(here) and not under_way
    # Such a game promises to start at once, so nobody is seated with people who linger on a podium.
    return bool(here) and (under_way or all(seat.ready for seat in here))


def fullest(rooms: Iterable[Room], game: Game, request: Join) -> Room | None:
    if request.token or request.host_token or request.role != "player":
        raise Refused("BAD_TOKEN", "That needs the room's code.")
    name = names.clean(request.name or "")
    fit = [room for room in rooms if room.game is game and is_vacant(room) and not room.seats.named(name)]
    return max(fit, key=lambda room: len(room.seats.people_here), default=None)


def holding(rooms: Iterable[Room], game: Game, secret: str) -> Room | None:
    """The public room in which a seat has this hashed token or join key."""
    public = (room for room in rooms if room.game is game and room.header.public)
    return next((r for r in public if not (r.closed or r.evicted) and r.seats.holding(secret)), None)
