"""Keeps `Stat`, and the tallies and name index with it, equal to what the history adds up to."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from leaderboard import search, storage, tallies
from leaderboard.models import GAINS, MEASURES, OVERALL, NameStart, Player, Result, Stat, Tally
from leaderboard.ratings import Evidence
from rooms.saving import sql

BATCH = 200
SELDOM_CHANGED = ("board", "words", "wins")


class Totals(NamedTuple):
    """A `Stat` without the cost of a model instance."""

    board: str | None = None
    words: str = ""
    matches: int = 0
    wins: int = 0
    total_score: int = 0
    best_score: int = 0
    skill: int = 0
    certainty: int = 0
    rating: int | None = None

    @property
    def evidence(self) -> Evidence:
        return Evidence(self.skill, self.certainty)

    def after(self, board: str | None, words: str, score: int, won: bool, gain: Evidence | None) -> Totals:
        """With one more match."""
        known = Evidence(self.skill + gain.skill, self.certainty + gain.certainty) if gain else self.evidence
        return Totals(
            board,
            words,
            self.matches + 1,
            self.wins + won,
            self.total_score + score,
            max(self.best_score, score) if self.matches else score,
            *known,
            known.rating if gain else self.rating,
        )


# By player and game.
Sheet = Mapping[tuple[int, str], Totals]


def load(player_ids: Collection[int]) -> Sheet:
    rows = sql.select(Stat, ["player_id", "game", *Totals._fields], "player_id", player_ids)
    return {row[:2]: Totals._make(row[2:]) for row in rows}


def save(before: Sheet, after: Sheet) -> None:
    changes: tallies.Changes = Counter()
    for sheet, sign in ((before, -1), (after, 1)):
        for totals in sheet.values():
            for measure in MEASURES.values():
                if totals.board is not None and (value := getattr(totals, measure)) is not None:
                    changes[totals.board, measure, value] += sign
    tallies.apply(changes)
    for player, game in before.keys() - after.keys():
        Stat.objects.filter(player=player, game=game).delete()
    # SQLite rewrites the index entries of every column that is set, changed or not.
    rows_keeping = defaultdict(list)
    for key, totals in after.items():
        if totals != (was := before.get(key)):
            kept = tuple(
                name for name in SELDOM_CHANGED if was and getattr(was, name) == getattr(totals, name)
            )
            rows_keeping[kept].append((*key, *totals))
    for kept, rows in rows_keeping.items():
        updates = ", ".join(f"{name} = excluded.{name}" for name in Totals._fields if name not in kept)
        columns = ["player_id", "game", *Totals._fields]
        sql.insert(Stat, columns, rows, f"(player_id, game) DO UPDATE SET {updates}")


def recount(player_ids: Collection[int]) -> None:
    """Work these players' totals out afresh, after any change to them or to their matches."""
    with storage.exclusive():
        players = Player.objects.in_bulk(player_ids)
        words_of = {pk: search.words(player.name) for pk, player in players.items()}
        after: dict[tuple[int, str], Totals] = {}
        history = Result.objects.filter(player__in=player_ids, match__void=False).values_list(
            "player", "match__game", "score", "won", "rated", *GAINS
        )
        for pk, label, score, won, rated, *gained in history:
            for game, gain in ((label, Evidence(*gained[:2])), (OVERALL, Evidence(*gained[2:]))):
                board = game if players[pk].public else None
                so_far = after.get((pk, game), Totals())
                after[pk, game] = so_far.after(board, words_of[pk], score, won, gain if rated else None)
        save(load(player_ids), after)
        NameStart.objects.filter(player__in=player_ids).delete()
        search.index(words_of)


def rebuild() -> Iterator[int]:
    """Recount everyone, in short transactions so that games can go on. Yields each batch's size."""
    ids, last = Player.objects.order_by("pk").values_list("pk", flat=True), 0
    while batch := list(ids.filter(pk__gt=last)[:BATCH]):
        recount(batch)
        last = batch[-1]
        yield len(batch)
    boards = Stat.objects.exclude(board=None).values_list("board").union(Tally.objects.values_list("board"))
    for (board,) in list(boards):
        for measure in MEASURES.values():
            tallies.recount(board or OVERALL, measure)
