"""Everything about a heist that is public: where the figures are, who has what, and how it ended.

A *bandit* is a place in the shuffled turn order, counted from zero. It is not a room's seat.

- Car 0 is the locomotive, and numbers rise towards the rear.
- `Position.figures` runs from the front of the train to the rear, so the figures of any one lane (one level
  of one car) appear in it in that lane's order.
- A bandit is *in* while they have a figure or are overboard, and *out* for good otherwise.
"""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

Facing = Literal["front", "rear"]
Level = Literal["inside", "roof"]
Reason = Literal["last_aboard", "richest", "wipeout_richest", "wipeout_nobody"]

BAG_VALUES = (300, 310, 320, 330, 340, 350)
# Cars behind the locomotive, by number of bandits.
CARS = {2: 3, 3: 4, 4: 5, 5: 5, 6: 5, 7: 6, 8: 6}
LONGEST_SINGLE_FILE = 4


class Figure(Struct, frozen=True):
    bandit: int
    car: int
    level: Level
    facing: Facing
    down: bool = False


class Ending(Struct, frozen=True):
    winner: int | None
    reason: Reason


class Position(Struct):
    figures: list[Figure]
    last_car: int
    # Each bandit's bag values, in the order taken.
    loot: list[tuple[int, ...]]
    # Bandits who fell with the Horse as their next card.
    overboard: tuple[int, ...] = ()
    round: int = 1
    leader: int = 0
    ending: Ending | None = None

    def copy(self) -> Position:
        return replace(self, figures=self.figures[:], loot=self.loot[:])

    def index_of(self, bandit: int) -> int | None:
        for index, figure in enumerate(self.figures):
            if figure.bandit == bandit:
                return index
        return None

    def figure_of(self, bandit: int) -> Figure:
        return next(figure for figure in self.figures if figure.bandit == bandit)

    def bandits_in(self) -> list[int]:
        return [*(figure.bandit for figure in self.figures), *self.overboard]

    def turn_order(self) -> list[int]:
        """Every bandit, in or out, from the leader on."""
        return [*range(self.leader, len(self.loot)), *range(self.leader)]

    def wealth(self, bandit: int) -> tuple[int, int]:
        """Sorts the richest last: by total, then by best bag."""
        bags = self.loot[bandit]
        return sum(bags), max(bags, default=0)


def set_up(bandits: int) -> Position:
    figures = [_starting_figure(bandit, bandits) for bandit in reversed(range(bandits))]
    return Position(figures, last_car=CARS[bandits], loot=[()] * bandits)


def _starting_figure(bandit: int, bandits: int) -> Figure:
    facing: Facing = "front" if 2 * bandit < bandits else "rear"
    if bandits <= LONGEST_SINGLE_FILE:
        return Figure(bandit, bandits - bandit, "inside", facing)
    # A longer single file would make some places many times as likely to win as others.
    return Figure(bandit, (bandits + 1) // 2 - bandit // 2, "roof" if bandit % 2 else "inside", facing)
