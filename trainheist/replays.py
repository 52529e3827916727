"""Storing a finished match, and naming who was in it. A name that belongs to a profile is never copied."""

import msgspec

from rooms.identity import profiles
from rooms.moderation import name_filter
from rooms.results import MatchResult
from trainheist.models import Replay
from trainheist.rules.state import Match, Player


def store(result: MatchResult, **_: object) -> None:
    match = result.state
    if isinstance(match, Match) and result.outcome == "FINISHED":
        places = profiles.places(result)
        fields = {
            "ended_at": result.ended_at,
            "cast": [places.get(player.entrant.seat, _own_name(player)) for player in match.players],
            "record": msgspec.to_builtins(match.record),
        }
        Replay.objects.get_or_create(match_id=result.id, defaults=fields)


def _own_name(player: Player) -> str | None:
    """Someone who was kicked or stood in for may have a profile, which this match does not lead to."""
    lost_seat = player.presence == "left" or player.entrant.bot != player.began_as_bot
    return None if lost_seat or name_filter.is_offensive(player.entrant.name) else player.entrant.name


def names_in(replay: Replay) -> list[str]:
    public = profiles.public_names(replay.match_id)
    names = (public.get(who) if isinstance(who, int) else who for who in replay.cast)
    return [name or f"Stranger {number}" for number, name in enumerate(names, start=1)]
