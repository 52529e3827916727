"""Every query about rooms. These block, so live rooms call them through `rooms.saving.writer.Writer`."""

import logging
import secrets
from collections.abc import Callable, Sequence
from datetime import timedelta
from operator import attrgetter

import msgspec
from django.conf import settings
from django.db import IntegrityError, InterfaceError, OperationalError, connection, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from msgspec import Struct

from rooms.cluster import leases
from rooms.contract import Refused
from rooms.identity import codes
from rooms.models import JournalBatch, Lease, RoomRecord, Ticket
from rooms.results import MatchResult, match_ended
from rooms.saving.checkpoint import VERSION, Header, Snapshot
from rooms.saving.database import brief_transaction

logger = logging.getLogger(__name__)

KEEP_ENDED = timedelta(hours=12)
# A room that nobody has reached yet, or that nobody has come back to since a restart.
KEEP_DORMANT = timedelta(days=7)
# On a full server, a dormant room without players makes way once it is this old.
KEEP_UNUSED = timedelta(hours=1)
# SQLite has one writer, so each transaction is kept short.
DELETE_AT_ONCE = 200


class Stored(Struct):
    code: str
    game: str
    epoch: int
    snapshot: bytes
    journal: list[bytes]


class Write(Struct):
    code: str
    epoch: int
    game: str
    players: int
    vacant: bool
    ended: bool
    # The room has left its owner's memory, so any process may take it.
    released: bool
    # A snapshot replaces the journal; when it is empty, the entries extend the journal.
    snapshot: bytes
    entries: bytes
    tickets: set[str]
    results: list[MatchResult]


class Elsewhere(Exception):
    """What was asked for is on another process, whose lease still runs."""

    def __init__(self, process: str) -> None:
        super().__init__(process)
        self.process = process


def no_room() -> Refused:
    return Refused("LOBBY_NOT_FOUND", "No room has that code. Check the four letters on the screen.")


def room_ended() -> Refused:
    return Refused("GAME_NOT_ACTIVE", "That game has finished.")


def create(header: Header, owner: str = "") -> Stored:
    _make_space()
    snapshot = msgspec.json.encode(Snapshot(VERSION, header))
    # Codes are reused, and a frozen owner of the last room with this one must not match its epoch.
    epoch = secrets.randbelow(2**30)
    for attempt in range(40):
        code = codes.draw()
        try:
            with brief_transaction():
                # Codes are running short, so an ended room gives its own up early.
                if attempt >= 5:
                    RoomRecord.objects.filter(code=code, ended=True).delete()
                RoomRecord.objects.create(
                    code=code, game=header.game, owner=owner, epoch=epoch, vacant=header.public
                )
                JournalBatch.objects.create(room_id=code, entries=snapshot)
        except IntegrityError:
            continue
        return Stored(code, header.game, epoch, snapshot, [])
    raise _server_full()


def _make_space() -> None:
    rooms = RoomRecord.objects
    # Indexes answer both counts.
    if rooms.count() - rooms.filter(ended=True).count() >= settings.MAX_ROOMS:
        unused = _dormant().filter(ended=False, players=0, saved_at__lt=timezone.now() - KEEP_UNUSED)
        oldest = list(unused.order_by("saved_at").values_list("code", flat=True)[:DELETE_AT_ONCE])
        if not oldest:
            raise _server_full()
        unused.filter(code__in=oldest).delete()


def _dormant() -> QuerySet[RoomRecord]:
    """Rooms that no process has in memory. One that crashed is still named as their owner."""
    return RoomRecord.objects.exclude(owner__in=leases.running().values("pk"))


def _server_full() -> Refused:
    return Refused("SERVER_FULL", "This server has too many rooms open. Try again later.")


def _open_room(code: str) -> tuple[str, str, int]:
    """Its game, owner and epoch."""
    rows = RoomRecord.objects.filter(code=code).values_list("ended", "game", "owner", "epoch")
    row = rows.first() if codes.is_well_formed(code) else None
    if row is None:
        raise no_room()
    if row[0]:
        raise room_ended()
    return row[1:]


def game_of(code: str) -> str:
    """The label of the game that an open room plays."""
    return _open_room(code)[0]


def claim(code: str, process: str) -> Stored:
    """Take a room that has no living owner, which shuts out any earlier one."""
    while True:
        game, owner, epoch = _open_room(code)
        if owner and leases.of_others(process).filter(pk=owner).exists():
            raise Elsewhere(owner)
        unchanged = RoomRecord.objects.filter(code=code, game=game, epoch=epoch, ended=False)
        if unchanged.update(owner=process, epoch=epoch + 1, saved_at=timezone.now()):
            break
    batches = JournalBatch.objects.filter(room=code).order_by("id").values_list("entries", flat=True)
    snapshot, *journal = [bytes(batch) for batch in batches] or [b""]
    return Stored(code, game, epoch + 1, snapshot, journal)


def gather(game: str, process: str, *, here: bool) -> Stored:
    """Open a Quick Play room, unless another process has space in one and the player need not stay `here`."""
    with brief_transaction(lock=f"gather {game}"):
        others = leases.of_others(process)
        vacant = RoomRecord.objects.filter(game=game, vacant=True, ended=False, owner__in=others.values("pk"))
        if not here and (owner := vacant.order_by("-players").values_list("owner", flat=True).first()):
            raise Elsewhere(owner)
        return create(Header(game, public=True), process)


def room_with_ticket(secret: str, game: str) -> str | None:
    tickets = Ticket.objects.filter(secret=secret, room__game=game, room__ended=False)
    return tickets.values_list("room", flat=True).first()


def announce(result: MatchResult) -> None:
    try:
        with transaction.atomic():
            match_ended.send(result.game, result=result)
    except OperationalError, InterfaceError:
        raise
    except Exception:
        # Trying again cannot mend a listener's bug, and would hold up every room's checkpoints.
        logger.exception("The result of a %s match could not be stored", result.game)


# One statement for any number of rooms. Through the ORM, each would cost more than making its snapshot does.
_UPDATE = """
    WITH w (room, claim, game, players, vacant, ended, released) AS (VALUES {rows})
    UPDATE rooms_roomrecord AS r
    SET saved_at = %s, game = w.game, players = w.players, vacant = w.vacant, ended = r.ended OR w.ended,
        owner = CASE WHEN w.released THEN '' ELSE r.owner END
    FROM w WHERE r.code = w.room AND r.epoch = w.claim
    RETURNING code, epoch
"""
_COLUMNS = attrgetter("code", "epoch", "game", "players", "vacant", "ended", "released")


def write(
    writes: Sequence[Write], on_result: Callable[[MatchResult], None] = announce
) -> set[tuple[str, int]]:
    """Store all of these or none. Returns the code and epoch of each room that this process still owns."""
    update = _UPDATE.format(rows=", ".join(["(%s, %s, %s, %s, %s, %s, %s)"] * len(writes)))
    values = [value for one in writes for value in _COLUMNS(one)]
    with brief_transaction(), connection.cursor() as cursor:
        cursor.execute(update, [*values, connection.ops.adapt_datetimefield_value(timezone.now())])
        owned = set(cursor.fetchall())
        writes = [one for one in writes if (one.code, one.epoch) in owned]
        if replaced := [one.code for one in writes if one.snapshot]:
            marks = ", ".join(["%s"] * len(replaced))
            cursor.execute(f"DELETE FROM rooms_journalbatch WHERE room_id IN ({marks})", replaced)
        if batches := [(one.code, data) for one in writes if (data := one.snapshot or one.entries)]:
            marks = ", ".join(["(%s, %s)"] * len(batches))
            cursor.execute(
                f"INSERT INTO rooms_journalbatch (room_id, entries) VALUES {marks}",
                [value for batch in batches for value in batch],
            )
        # A client chooses its key, and may use it again in another room.
        tickets = {secret: Ticket(secret, one.code) for one in writes for secret in one.tickets}
        Ticket.objects.bulk_create(
            tickets.values(), update_conflicts=True, unique_fields=["pk"], update_fields=["room"]
        )
        for one in writes:
            for result in one.results:
                on_result(result)
    return owned


def close(rooms: QuerySet[RoomRecord]) -> int:
    """End rooms from outside. Their owners find out as they renew their leases, and tell the players."""
    return rooms.filter(ended=False).update(ended=True, saved_at=timezone.now())


def purge() -> None:
    now = timezone.now()
    old = Q(ended=True, saved_at__lt=now - KEEP_ENDED) | Q(saved_at__lt=now - KEEP_DORMANT)
    stale = _dormant().filter(old)
    while batch := list(stale.values_list("code", flat=True)[:DELETE_AT_ONCE]):
        stale.filter(code__in=batch).delete()
    Lease.objects.filter(expires_at__lt=(now - KEEP_ENDED).timestamp()).delete()
