"""Everyone sees the same arena. Only the seed, which says where orbs will drop, is secret."""

from msgspec import Struct
from msgspec.structs import replace

from collector.rules.arena import (
    BOOSTED_SPEED,
    COUNTDOWN_MS,
    MAGNET_REACH,
    ORB_RADIUS,
    REACH,
    SPEED,
    VALUES,
    Arena,
    Orb,
    Runner,
)
from collector.rules.movement import RUNNER_RADIUS
from collector.rules.play import position
from rooms.contract import Role

# Browsers are told these, so that they draw exactly what the server checks.
MEASURES = {
    "runner_radius": RUNNER_RADIUS,
    "orb_radius": ORB_RADIUS,
    "speed": SPEED,
    "boosted_speed": BOOSTED_SPEED,
    "reach": REACH,
    "magnet_reach": MAGNET_REACH,
    "values": VALUES,
}


class View(Struct):
    width: int
    height: int
    starts_ms: int
    ends_ms: int
    measures: dict[str, object]
    remaining: int
    next_orb: int
    runners: dict[int, Runner]
    orbs: dict[int, Orb]


def view(arena: Arena, role: Role) -> View:
    return View(
        width=arena.width,
        height=arena.height,
        starts_ms=COUNTDOWN_MS,
        ends_ms=arena.ends_ms,
        measures=MEASURES,
        remaining=arena.supply + len(arena.orbs),
        next_orb=arena.next_orb,
        runners={seat: _at_last_tick(arena, runner) for seat, runner in arena.runners.items()},
        orbs=arena.orbs,
    )


def _at_last_tick(arena: Arena, runner: Runner) -> Runner:
    x, y = position(arena, runner, arena.tick_ms)
    return replace(runner, x=round(x), y=round(y), at_ms=max(runner.at_ms, arena.tick_ms))


def private_view(arena: Arena, seat: int) -> None:
    return None
