"""Adds a match to the history and the totals, once. It runs inside the transaction that saves every room."""

from collections.abc import Collection
from typing import Any, NamedTuple

from django.db.models import Q

from leaderboard import ratings, search, storage, totals
from leaderboard.models import GAINS, OVERALL, Match, Player, Result
from leaderboard.pacing import giving_way
from leaderboard.ratings import Evidence
from leaderboard.totals import Totals
from rooms.identity import names
from rooms.moderation import name_filter
from rooms.results import MatchResult, Placing

RESULT_COLUMNS = ["match_id", "player_id", "place", "rank", "score", "won", "rated", *GAINS]

# A device and a name's key.
Identity = tuple[str, str]


class Known(NamedTuple):
    pk: int
    name: str
    public: bool


def record(result: MatchResult, **_: Any) -> None:
    if not result.ranked:
        return
    people: dict[Identity, Placing] = {}
    for placing in giving_way(result.placings if result.outcome == "FINISHED" else []):
        if placing.device:
            people.setdefault((placing.device, names.key(placing.name)), placing)
    with storage.exclusive():
        if Match.objects.filter(key=result.id).exists():
            return
        match = Match.objects.create(
            key=result.id,
            game=result.game,
            outcome=result.outcome,
            ended_at=result.ended_at,
            duration_ms=result.duration_ms,
            people=len(people),
            bots=sum(placing.bot for placing in result.placings),
        )
        if people:
            # Beating only bots, or drawing at nothing with everybody, is no win.
            contested = len(people) > 1 and any(one.rank > 1 or one.score for one in result.placings)
            _add(match, list(people.values()), _players(people), contested=contested)


def _players(people: dict[Identity, Placing]) -> list[Known]:
    """A name keeps the spelling that it last played under."""
    known = _known(people)
    spelt_anew = {
        identity: (placing.name, name_filter.is_offensive(placing.name))
        for identity, placing in giving_way(people.items())
        if identity not in known or known[identity].name != placing.name
    }
    storage.insert(
        Player,
        ["device", "name_key", "name", "filtered"],
        [(*identity, *spelling) for identity, spelling in spelt_anew.items()],
        "(device, name_key) DO UPDATE SET name = excluded.name, filtered = excluded.filtered",
    )
    now = known | _known(spelt_anew)
    if turned := [was.pk for identity, was in known.items() if was.public != now[identity].public]:
        totals.recount(turned)
    return [now[identity] for identity in people]


def _known(identities: Collection[Identity]) -> dict[Identity, Known]:
    rows = Player.objects.filter(device__in={device for device, _ in identities}).values_list(
        "device", "name_key", "pk", "name", "hidden", "banned", "filtered"
    )
    return {(device, key): Known(pk, name, not any(reasons)) for device, key, pk, name, *reasons in rows}


def _add(match: Match, people: list[Placing], players: list[Known], *, contested: bool) -> None:
    ids, games, nothing = [player.pk for player in players], (match.game, OVERALL), Totals()
    before = totals.load(Q(player__in=ids, game__in=games))
    ranks, devices = [one.rank for one in people], [one.device or "" for one in people]
    in_game, overall = (
        ratings.gains([before.get((pk, game), nothing).evidence for pk in ids], ranks, devices)
        for game in games
    )
    results, after, newcomers = [], {}, {}
    for place, (placing, (pk, _, public)) in enumerate(giving_way(zip(people, players, strict=True))):
        won, gains = contested and placing.rank == 1, (in_game[place], overall[place])
        moved = [number for gain in gains for number in gain or Evidence()]
        results.append((match.pk, pk, place, placing.rank, placing.credit, won, any(gains), *moved))
        if not (words := before.get((pk, OVERALL), nothing).words):
            words = newcomers[pk] = search.words(placing.name)
        for game, gain in zip(games, gains, strict=True):
            so_far = before.get((pk, game), nothing)
            after[pk, game] = so_far.after(game if public else None, words, placing.credit, won, gain)
    storage.insert(Result, RESULT_COLUMNS, results)
    totals.save(before, after)
    search.index(newcomers)
