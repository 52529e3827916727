"""Ratings by openskill's Plackett-Luce model, kept as sums so that a match can be taken out again."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from openskill.models import PlackettLuce

MODEL = PlackettLuce(limit_sigma=True)
START = 1000
POINTS_A_UNIT = 20
SKILL_SCALE, CERTAINTY_SCALE = 10**6, 10**9
# The model's cost grows with the square of the field, and what it learns of each player shrinks.
HEAT_SIZE = 16


class Evidence(NamedTuple):
    """How far mu and 1/sigma² have moved from a newcomer's. Integers add up exactly, in any order."""

    skill: int = 0
    certainty: int = 0

    @property
    def mu(self) -> float:
        return MODEL.mu + self.skill / SKILL_SCALE

    @property
    def sigma(self) -> float:
        return 1 / math.sqrt(MODEL.sigma**-2 + self.certainty / CERTAINTY_SCALE)

    @property
    def rating(self) -> int:
        """The skill that the player very likely has at least."""
        return math.floor(START + POINTS_A_UNIT * (self.mu - 3 * self.sigma) + 0.5)


def gains(before: Sequence[Evidence], ranks: Sequence[int], devices: Sequence[str]) -> list[Evidence | None]:
    """What a match shows about each player, given best first. None for one who met no other device."""
    gained: list[Evidence | None] = [None] * len(before)
    heats = math.ceil(len(before) / HEAT_SIZE)
    for first in range(heats):
        # Dealt like cards, so that every heat spans the standings.
        heat = range(first, len(before), heats)
        outcomes: dict[tuple[int, ...], list[Evidence]] = {}
        for player in heat:
            field = tuple(other for other in heat if other == player or devices[other] != devices[player])
            if len(field) > 1:
                if field not in outcomes:
                    outcomes[field] = _rate([before[n] for n in field], [ranks[n] for n in field])
                gained[player] = outcomes[field][field.index(player)]
    return gained


def _rate(field: list[Evidence], ranks: list[int]) -> list[Evidence]:
    teams = [[MODEL.rating(player.mu, player.sigma)] for player in field]
    return [
        Evidence(
            round((after.mu - before.mu) * SKILL_SCALE),
            round((after.sigma**-2 - before.sigma**-2) * CERTAINTY_SCALE),
        )
        for before, (after,) in zip(field, MODEL.rate(teams, ranks=list(map(float, ranks))), strict=True)
    ]
