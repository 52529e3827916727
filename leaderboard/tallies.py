"""Ranks without counting rows.

Each board's values are counted in buckets 1, 256 and 65,536 wide. The players above a value are those in the
higher buckets beside it at each width, which is a few hundred rows however many players there are.
"""

from collections import Counter

from django.db.models import BigIntegerField, Count

from leaderboard import storage
from leaderboard.models import Stat, Tally
from rooms.saving import sql

WIDEST = 16
SHIFTS = (WIDEST, 8, 0)
SIBLINGS = 255

# Players gained or lost at each (board, measure, value).
Changes = Counter[tuple[str, str, int]]


def apply(changes: Changes) -> None:
    buckets: Counter[tuple[str, str, int, int]] = Counter()
    for (board, measure, value), players in changes.items():
        for shift in SHIFTS:
            buckets[board, measure, shift, value >> shift] += players
    sql.insert(
        Tally,
        ["board", "measure", "shift", "bucket", "players"],
        [(*bucket, players) for bucket, players in buckets.items() if players],
        "(board, measure, shift, bucket) "
        "DO UPDATE SET players = leaderboard_tally.players + excluded.players",
    )


def recount(board: str, measure: str) -> None:
    with storage.exclusive():
        Tally.objects.filter(board=board, measure=measure).delete()
        ranked = Stat.objects.filter(board=board, **{f"{measure}__isnull": False})
        counts = ranked.values_list(measure).annotate(players=Count("*"))
        apply(Counter({(board, measure, value): players for value, players in counts}))


def rank(measure: str) -> str:
    """SQL for a row of `Stat`. `measure` is one of `MEASURES`' fields, never a caller's text."""
    sums = []
    for shift in SHIFTS:
        own = f"(leaderboard_stat.{measure} >> {shift})"
        beside = "" if shift == WIDEST else f"AND bucket <= ({own} | {SIBLINGS})"
        sums.append(
            "(SELECT COALESCE(SUM(players), 0) FROM leaderboard_tally WHERE board = leaderboard_stat.board "
            f"AND measure = '{measure}' AND shift = {shift} AND bucket > {own} {beside})"
        )
    return " + ".join(["1", *sums])


def size(board: str, measure: str) -> int:
    return sum(
        Tally.objects.filter(board=board, measure=measure, shift=WIDEST).values_list("players", flat=True)
    )


def locate(board: str, measure: str, offset: int) -> tuple[int, int] | None:
    """The value that many rows down a board, and how many rows are above its first holder."""
    query = (
        "SELECT bucket, players FROM leaderboard_tally WHERE board = %s AND measure = %s AND shift = %s "
        "AND bucket BETWEEN %s AND %s ORDER BY bucket DESC"
    )
    above, first, last = 0, -BigIntegerField.MAX_BIGINT, BigIntegerField.MAX_BIGINT
    for shift in SHIFTS:
        for bucket, players in sql.fetch(query, [board, measure, shift, first, last]):
            if above + players > offset:
                first, last = bucket << 8, bucket << 8 | SIBLINGS
                break
            above += players
        else:
            return None
    return bucket, above
