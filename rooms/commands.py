"""What members of a room may ask of the room itself. The connection has checked who is asking."""

import secrets
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct

from rooms import admission, lobby, next_game, night, pairing
from rooms.contract import Refused, Request
from rooms.games import Game
from rooms.identity import names
from rooms.room import Room
from rooms.seats import Seat
from rooms.sockets import messages

if TYPE_CHECKING:
    from rooms.sockets.connection import Connection

RELEASED_FOR_MS = 120_000

Answer = dict[str, object] | None


def read_settings(game: Game, values: dict[str, Any]) -> Struct:
    """Forms and links give every value as text, so "8" is read as 8."""
    if unknown := values.keys() - set(game.settings.__struct_encode_fields__):
        raise Refused("BAD_SETTINGS", f"{game.title} has no setting called “{min(unknown)}”.")
    try:
        return msgspec.convert(values, game.settings, strict=False)
    except msgspec.ValidationError as error:
        raise Refused("BAD_SETTINGS", f"That setting is not allowed: {error}") from None


def set_ready(room: Room, connection: Connection, request: messages.SetReady) -> None:
    assert connection.seat
    room.check_between_matches()
    connection.seat.ready = request.ready
    room.seat_changed(connection.seat)
    lobby.review(room)


def end_match(room: Room, _: Connection, request: messages.EndMatch) -> None:
    if room.runner and room.runner.match.number == request.match:
        room.end_match("ABANDONED")


def configure(room: Room, _: Connection, request: messages.Configure) -> None:
    room.check_between_matches()
    settings = read_settings(room.game, room.header.settings | request.settings)
    policy = room.game.policy(settings)
    if policy.seats < min(len(room.seats), room.policy.seats):
        raise Refused("BAD_SETTINGS", f"There are already {len(room.seats)} players in the room.")
    if policy.generated_names and not room.policy.generated_names:
        for seat in room.seats:
            room.rename(seat, room.seats.invent_name())
    room.adopt_settings(msgspec.to_builtins(settings))
    room.header_changed()


def lock(room: Room, _: Connection, request: messages.Lock) -> None:
    room.header.locked = request.locked
    room.header_changed()


def kick(room: Room, _: Connection, request: messages.Kick) -> None:
    seat = room.seats[request.seat]
    admission.dismiss(room, seat, Refused("KICKED", "The host has removed you from the room."))
    room.free(seat, "kicked")
    night.strike_off(room, seat)
    lobby.review(room)


def rename_seat(room: Room, _: Connection, request: messages.RenameSeat) -> None:
    room.rename(room.seats[request.seat], names.clean(request.name))


def release_seat(room: Room, _: Connection, request: messages.ReleaseSeat) -> None:
    room.seats.released_until_ms[room.seats[request.seat].number] = room.clock.now_ms() + RELEASED_FOR_MS


def add_bot(room: Room, _: Connection, request: messages.AddBot) -> None:
    level = _bot_level(room, request.level)
    if len(room.seats) >= room.policy.seats:
        raise Refused("LOBBY_FULL", "Every seat is taken.")
    lobby.add_bot(room, level)


def stand_in(room: Room, _: Connection, request: messages.StandIn) -> None:
    level = _bot_level(room, request.level)
    entrant = room.playing and room.policy.keeps_seats and room.playing.match.cast.get(request.seat)
    old = room.seats.get(request.seat)
    if not entrant or (old and not old.left):
        raise Refused("SEAT_IN_USE", "A bot can take over only a seat that was left during this match.")
    name = old.name if old else room.seats.invent_name()
    seat = Seat(entrant.seat, name, old.colour if old else secrets.randbelow(8), bot=level)
    room.seats.put(seat)
    room.seats.away_since_ms.pop(seat.number, None)
    room.seat_changed(seat, "returned")


def lines(room: Room, _: Connection, __: messages.Lines) -> Answer:
    return {"lines": {c.seat.number: c.heartbeat.round_trip_ms for c in room.connections if c.seat}}


def _bot_level(room: Room, level: str | None) -> str:
    if type(room.game).bot is None or level not in (None, *room.game.bot_levels):
        raise Refused("NO_SUCH_BOT", f"{room.game.title} has no such bot.")
    return level or room.game.bot_levels[0]


HANDLERS: dict[type[Request], Callable[[Room, Connection, Any], Answer]] = {
    messages.SetReady: set_ready,
    messages.EndMatch: end_match,
    messages.Configure: configure,
    messages.Lock: lock,
    messages.Kick: kick,
    messages.RenameSeat: rename_seat,
    messages.ReleaseSeat: release_seat,
    messages.AddBot: add_bot,
    messages.StandIn: stand_in,
    messages.Lines: lines,
    messages.ChooseGame: next_game.choose_game,
    messages.OpenVote: next_game.open_vote,
    messages.Vote: next_game.vote,
    messages.CloseVote: next_game.close_vote,
    messages.EndNight: night.end_night,
    messages.PairOpen: pairing.begin,
    messages.PairClose: pairing.close,
    messages.PairConfirm: pairing.confirm,
}
