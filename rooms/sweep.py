"""What happens to a room merely because time passes. The registry calls this for each one, every second."""

from rooms import admission, lobby, next_game, pairing
from rooms.room import Room

EVERY_MS = 1000
HOST_GRACE_MS = 30_000
# Phones lock between the matches of a night, and their owners should not have to join again.
BREAK_MS = 30 * 60_000
# A room with no sockets closes after the first if its seats are empty, and after the second regardless.
EMPTY_MS = 30 * 60_000
UNVISITED_MS = 6 * 3_600_000


def sweep(room: Room) -> None:
    now_ms = room.clock.now_ms()
    if room.connections:
        room.visited_ms = now_ms
    elif now_ms - room.visited_ms >= (UNVISITED_MS if room.seats.people else EMPTY_MS):
        room.close()
        return
    if room.pairing and room.pairing.until_ms <= now_ms:
        pairing.close(room)
    if room.vote_ends_ms <= now_ms:
        next_game.close_vote(room)
    _end_grace(room, now_ms)
    _pass_hosting(room, now_ms)
    lobby.review(room)


def _end_grace(room: Room, now_ms: float) -> None:
    if room.policy.grace_ms is None:
        return
    for number, since_ms in list(room.seats.away_since_ms.items()):
        seat = room.seats.get(number)
        if seat is None or (room.policy.keeps_seats and room.in_match(seat)):
            continue
        on_a_break = room.header.matches and not room.header.public and not room.in_match(seat)
        if now_ms - since_ms >= (BREAK_MS if on_a_break else room.policy.grace_ms):
            room.free(seat, "left")


def _pass_hosting(room: Room, now_ms: float) -> None:
    if not (room.policy.host_plays and room.header.hosted):
        return
    if any(connection.is_host for connection in room.connections):
        room.hosted_ms = now_ms
    elif now_ms - room.hosted_ms >= HOST_GRACE_MS and (here := room.seats.people_here):
        admission.relieve_acting_host(room)
        here[0].host = here[0].acting = True
        room.seat_changed(here[0])
