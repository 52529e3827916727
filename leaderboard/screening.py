"""Holding every player's name against the filter after an admin has edited it.

A million names take minutes, so all but the first batch are done on a thread. The `Screening` row says how
far it has got. Whoever replaces that row takes the work over, and the thread that had it stops.
"""

import time
from datetime import timedelta
from threading import Thread

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from leaderboard import changes, storage
from leaderboard.boards import Board
from leaderboard.models import MEASURES, OVERALL, Player, Screening
from rooms import games
from rooms.moderation import name_filter

BATCH = 200
LEADERS = 25
# Games need the interpreter, and on SQLite a gap to write in.
PAUSE_SECONDS = 0.01


def start(**_: object) -> None:
    _take_over(done_up_to=0)


def resume(**_: object) -> None:
    """Carry on where a process that has stopped left off. By then this one has the edited filter too."""
    stalled = timezone.now() - timedelta(seconds=name_filter.FRESH_SECONDS)
    with storage.exclusive():
        if left := Screening.objects.filter(moved_at__lt=stalled).first():
            _take_over(left.done_up_to)


def _take_over(done_up_to: int) -> None:
    with storage.exclusive():
        Screening.objects.all().delete()
        screening = Screening.objects.create(done_up_to=done_up_to)
    if _next_batch(screening):
        thread = Thread(target=_finish, args=[screening], name="screening", daemon=True)
        transaction.on_commit(thread.start)


def _finish(screening: Screening) -> None:
    try:
        # The name that made an admin edit the filter is probably in plain sight.
        for game in (OVERALL, *games.installed()):
            for by in MEASURES:
                leaders = [row["player"] for row in Board(game, by).rows(0, LEADERS)]
                _screen(screening, Player.objects.filter(pk__in=leaders))
        while _next_batch(screening):
            time.sleep(PAUSE_SECONDS)
    finally:
        connection.close()


def _next_batch(screening: Screening) -> bool:
    """Whether there is more for this screening to do."""
    row = Screening.objects.filter(pk=screening.pk)
    ids = _screen(screening, Player.objects.filter(pk__gt=screening.done_up_to).order_by("pk")[:BATCH])
    if len(ids) < BATCH:
        row.delete()
        return False
    screening.done_up_to = ids[-1]
    return bool(row.update(done_up_to=ids[-1], moved_at=timezone.now()))


def _screen(screening: Screening, players: QuerySet[Player]) -> list[int]:
    """Hide the names that the filter now catches, and show those that it no longer does. Returns all ids."""
    rows = list(players.values_list("pk", "name", "filtered"))
    turned = {(pk, name, was) for pk, name, was in rows if was != name_filter.is_offensive(name)}
    if turned:
        with storage.exclusive():
            if Screening.objects.filter(pk=screening.pk).exists():
                # A player may have been renamed while the names were being read.
                turned.intersection_update(players.values_list("pk", "name", "filtered"))
                for verdict in (True, False):
                    changes.update([pk for pk, _, was in turned if was != verdict], filtered=verdict)
    return [pk for pk, _, _ in rows]
