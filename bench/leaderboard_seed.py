"""Fills an empty database with a history and its totals, in SQL, since recording a million matches is slow.

Each match has five players, and there are as many matches as players. Everyone plays once, and a few play
thousands of times. `shindig rebuild_stats` changes nothing that this writes.
"""

from django.core.management.color import no_style
from django.db import connection, transaction

from leaderboard import ratings, tallies
from leaderboard.models import MEASURES, OVERALL, Match, Player
from rooms.identity import names

GAMES = ("collector", "buzzr", "trainheist")
INDEXES = {
    "sqlite": "SELECT name, sql FROM sqlite_master WHERE type = 'index' AND sql IS NOT NULL AND tbl_name",
    "postgresql": "SELECT indexname, indexdef FROM pg_indexes "
    "WHERE indexdef NOT LIKE '% UNIQUE %' AND tablename",
}
BYTES = {"sqlite": "CAST({} AS BLOB)", "postgresql": "convert_to({}, 'UTF8')"}


def seed(players: int) -> None:
    if Player.objects.exists():
        return
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("PRAGMA cache_size = -2000000")
        with transaction.atomic():
            cursor.execute(f"{INDEXES[connection.vendor]} LIKE 'leaderboard%'")
            indexes = cursor.fetchall()
            for statement in (
                *(f'DROP INDEX "{name}"' for name, _ in indexes),
                *_history(players),
                *_totals(),
                *connection.ops.sequence_reset_sql(no_style(), [Player, Match]),
            ):
                cursor.execute(statement)
        for _, definition in indexes:
            cursor.execute(definition)
        for board in (OVERALL, *GAMES):
            for measure in MEASURES.values():
                tallies.recount(board, measure)
        if connection.vendor == "postgresql":
            # As autovacuum would have, on a database that grew to this size.
            cursor.execute("VACUUM ANALYZE")


def _pick(number: str, words: list[str] | tuple[str, ...]) -> str:
    return (
        f"CASE ({number}) % {len(words)} {' '.join(f'WHEN {n} THEN {w!r}' for n, w in enumerate(words))} END"
    )


def _history(players: int) -> list[str]:
    adjective, animal = _pick("n", names.ADJECTIVES.split()), _pick("n / 32", names.ANIMALS.split())
    text = BYTES[connection.vendor].format("lower(' ' || {})")
    return [
        f"""CREATE TEMPORARY TABLE numbers AS
            WITH RECURSIVE up(n) AS
                (SELECT CAST(1 AS BIGINT) UNION ALL SELECT n + 1 FROM up WHERE n < {players})
            SELECT n, {adjective} || ' ' || {animal} || ' ' || (n / 1024) AS name,
                {animal} || ' ' || (n / 1024) AS surname, CAST(n / 1024 AS TEXT) AS number FROM up""",
        """INSERT INTO leaderboard_player (id, device, name_key, name)
            SELECT n, 'seeded' || n, lower(name), name FROM numbers""",
        _name_starts(text),
        f"""INSERT INTO leaderboard_match (id, key, game, outcome, ended_at, duration_ms, people, bots, void)
            SELECT n, 'seeded' || n, {_pick("n", GAMES)}, 'FINISHED', CURRENT_TIMESTAMP, 90000, 5, 0, FALSE
            FROM numbers""",
        f"""INSERT INTO leaderboard_result (match_id, player_id, place, rank, score, won, rated,
                skill, certainty, overall_skill, overall_certainty)
            SELECT n, CASE WHEN place = n % 5 THEN n ELSE 1 + luck * luck / 1000003 * {players} / 1000003 END,
                place, place + 1, (15 * (4 - place) + luck % 15) * CASE n % 3 WHEN 2 THEN 25 ELSE 1 END,
                place = 0, TRUE, (2 - place) * 900000 + luck - 500000, 400000 + luck / 5,
                (2 - place) * 800000 + luck - 500000, 350000 + luck / 5
            FROM (
                SELECT n, column1 AS place, (n * 5 + column1) * 2654435761 % 1000003 AS luck
                FROM numbers CROSS JOIN (VALUES (0), (1), (2), (3), (4)) AS places
            ) AS draws""",
    ]


def _name_starts(text: str) -> str:
    starts = (f"SELECT n, {text.format(part)} FROM numbers" for part in ("name", "surname", "number"))
    return f"INSERT INTO leaderboard_namestart (player_id, text) {' UNION ALL '.join(starts)}"


def _totals() -> list[str]:
    model = ratings.MODEL
    mu = f"({model.mu!r} + CAST(skill AS DOUBLE PRECISION) / {ratings.SKILL_SCALE})"
    gained = f"CAST(certainty AS DOUBLE PRECISION) / {ratings.CERTAINTY_SCALE}"
    sigma = f"(1 / SQRT({model.sigma**-2!r} + {gained}))"
    return [
        f"""INSERT INTO leaderboard_stat (player_id, game, board, words, matches, wins, total_score,
                best_score, skill, certainty, rating)
            SELECT player_id, game, game, ' ' || name_key, matches, wins, total, best, skill, certainty,
                FLOOR({ratings.START} + {ratings.POINTS_A_UNIT} * ({mu} - 3 * {sigma}) + 0.5)
            FROM (
                SELECT player_id, {game} AS game, COUNT(*) AS matches, SUM(CAST(won AS INTEGER)) AS wins,
                    SUM(score) AS total, MAX(score) AS best,
                    SUM({prefix}skill) AS skill, SUM({prefix}certainty) AS certainty
                FROM leaderboard_result GROUP BY 1, 2
            ) AS sums JOIN leaderboard_player ON id = player_id"""
        for game, prefix in ((_pick("match_id", GAMES), ""), ("''", "overall_"))
    ]
