"""Changing a room's game, by the host's choice or by a vote."""

import secrets
from collections import Counter
from typing import TYPE_CHECKING

from rooms import games
from rooms.contract import Refused
from rooms.sockets import messages
from rooms.sockets.outbox import CLOSE_RETRY, Packet

if TYPE_CHECKING:
    from rooms.room import Room
    from rooms.sockets.connection import Connection

VOTE_MS = 20_000


def choose_game(room: Room, _: Connection, request: messages.ChooseGame) -> None:
    room.check_between_matches()
    _switch(room, _game(request.game))


def open_vote(room: Room, *_: object) -> None:
    room.check_between_matches()
    if not room.header.voting:
        room.header.voting, room.vote_ends_ms = True, room.clock.now_ms() + VOTE_MS
        for seat in room.seats:
            seat.vote, seat.ready = "", False
        room.header_changed()


def vote(room: Room, connection: Connection, request: messages.Vote) -> None:
    assert connection.seat
    if not room.header.voting:
        raise Refused("NO_VOTE", "The vote has closed.")
    connection.seat.vote = _game(request.game).label
    room.seat_changed(connection.seat)
    if all(seat.vote for seat in room.seats.people_here):
        # Long enough to see the last vote land.
        room.vote_ends_ms = min(room.vote_ends_ms, room.clock.now_ms() + 1000)


def tally(room: Room) -> Counter[str]:
    return Counter(seat.vote for seat in room.seats if seat.vote)


def close_vote(room: Room, *_: object) -> None:
    """A tie is drawn by lot, and with no votes the room keeps its game."""
    if room.header.voting:
        votes = tally(room) or Counter([room.game.label])
        _switch(room, _game(secrets.choice([game for game in votes if votes[game] == max(votes.values())])))


def _game(label: str) -> games.Game:
    if label not in games.installed():
        raise Refused("NO_SUCH_GAME", "This server has no such game.")
    return games.installed()[label]


def _switch(room: Room, game: games.Game) -> None:
    room.clear_table()
    if game is not room.game:
        _change_game(room, game)
        _move_everyone(room)
    room.header_changed()


def _change_game(room: Room, game: games.Game) -> None:
    header = room.header
    if header.classroom_of in ("", header.game):
        header.classroom_of = header.game if room.policy.generated_names else ""
    header.capacity = room.capacity
    header.other_settings[header.game] = header.settings
    header.game = game.label
    for bot in room.seats.bots:
        room.free(bot, "left")
    room.adopt_settings(header.other_settings.pop(game.label, {}) | game.settings_for(len(room.seats)))


def _move_everyone(room: Room) -> None:
    """Each game has its own socket, so clients come back by the new path with the same token."""
    connections, moved = list(room.connections), Packet.of({"type": "moved", "game": room.game.label})
    for connection in connections:
        if connection.seat:
            room.seats.away_since_ms[connection.seat.number] = room.clock.now_ms()
        connection.detach()
    room.pairing = None

    def tell() -> None:
        for connection in connections:
            connection.outbox.send(moved)
            connection.outbox.close(CLOSE_RETRY)

    def after_the_answer(_saved: bool) -> None:
        room.clock.call_at(room.clock.now_ms(), tell)

    # The page that they fetch next may come from another process, which knows only what is written.
    room.journal.snapshot()
    room.journal.when_saved(after_the_answer)
