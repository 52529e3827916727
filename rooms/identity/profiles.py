"""Lets a game show who played without keeping their names, which players may change, hide or delete."""

from typing import Any

from django.dispatch import Signal

from rooms.results import MatchResult

# Sent with `match_id`. Whichever app keeps profiles answers with the names that are public now, by place.
names_wanted = Signal()


def places(result: MatchResult) -> dict[int, int]:
    """By seat, for those whose profile the match goes on. Places count from 0, best first."""
    seats = (placing.seat for placing in result.placings if placing.device and result.ranked)
    return {seat: place for place, seat in enumerate(seats)}


def public_names(match_id: str) -> dict[int, str]:
    answers: list[tuple[Any, Any]] = names_wanted.send(None, match_id=match_id)
    return {place: name for _, names in answers for place, name in names.items()}
