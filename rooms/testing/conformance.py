"""Random matches that hold a game to its contract."""

from collections.abc import Callable
from random import Random
from typing import Any

import msgspec

from rooms.contract import (
    Acted,
    Change,
    Entrant,
    Event,
    Policy,
    Refused,
    Resumed,
    Role,
    Rules,
    SeatChanged,
)
from rooms.testing.table import Table, entrants

ROLES: tuple[Role, ...] = ("player", "screen", "host")


def check_rules[S](
    rules: Rules[S],
    setup: object,
    *,
    players: int,
    policy: Policy,
    propose: Callable[[S, Random], Acted[Any]],
    disguise: Callable[[S, Role, int | None, Random], None],
    seed: int,
    steps: int = 300,
) -> Table[S]:
    """Play a random match, with people coming and going, and hold it to `rooms.contract`'s invariants.

    `propose(state, random)` offers the next action; some should be illegal.
    `disguise(state, role, seat, random)` changes in place everything that this reader may not know.
    Returns the table, so that the caller can check how far the match got.
    """
    random = Random(seed)
    seats = entrants(players)
    table = Table(rules, setup, seats, seed)
    presence: dict[Entrant, Change] = dict.fromkeys(seats, "joined")
    for _ in range(steps):
        table.wait(random.choice((0, 0, 1, 40, 150, 1000, 4000)))
        if table.over:
            break
        if random.random() < 0.1:
            for event in _comings_and_goings(presence, policy, random):
                if not table.over:
                    table.send(event)
        else:
            _try(table, propose(table.state, random))
        _check_secrets(table, random.choice(list(presence)).seat, disguise, random)
    _check_replay(table, rules.start(setup, seats, seed), checkpoints=False)
    _check_replay(table, rules.start(setup, seats, seed), checkpoints=True)
    return table


def _comings_and_goings(presence: dict[Entrant, Change], policy: Policy, random: Random) -> list[Event[Any]]:
    here = [entrant for entrant, change in presence.items() if change in ("joined", "returned")]
    if random.random() < 0.1:
        presence.update(dict.fromkeys(here, "dropped"))
        return [*(SeatChanged(entrant, "dropped") for entrant in here), Resumed()]
    changes: list[SeatChanged] = [SeatChanged(entrant, "dropped") for entrant in here]
    for entrant, last in presence.items():
        if last == "dropped" or (last == "left" and policy.keeps_seats):
            changes += [SeatChanged(entrant, "returned")] * 6
        if last not in ("left", "kicked") and random.random() < 0.2:
            changes.append(SeatChanged(entrant, random.choice(("left", "kicked"))))
    if policy.late_join and len(presence) < policy.seats:
        changes.append(SeatChanged(entrants(len(presence) + 1)[-1], "joined"))
    if not changes:
        return []
    event = random.choice(changes)
    presence[event.entrant] = event.change
    return [event]


def _try[S](table: Table[S], acted: Acted[Any]) -> None:
    table.wait(0)
    before = msgspec.json.encode(table.state)
    try:
        table.send(acted)
    except Refused as refusal:
        assert msgspec.json.encode(table.state) == before, f"{refusal.reason} changed the state"


def _restored[S](rules: Rules[S], state: S) -> S:
    return msgspec.json.decode(msgspec.json.encode(state), type=rules.state)


def _seen[S](rules: Rules[S], state: S, role: Role, seat: int | None) -> bytes:
    private = None if seat is None else rules.private_view(state, seat)
    return msgspec.json.encode([rules.view(state, role), private]) + (
        rules.frame(state) if rules.frame else b""
    )


def _check_secrets[S](
    table: Table[S], seat: int, disguise: Callable[[S, Role, int | None, Random], None], random: Random
) -> None:
    for role in ROLES:
        reader = seat if role == "player" else None
        twin = _restored(table.rules, table.state)
        seen = _seen(table.rules, table.state, role, reader)
        assert _seen(table.rules, twin, role, reader) == seen, f"a checkpoint changed the {role} view"
        disguise(twin, role, reader, random)
        assert _seen(table.rules, twin, role, reader) == seen, f"a secret shows in the {role} view"


def _check_replay[S](table: Table[S], state: S, *, checkpoints: bool) -> None:
    rules = table.rules
    events: Any = Event
    journal = msgspec.json.decode(
        msgspec.json.encode(table.log), type=list[tuple[int, events[rules.actions]]]
    )
    for now_ms, event in journal:
        state = rules.apply(_restored(rules, state) if checkpoints else state, event, now_ms)
    fault = "a checkpoint changed the match" if checkpoints else "the seed did not replay identically"
    assert msgspec.json.encode(state) == msgspec.json.encode(table.state), fault
