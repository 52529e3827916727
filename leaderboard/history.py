"""Reading one player's record, and matches."""

from datetime import datetime
from typing import Any

from django.db.models import BigIntegerField, Q, QuerySet
from django.db.models.expressions import RawSQL

from leaderboard import tallies
from leaderboard.models import MEASURES, OVERALL, Match, Player, Result, Stat
from leaderboard.ratings import Evidence
from rooms import games

CHART_MATCHES = 100
PUBLIC = Q(player__hidden=False, player__banned=False, player__filtered=False)


def matches() -> QuerySet[Match]:
    """Those that count, newest first."""
    return Match.objects.filter(void=False, people__gt=0).order_by("-pk")


def public_results() -> QuerySet[Result]:
    return Result.objects.filter(PUBLIC).select_related("player").order_by("match", "place")


def results_of(player: Player) -> QuerySet[Result]:
    return player.results.filter(match__void=False).select_related("match").order_by("-match_id")


def stats_of(player: Player) -> list[Stat]:
    """Overall first. Each has `ranks`, by what the board is ordered by, for the boards it is on."""
    ranks = {
        f"rank_by_{by}": RawSQL(tallies.rank(measure), [], BigIntegerField())
        for by, measure in MEASURES.items()
    }
    stats: list[Any] = list(player.stats.annotate(**ranks).order_by("game"))
    for stat in stats:
        stat.ranks = {
            by: None if None in (stat.board, getattr(stat, measure)) else getattr(stat, f"rank_by_{by}")
            for by, measure in MEASURES.items()
        }
    return stats


def ratings_of(stat: Stat) -> list[tuple[datetime, int]]:
    """The rating after each of the latest rated matches, oldest first."""
    results = results_of(stat.player).filter(rated=True)
    if stat.game == OVERALL:
        gains = results.values_list("match__ended_at", "overall_skill", "overall_certainty")
    else:
        gains = results.filter(match__game=stat.game).values_list("match__ended_at", "skill", "certainty")
    known, points = Evidence(stat.skill, stat.certainty), []
    for ended_at, skill, certainty in gains[:CHART_MATCHES]:
        points.append((ended_at, known.rating))
        known = Evidence(known.skill - skill, known.certainty - certainty)
    return points[::-1]


def replay_of(match: Match) -> str | None:
    replay_url = getattr(games.installed().get(match.game), "replay_url", None)
    return replay_url(match.key) if replay_url else None


def public_names(match_id: str, **_: object) -> dict[int, str]:
    return dict(public_results().filter(match__key=match_id).values_list("place", "player__name"))
