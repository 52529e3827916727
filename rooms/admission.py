"""Entering and leaving a room. Dropping, returning and leaving are three different things."""

from typing import TYPE_CHECKING

from rooms import lobby, pairing
from rooms.contract import Refused
from rooms.identity import names, tokens
from rooms.moderation import name_filter
from rooms.room import Room
from rooms.saving.store import room_ended
from rooms.seats import Seat
from rooms.sockets.messages import Join

if TYPE_CHECKING:
    from rooms.sockets.connection import Connection

MAX_WATCHERS = 200


def admit(room: Room, connection: Connection, request: Join) -> dict[str, object]:
    """Seat a player or let a screen in, and return what its answer should say."""
    if room.closed:
        raise room_ended()
    token, host_token, role = request.token, request.host_token, request.role
    if token and tokens.digest(token) in room.header.host_tokens:
        token, host_token = None, token
    if host_token and role == "player" and token is None and request.name is None:
        role = "screen"
    if host_token and tokens.digest(host_token) not in room.header.host_tokens:
        raise Refused("BAD_HOST_TOKEN", "This browser is not the host of that room.")
    if role == "host" and not host_token:
        raise Refused("NOT_HOST", "Only the host can see that.")

    if host_token:
        relieve_acting_host(room)

    if role != "player":
        if not host_token:
            _check_can_watch(room)
        connection.attach(room, None, role, host=bool(host_token))
        answer: dict[str, object] = {"code": room.code, "seat": None}
    else:
        seat = _own_seat(room, connection, request, token)
        is_new = seat is None
        seat = seat or _new_seat(room, connection, request, is_host=bool(host_token))
        if token is None:
            # Hosting belongs to the browser that proved it, and does not go with a released seat.
            seat.host = seat.host and seat.device == connection.device
            token = tokens.issue()
            seat.token = tokens.digest(token)
            seat.key = tokens.digest(request.key) if request.key else ""
            # Without a cookie the seat is its own device, so that its name alone never keys a record.
            seat.device = connection.device or seat.device or seat.token
        seat.host = seat.host or bool(host_token)
        _sit(room, connection, seat, is_new=is_new)
        answer = {"code": room.code, "seat": seat.number, "name": seat.name, "token": token}
    if host_token:
        _note_host(room, connection)
    return answer


def describe(room: Room, device: str | None) -> dict[str, object]:
    """What the join screen needs to know."""
    return {
        "offered": [seat.name for seat in _offered_to(room, device)],
        "generated_names": room.policy.generated_names,
        "host_plays": room.policy.host_plays,
        "ranked": room.policy.ranked,
    }


def _offered_to(room: Room, device: str | None) -> list[Seat]:
    """The seats that this device may take without a token: its own, and any that the host has released."""
    now_ms, released = room.clock.now_ms(), room.seats.released_until_ms
    return [
        seat
        for seat in room.seats
        if not seat.bot and (seat.device == device or (released and released.get(seat.number, 0) > now_ms))
    ]


def relieve_acting_host(room: Room) -> None:
    for seat in room.seats:
        if seat.acting:
            seat.host = seat.acting = False
            room.seat_changed(seat)


def has_space(room: Room) -> bool:
    return len(room.seats) < room.capacity or _spare_seat(room) is not None


def _spare_seat(room: Room) -> Seat | None:
    """A bot's, or one that was left in a match that a newcomer could enter instead."""
    left = (seat for seat in room.seats if seat.left and room.policy.late_join)
    return lobby.spare_bot(room) or next(left, None)


def _check_can_watch(room: Room) -> None:
    """A lock does not apply, or it would shut out a TV that only lost its Wi-Fi for a moment."""
    if sum(other.seat is None for other in room.connections) >= MAX_WATCHERS:
        raise Refused("LOBBY_FULL", "That room has no space for more spectators.")


def _own_seat(room: Room, connection: Connection, request: Join, token: str | None) -> Seat | None:
    if token:
        seat = room.seats.holding(tokens.digest(token))
        if seat is None:
            raise Refused("BAD_TOKEN", "Your seat in that room has gone. Join again to play.")
        return seat
    if request.key and (seat := room.seats.holding(tokens.digest(request.key))):
        # Whoever answers probes has had their answer, so this is an earlier try arriving late.
        if any(
            other.seat is seat and other.heartbeat.round_trip_ms is not None for other in room.connections
        ):
            raise Refused("ALREADY_IN_GAME", "That join has already been answered.")
        return seat
    seat = room.seats.named(names.clean(request.name)) if request.name else None
    # A seat that is in use in another tab moves only when its player asks for that.
    if seat and seat in _offered_to(room, connection.device):
        return seat if request.reclaim or room.seats.presence(seat) != "here" else None
    return None


def _new_seat(room: Room, connection: Connection, request: Join, *, is_host: bool) -> Seat:
    name = room.seats.invent_name() if room.policy.generated_names else names.clean(request.name or "")
    if room.header.public and name_filter.is_known_offensive(name):
        raise Refused("USERNAME_INVALID", "Strangers can see your name here. Please pick another.")
    if room.header.locked and not is_host:
        raise Refused("LOBBY_LOCKED", "The host has locked that room.")
    if not has_space(room):
        raise Refused("LOBBY_FULL", "That room is full. You can still watch.")
    room.seats.check_free(name)
    if room.policy.one_seat_a_device and any(seat.device == connection.device for seat in room.seats):
        raise Refused("DEVICE_HAS_SEAT", "This device already has a player in that room.")
    if len(room.seats) >= room.policy.seats and (spare := _spare_seat(room)):
        room.free(spare, "kicked" if spare.left else "left")
    seat = room.seats.add(name)
    # Whoever asks Quick Play for a game that others can enter later wants it now.
    seat.ready = room.header.public and room.policy.late_join and not room.playing
    return seat


def _sit(room: Room, connection: Connection, seat: Seat, *, is_new: bool) -> None:
    was_here = room.seats.presence(seat) == "here"
    if not is_new:
        dismiss(room, seat, Refused("REPLACED", "You are now playing in another tab or on another device."))
    room.seats.away_since_ms.pop(seat.number, None)
    room.seats.released_until_ms.pop(seat.number, None)
    seat.left = False
    connection.attach(room, seat, "player", host=False)
    room.seat_changed(seat, "joined" if is_new else None if was_here else "returned")
    lobby.review(room)


def _note_host(room: Room, connection: Connection) -> None:
    header = room.header
    if connection.device and connection.device not in header.host_devices:
        header.host_devices.append(connection.device)
        del header.host_devices[1 : -pairing.MAX_HOSTS]
    elif header.hosted:
        return
    header.hosted = True
    room.header_changed()


def dismiss(room: Room, seat: Seat, why: Refused) -> None:
    for connection in [other for other in room.connections if other.seat is seat]:
        connection.dismiss(why)


def drop(room: Room, seat: Seat) -> None:
    room.seats.away_since_ms[seat.number] = room.clock.now_ms()
    room.audience.changed()
    room.tell_match(seat, "dropped")


def leave(room: Room, seat: Seat) -> None:
    if seat.host:
        room.hosted_ms = float("-inf")
    if room.policy.keeps_seats and room.in_match(seat):
        seat.left, seat.host = True, False
        room.seat_changed(seat, "left")
    else:
        room.free(seat, "left")
    lobby.review(room)
