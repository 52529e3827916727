"""When matches start and are abandoned, and how many bots sit in."""

import logging

from channels.db import database_sync_to_async
from django.db import Error

from rooms.clock import spawn
from rooms.contract import Refused
from rooms.games import Starter
from rooms.room import Room
from rooms.seats import Seat

logger = logging.getLogger(__name__)

# How long a Quick Play room waits for the others once somebody is ready.
PATIENCE_MS = 15_000


def review(room: Room) -> None:
    """Act on whoever is now in the room."""
    if not room.policy.host_plays:
        return
    if room.header.public and not room.seats.people:
        room.close()
        return
    if room.playing and room.is_deserted(room.seats.people):
        room.end_match("ABANDONED")
    if room.header.public:
        _balance_bots(room)
    if not (room.playing or room.starting or room.header.voting) and _wants_to_start(room):
        room.starting = True
        spawn(_start_unasked(room))


def add_bot(room: Room, level: str) -> None:
    seat = room.seats.add(room.seats.invent_name())
    seat.bot = level
    room.seat_changed(seat, "joined")


def spare_bot(room: Room) -> Seat | None:
    """The bot that gives its seat up to a person, unless the running match cannot do without it."""
    return next(
        (bot for bot in reversed(room.seats.bots) if room.policy.late_join or not room.in_match(bot)), None
    )


async def start(room: Room, starter: Starter) -> None:
    if room.playing or room.starting:
        raise Refused("ALREADY_STARTED", "The match has already started.")
    room.starting = True
    await _start(room, starter)


def _deal(room: Room) -> list[Seat]:
    """Who plays next: people before bots, and whoever has waited longest. The long absent sit out."""
    waiting = [*sorted(room.people_in_grace, key=lambda seat: seat.played), *room.seats.bots]
    dealt = waiting[: room.policy.seats]
    return sorted(dealt, key=lambda seat: seat.number)


def _balance_bots(room: Room) -> None:
    if room.playing and not room.policy.late_join:
        return
    while len(room.seats) > room.game.quick_play_seats and (bot := spare_bot(room)):
        room.free(bot, "left")
    while len(room.seats) < room.game.quick_play_seats and type(room.game).bot:
        add_bot(room, room.game.bot_levels[0])


def _wants_to_start(room: Room) -> bool:
    here, now_ms = room.seats.people_here, room.clock.now_ms()
    ready = [seat for seat in here if seat.ready]
    starts_at_ms = (room.starts_at_ms or now_ms + PATIENCE_MS) if ready and room.header.public else None
    if starts_at_ms != room.starts_at_ms:
        room.starts_at_ms = starts_at_ms
        room.audience.changed()
    if not ready or len(room.seats) < max(2, room.game.min_players):
        return False
    return all(seat.ready for seat in room.people_in_grace) or (
        starts_at_ms is not None and starts_at_ms <= now_ms
    )


async def _start_unasked(room: Room) -> None:
    # Only a host who is here lends the match what they own, since a stand-in can change the settings.
    hosts = (one.device for one in room.connections if one.is_host and not (one.seat and one.seat.acting))
    try:
        await _start(room, Starter(device=next(hosts, None)))
    except Refused:
        for seat in room.seats:
            seat.ready = False
        room.header_changed()


async def _start(room: Room, starter: Starter) -> None:
    game, settings = room.game, room.settings
    try:
        setup = await database_sync_to_async(game.load_setup, thread_sensitive=False)(settings, starter)
        if room.closed or room.evicted or room.settings is not settings:
            raise Refused("ROOM_CHANGED", "The room changed while the match was starting. Try again.")
        seats = _deal(room)
        if len(seats) < game.min_players:
            raise Refused("TOO_FEW_PLAYERS", f"{game.title} needs at least {game.min_players} in the room.")
        room.begin_match(setup, seats)
    except Refused:
        raise
    except Error as error:
        raise unavailable() from error
    except Exception as error:
        logger.exception("The %s match in room %s could not start", game.label, room.code)
        raise Refused("SERVER_ERROR", "Something went wrong, and the match could not start.") from error
    finally:
        room.starting = False


def unavailable() -> Refused:
    return Refused("UNAVAILABLE", "The server cannot reach its database. Try again in a moment.")
