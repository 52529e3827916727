"""Party night: one room, many games. Changing game, voting on the next, and the running standings."""

import secrets
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from rooms import games
from rooms.contract import Refused, shared_ranks
from rooms.identity import names
from rooms.saving.checkpoint import Night, Rank
from rooms.seats import Seat
from rooms.sockets import messages
from rooms.sockets.outbox import CLOSE_RETRY, Packet

if TYPE_CHECKING:
    from rooms.room import Room
    from rooms.sockets.connection import Connection

# Orbs, quiz points and loot do not add up, so the night counts placings. Any lower one earns the last.
POINTS = (10, 8, 6, 5, 4, 3, 2, 1)
VOTE_MS = 20_000


def award(night: Night, placed: Sequence[tuple[Seat, int]]) -> None:
    """Add a match's ranks to the standings. People who tie each get their rank's points."""
    by_person = {(night.devices[seat], names.key(row.name)): seat for seat, row in night.standings.items()}
    for seat, rank in placed:
        # Someone who lost their seat and joined again is the same person.
        old = (
            seat.number
            if seat.number in night.standings
            else by_person.get((seat.device, names.key(seat.name)))
        )
        before = 0
        if old in night.standings:
            before = night.standings.pop(old).score
            del night.devices[old]
        points = before + POINTS[min(rank, len(POINTS)) - 1]
        night.standings[seat.number] = Rank(seat.number, seat.name, seat.colour, 0, points)
        night.devices[seat.number] = seat.device
    _rank(night)
    night.matches += 1


def strike_off(room: "Room", seat: Seat) -> None:
    night = room.header.night
    if night.standings.pop(seat.number, None):
        del night.devices[seat.number]
        _rank(night)
        room.header_changed()


def _rank(night: Night) -> None:
    ranks = shared_ranks({seat: row.score for seat, row in night.standings.items()})
    night.standings = {seat: night.standings[seat] for seat in ranks}
    for seat, rank in ranks.items():
        night.standings[seat].rank = rank


def choose_game(room: "Room", _: "Connection", request: messages.ChooseGame) -> None:
    room.check_between_matches()
    _switch(room, _game(request.game))


def open_vote(room: "Room", *_: object) -> None:
    room.check_between_matches()
    if not room.header.voting:
        room.header.voting, room.vote_ends_ms = True, room.clock.now_ms() + VOTE_MS
        for seat in room.seats:
            seat.vote, seat.ready = "", False
        room.header_changed()


def vote(room: "Room", connection: "Connection", request: messages.Vote) -> None:
    assert connection.seat
    if not room.header.voting:
        raise Refused("NO_VOTE", "The vote has closed.")
    connection.seat.vote = _game(request.game).label
    room.seat_changed(connection.seat)
    if all(seat.vote for seat in room.seats.people_here):
        # Long enough to see the last vote land.
        room.vote_ends_ms = min(room.vote_ends_ms, room.clock.now_ms() + 1000)


def tally(room: "Room") -> Counter[str]:
    return Counter(seat.vote for seat in room.seats if seat.vote)


def close_vote(room: "Room", *_: object) -> None:
    """A tie is drawn by lot, and with no votes the room keeps its game."""
    if room.header.voting:
        votes = tally(room) or Counter([room.game.label])
        _switch(room, _game(secrets.choice([game for game in votes if votes[game] == max(votes.values())])))


def end_night(room: "Room", *_: object) -> None:
    room.check_between_matches()
    if not room.header.night.standings:
        raise Refused("NO_STANDINGS", "Finish a match first.")
    if not room.header.night.over:
        room.clear_table()
        room.header.night.over = True
        room.header_changed()


def _game(label: str) -> games.Game:
    if label not in games.installed():
        raise Refused("NO_SUCH_GAME", "This server has no such game.")
    return games.installed()[label]


def _switch(room: "Room", game: games.Game) -> None:
    room.clear_table()
    if game is not room.game:
        _change_game(room, game)
        _move_everyone(room)
    room.header_changed()


def _change_game(room: "Room", game: games.Game) -> None:
    header = room.header
    if header.classroom_of in ("", header.game):
        header.classroom_of = header.game if room.policy.generated_names else ""
    header.capacity = room.capacity
    header.other_settings[header.game] = header.settings
    header.game = game.label
    for bot in room.seats.bots:
        room.free(bot, "left")
    room.adopt_settings(header.other_settings.pop(game.label, {}) | game.settings_for(len(room.seats)))


def _move_everyone(room: "Room") -> None:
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
