"""The night's standings, which run on from game to game."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rooms.contract import Refused, shared_ranks
from rooms.identity import names
from rooms.saving.checkpoint import Night, Rank
from rooms.seats import Seat

if TYPE_CHECKING:
    from rooms.room import Room

# Orbs, quiz points and loot do not add up, so the night counts placings. Any lower one earns the last.
POINTS = (10, 8, 6, 5, 4, 3, 2, 1)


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


def strike_off(room: Room, seat: Seat) -> None:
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


def end_night(room: Room, *_: object) -> None:
    room.check_between_matches()
    if not room.header.night.standings:
        raise Refused("NO_STANDINGS", "Finish a match first.")
    if not room.header.night.over:
        room.clear_table()
        room.header.night.over = True
        room.header_changed()
