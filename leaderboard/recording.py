"""Adds a match to the history and the totals, once. It runs inside the transaction that saves every room."""

from collections.abc import Collection
from typing import Any, NamedTuple

from django.db import connection

from leaderboard import ratings, search, storage, totals
from leaderboard.models import GAINS, OVERALL, Player, Result
from leaderboard.ratings import Evidence
from leaderboard.totals import Totals
from rooms.identity import names
from rooms.moderation import name_filter
from rooms.results import MatchResult, Placing
from rooms.saving import sql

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
    for placing in result.placings if result.outcome == "FINISHED" else []:
        if placing.device:
            people.setdefault((placing.device, names.key(placing.name)), placing)
    with storage.exclusive():
        match_id = _new_match(result, len(people))
        if match_id and people:
            # Beating only bots, or drawing at nothing with everybody, is no win.
            contested = len(people) > 1 and any(one.rank > 1 or one.score for one in result.placings)
            _add(match_id, result.game, list(people.values()), _players(people), contested=contested)


def _new_match(result: MatchResult, people: int) -> int | None:
    """Its id, unless it is there already."""
    ended_at = connection.ops.adapt_datetimefield_value(result.ended_at)
    bots = sum(placing.bot for placing in result.placings)
    added = sql.fetch(
        "INSERT INTO leaderboard_match (key, game, outcome, ended_at, duration_ms, people, bots, void) "
        "VALUES (%s, %s, %s, %s, %s, %s, %s, false) ON CONFLICT (key) DO NOTHING RETURNING id",
        [result.id, result.game, result.outcome, ended_at, result.duration_ms, people, bots],
    )
    return added[0][0] if added else None


def _players(people: dict[Identity, Placing]) -> list[Known]:
    """A name keeps the spelling that it last played under."""
    known = _known(people)
    spelt_anew = {
        identity: (placing.name, name_filter.is_offensive(placing.name))
        for identity, placing in people.items()
        if identity not in known or known[identity].name != placing.name
    }
    sql.insert(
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
    columns = ["device", "name_key", "id", "name", "hidden", "banned", "filtered"]
    rows = sql.select(Player, columns, "device", {device for device, _ in identities})
    return {(device, key): Known(pk, name, not any(reasons)) for device, key, pk, name, *reasons in rows}


def _add(match_id: int, label: str, people: list[Placing], players: list[Known], *, contested: bool) -> None:
    ids, games, nothing = [player.pk for player in players], (label, OVERALL), Totals()
    before = {(pk, game): so_far for (pk, game), so_far in totals.load(ids).items() if game in games}
    ranks, devices = [one.rank for one in people], [one.device or "" for one in people]
    fields = [tuple(before.get((pk, game), nothing).evidence for pk in ids) for game in games]
    # The two are the same among people who have played only this game.
    gained = {field: ratings.gains(field, ranks, devices) for field in set(fields)}
    in_game, overall = (gained[field] for field in fields)
    results, after, newcomers = [], {}, {}
    for place, (placing, (pk, _, public)) in enumerate(zip(people, players, strict=True)):
        won, gains = contested and placing.rank == 1, (in_game[place], overall[place])
        moved = [number for gain in gains for number in gain or Evidence()]
        results.append((match_id, pk, place, placing.rank, placing.credit, won, any(gains), *moved))
        if not (words := before.get((pk, OVERALL), nothing).words):
            words = newcomers[pk] = search.words(placing.name)
        for game, gain in zip(games, gains, strict=True):
            so_far = before.get((pk, game), nothing)
            after[pk, game] = so_far.after(game if public else None, words, placing.credit, won, gain)
    sql.insert(Result, RESULT_COLUMNS, results)
    totals.save(before, after)
    search.index(newcomers)
