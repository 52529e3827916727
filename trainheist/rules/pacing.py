"""Runs a table: who is waited for, and for how long. It never changes what given plans lead to.

| phase     | waits for                         | or until           | then                |
|-----------|-----------------------------------|--------------------|---------------------|
| schemin   | a plan from everyone who is in    | the planning timer | the first card step |
| executing | Next from each person here and in | the step timer     | the next step       |

The uncoupling step leads straight to `schemin`, and a step that ends the game to `finished`.
Ready flags are cleared by every step.
"""

from collections.abc import Sequence
from random import Random

from rooms.contract import Acted, Entrant, Event, Refused, Resumed, SeatChanged, Standing, shared_ranks
from trainheist.rules.cards import checked_plan
from trainheist.rules.ghosts import safe_plans
from trainheist.rules.plays import Play
from trainheist.rules.position import BAG_VALUES, CARS, set_up
from trainheist.rules.records import Record
from trainheist.rules.rounds import play_round
from trainheist.rules.state import (
    PLANNING_SECONDS,
    STEP_SECONDS,
    Line,
    Match,
    Next,
    Player,
    Scheme,
    Settings,
)

# The longest round: eight bandits' cards and the uncoupling.
LOG_LINES = 25


def start(settings: Settings, seats: Sequence[Entrant], seed: int) -> Match:
    random = Random(seed)
    count = len(seats)
    players = [Player(entrant, entrant.bot) for entrant in random.sample(seats, count)]
    record = Record(count, random.sample(BAG_VALUES, CARS[count]), settings.horse)
    return Match(settings, seed, players, record, set_up(count))


def apply(match: Match, event: Event[Scheme | Next], now_ms: int) -> Match:
    if isinstance(event, Acted):
        player = _actor(match, event.seat)
        if isinstance(event.action, Scheme):
            _take_plan(match, player, event.action)
        else:
            _take_next(match, player, event.action)
    elif isinstance(event, SeatChanged):
        _change_seat(match, event, now_ms)
    elif isinstance(event, Resumed):
        # People need time to reconnect, so the wait starts again.
        match.since_ms = now_ms
    _play_on(match, now_ms)
    return match


def due_at(match: Match) -> int | None:
    if match.phase == "schemin":
        dues = (_plan_due(match, player) for player in match.players_in() if not player.ready)
        return min((due for due in dues if due is not None), default=None)
    if match.phase == "executing" and (match.settings.step_seconds or not _audience(match)):
        return match.since_ms + 1000 * (match.settings.step_seconds or STEP_SECONDS)
    return None


def result(match: Match) -> list[Standing] | None:
    position = match.position
    if position.ending is None:
        return None
    merits = {
        bandit: (player.out_at or match.steps + 1, position.wealth(bandit))
        for bandit, player in enumerate(match.players)
    }
    # First place is a win, so it stays empty when nobody won.
    best = 2 if position.ending.winner is None else 1
    return [
        Standing(match.players[bandit].entrant.seat, max(rank, best), sum(position.loot[bandit]))
        for bandit, rank in shared_ranks(merits).items()
    ]


def _actor(match: Match, seat: int) -> Player:
    bandit = match.bandit_in(seat)
    if bandit is None or match.players[bandit].out_at is not None:
        raise Refused("NOT_ABOARD", "You are not on the train, so you can only watch.")
    return match.players[bandit]


def _take_plan(match: Match, player: Player, scheme: Scheme) -> None:
    if match.phase != "schemin":
        raise Refused("WRONG_PHASE", "Planning is over for this round.")
    if scheme.round != match.position.round:
        raise Refused(
            "WRONG_ROUND", f"That plan was for another round. This is round {match.position.round}."
        )
    player.plan = checked_plan(scheme.cards, match.settings.horse)
    player.ready, player.fallback = True, False


def _take_next(match: Match, player: Player, request: Next) -> None:
    if match.phase != "executing":
        raise Refused("WRONG_PHASE", "No cards are being played.")
    if request.step != match.steps:
        raise Refused("WRONG_STEP", f"That was for another step. This is step {match.steps}.")
    player.ready = True


def _change_seat(match: Match, event: SeatChanged, now_ms: int) -> None:
    bandit = match.bandit_in(event.entrant.seat)
    if bandit is None:
        return
    player = match.players[bandit]
    player.entrant = event.entrant
    match event.change:
        case "dropped":
            player.presence, player.dropped_ms = "dropped", now_ms
        case "left" | "kicked":
            player.presence = "left"
        case "returned":
            player.presence = "here"


def _play_on(match: Match, now_ms: int) -> None:
    if match.phase == "executing":
        audience, due_ms = _audience(match), due_at(match)
        if (audience and all(player.ready for player in audience)) or _passed(due_ms, now_ms):
            _show_step(match, now_ms)
    if match.phase == "schemin":
        _fill_overdue_plans(match, now_ms)
        if all(player.ready for player in match.players_in()):
            plans = [player.plan for player in match.players]
            match.record.rounds.append([plan or None for plan in plans])
            match.coming = play_round(match.position, plans, match.record.bag(match.position))
            match.phase = "executing"
            _show_step(match, now_ms)


def _audience(match: Match) -> list[Player]:
    """The people whose Next is waited for."""
    return [player for player in match.players_in() if player.presence == "here" and not player.entrant.bot]


def _passed(due_ms: int | None, now_ms: int) -> bool:
    return due_ms is not None and due_ms <= now_ms


def _plan_due(match: Match, player: Player) -> int | None:
    if player.presence == "left":
        return match.since_ms
    if match.settings.planning_seconds:
        return match.since_ms + 1000 * match.settings.planning_seconds
    if player.presence == "dropped":
        return max(match.since_ms, player.dropped_ms) + 1000 * PLANNING_SECONDS
    return None


def _fill_overdue_plans(match: Match, now_ms: int) -> None:
    for bandit, player in enumerate(match.players):
        if player.out_at is None and not player.ready and _passed(_plan_due(match, player), now_ms):
            random = Random(f"{match.seed}/{match.position.round}/{bandit}")
            player.plan = random.choice(safe_plans(match.position, bandit, match.settings.horse))
            player.ready = player.fallback = True


def _show_step(match: Match, now_ms: int) -> None:
    step = match.coming.pop(0)
    match.steps += 1
    match.log = [*match.log[1 - LOG_LINES :], Line(match.steps, match.position.round, step.sentence)]
    match.step, match.position, match.since_ms = step, step.after, now_ms
    if isinstance(step.event, Play):
        match.players[step.event.bandit].played += (step.event.card,)
    still_in = step.after.bandits_in()
    for bandit, player in enumerate(match.players):
        player.ready = False
        if player.out_at is None and bandit not in still_in:
            player.out_at = match.steps
    if step.after.ending:
        match.phase = "finished"
    elif not match.coming:
        match.phase = "schemin"
        for player in match.players:
            player.plan, player.played, player.fallback = (), (), False
