"""Reading a board. Each question takes a fixed number of queries, and none walks the history.

The usual ones are plain SQL: the ORM takes several times longer to build them than they take to run.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import BigIntegerField

from leaderboard import search, tallies
from leaderboard.models import MEASURES, Stat
from rooms.contract import shared_ranks
from rooms.saving import sql

Row = dict[str, Any]
FIGURES = ("total_score", "best_score", "matches", "wins", "rating")
NAMES = ("rank", "player", "name", *FIGURES)


@dataclass(frozen=True)
class Board:
    """Best first. Equals share a rank, and the one who first played earliest is listed first."""

    game: str
    by: str

    @property
    def measure(self) -> str:
        return MEASURES[self.by]

    def size(self) -> int:
        return tallies.size(self.game, self.measure)

    def rows(self, offset: int, limit: int, typed: str = "") -> list[Row]:
        if typed:
            stats = search.on_board(self.game, typed).filter(**{f"{self.measure}__isnull": False})
            ids = stats.order_by(f"-{self.measure}", "player_id").values_list("player", flat=True)
            return self.rows_of(list(ids[offset : offset + limit]))
        if not offset:
            return self._top(limit)
        if not (found := tallies.locate(self.game, self.measure, offset)):
            return []
        value, above = found
        return self._read(*self._page(value, offset - above, limit), tallies.rank(self.measure))

    def rows_of(self, player_ids: list[int]) -> list[Row]:
        """For those of these players who are on this board."""
        return (
            self._read(sql.blanks(player_ids), player_ids, tallies.rank(self.measure)) if player_ids else []
        )

    def offset_of(self, player_id: int) -> int | None:
        for row in self.rows_of([player_id]):
            equals = Stat.objects.filter(board=self.game, **{self.measure: row[self.measure]})
            return int(row["rank"]) - 1 + equals.filter(player__lt=player_id).count()
        return None

    def _top(self, limit: int) -> list[Row]:
        rows = self._read(*self._page(BigIntegerField.MAX_BIGINT, 0, limit), rank="NULL")
        ranks = shared_ranks({place: row[self.measure] for place, row in enumerate(rows)})
        return [row | {"rank": ranks[place]} for place, row in enumerate(rows)]

    def _page(self, highest: int, offset: int, limit: int) -> tuple[str, list[object]]:
        """Its ids come from the index alone, so rows that are skipped are never read or ranked."""
        query = (
            f"(SELECT player_id FROM leaderboard_stat WHERE board = %s AND {self.measure} <= %s "
            f"ORDER BY {self.measure} DESC, player_id LIMIT %s OFFSET %s)"
        )
        return query, [self.game, highest, limit, offset]

    def _read(self, ids: str, values: Sequence[object], rank: str) -> list[Row]:
        """`ids` and `rank` are SQL, and `values` fills the blanks in `ids`."""
        query = (
            f"SELECT {rank}, player_id, name, {', '.join(FIGURES)} FROM leaderboard_stat "
            "JOIN leaderboard_player ON leaderboard_player.id = player_id "
            f"WHERE player_id IN {ids} AND game = %s AND board IS NOT NULL "
            f"AND {self.measure} IS NOT NULL ORDER BY {self.measure} DESC, player_id"
        )
        return [dict(zip(NAMES, row, strict=True)) for row in sql.fetch(query, [*values, self.game])]


@dataclass(frozen=True)
class Page:
    rows: list[Row]
    # The offsets of the pages on either side.
    previous: int | None = None
    next: int | None = None


def page(
    *, game: str, by: str, limit: int, offset: int, search: str, player: int = 0, around: int = 0
) -> Page:
    board = Board(game, by)
    if player:
        return Page(board.rows_of([player]))
    if around:
        if (found := board.offset_of(around)) is None:
            return Page([])
        offset = found - found % limit
    rows = board.rows(offset, limit + 1, search)
    return Page(
        rows[:limit],
        max(0, offset - limit) if offset else None,
        offset + limit if len(rows) > limit else None,
    )
