"""Results as a room would announce them."""

from django.test import Client
from django.utils import timezone

from leaderboard.models import NameStart, Player, Stat, Tally
from rooms.contract import shared_ranks
from rooms.identity import tokens
from rooms.identity.devices import COOKIE
from rooms.results import MatchResult, Placing, match_ended


def result_of(scores, game="collector", *, credits=None, **details):  # noqa: A002
    """ "Ada" plays on a device called Ada, "Ada@den" on one called den, and "Rex@bot" is a bot."""
    placings = []
    for seat, (who, rank) in enumerate(shared_ranks(scores).items()):
        name, _, device = who.partition("@")
        stored = None if device in ("bot", "kicked") else tokens.digest(device or name)
        credit = (credits or scores)[who]
        placings.append(Placing(seat, name, device == "bot", stored, rank, scores[who], credit))
    fields = {
        "id": tokens.issue(),
        "game": game,
        "code": "KXRT",
        "outcome": "FINISHED",
        "ranked": True,
        "ended_at": timezone.now(),
        "duration_ms": 60_000,
        "placings": placings,
        "host_tokens": [tokens.digest("host")],
        "host_devices": [tokens.digest("tv")],
        "state": None,
    }
    return MatchResult(**fields | details)


def play(scores, game="collector", **details):
    result = result_of(scores, game, **details)
    match_ended.send(game, result=result)
    return result


def browser(device):
    client = Client()
    client.cookies[COOKIE] = device
    return client


def board(**query):
    response = Client().get("/api/leaderboard", query)
    assert response.status_code == 200, response.content
    return response.json()["results"]


def column(field, **query):
    return {row["name"]: row[field] for row in board(**query)}


def player(name):
    return Player.objects.get(name=name)


def aggregates():
    """Everything that follows from the history."""
    return (
        {(row["player_id"], row["game"]): row | {"id": 0} for row in Stat.objects.values()},
        set(Tally.objects.exclude(players=0).values_list("board", "measure", "shift", "bucket", "players")),
        {(pk, bytes(text)) for pk, text in NameStart.objects.values_list("player", "text")},
    )
