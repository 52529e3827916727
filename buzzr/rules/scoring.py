"""Scores, computed from the answers and the log of rulings. A change rescores one play, never the match."""

from collections.abc import Sequence
from decimal import Decimal

from buzzr.rules.numbers import number_in
from buzzr.rules.spelling import spelling
from buzzr.rules.state import Card, Given, Play, Ruling, Show, Verdict
from buzzr.rules.typed import judge_spelling
from rooms.contract import shared_ranks

# What speed is measured against when a question has no timer.
UNTIMED_SPEED_SECONDS = 30
_NO_GUESS = Decimal("Infinity")


def record(show: Show, ruling: Ruling) -> None:
    show.log.append(ruling)
    if ruling.play is not None:
        show.plays[ruling.play].rulings.append(len(show.log) - 1)
    _account(show, ruling, ruling.points)


def strike_last(show: Show) -> Ruling:
    ruling = show.log.pop()
    if ruling.play is not None:
        show.plays[ruling.play].rulings.pop()
    _account(show, ruling, -ruling.points)
    return ruling


def _account(show: Show, ruling: Ruling, points: int) -> None:
    if ruling.play is None:
        show.sides[ruling.side].score += points
        rerank(show)
    else:
        rescore(show, show.plays[ruling.play])


def rescore(show: Show, play: Play) -> None:
    card = show.cards[play.card]
    play.key, play.void = list(card.answers), False
    for ruling in (show.log[line] for line in play.rulings):
        if ruling.kind == "key":
            play.key = list(ruling.key)
        elif ruling.kind == "void":
            play.void = ruling.yes
    for side, points in play.points.items():
        show.sides[side].score -= points
    play.verdicts = verdicts(show, play) if play.revealed or card.buzzed else {}
    play.points = {
        side: points
        for side, verdict in play.verdicts.items()
        if counts(play) and (points := _worth(show, play, side, verdict))
    }
    for side, points in play.points.items():
        show.sides[side].score += points
    play.close_calls = len(close_spellings(play)) if counts(play) else 0
    rerank(show)


def close_spellings(play: Play) -> list[str]:
    close = (play.given[side].spelling for side, verdict in play.verdicts.items() if verdict == "close")
    return list(dict.fromkeys(close))


def counts(play: Play) -> bool:
    return not (play.void or play.skipped)


def verdicts(show: Show, play: Play) -> dict[int, Verdict]:
    """By side. Before the reveal these are for the host's eyes only."""
    card = show.cards[play.card]
    by_key = _by_key(card, play, card.answers)
    ruled: dict[int, Verdict] = {}
    sides_by_spelling: dict[str, list[int]] = {}
    for side, given in play.given.items():
        sides_by_spelling.setdefault(given.spelling, []).append(side)
    for ruling in (show.log[line] for line in play.rulings):
        verdict: Verdict = "correct" if ruling.yes else "wrong"
        if ruling.kind == "side":
            ruled[ruling.side] = verdict
        elif ruling.kind == "spelling":
            ruled |= dict.fromkeys(sides_by_spelling.get(ruling.spelling, ()), verdict)
        elif ruling.kind == "key":
            before, by_key = by_key, _by_key(card, play, ruling.key)
            # An answer that the new key settles differently was ruled on against the wrong one.
            for side, found in by_key.items():
                if found not in (before[side], "close"):
                    ruled.pop(side, None)
    return by_key | ruled


def _by_key(card: Card, play: Play, key: Sequence[str]) -> dict[int, Verdict]:
    if card.buzzed:
        return {}
    if card.typed:
        key = tuple(key)
        silent: dict[int, Verdict] = dict.fromkeys(play.wagers, "wrong")
        return silent | {side: judge_spelling(given.spelling, key) for side, given in play.given.items()}
    if card.mode == "number":
        misses = distances(play, key)
        nearest = min(misses.values(), default=None)
        right = {side for side, miss in misses.items() if miss == nearest}
    else:
        keyed = {place for place, option in enumerate(card.options) if option in key}
        right = {side for side, given in play.given.items() if _picked_right(card, given, keyed)}
    return {side: "correct" if side in right else "wrong" for side in play.given}


def _picked_right(card: Card, given: Given, keyed: set[int]) -> bool:
    return set(given.picks) == keyed if card.several else given.picks[0] in keyed


def distances(play: Play, key: Sequence[str]) -> dict[int, Decimal]:
    target = number_in(spelling(key[0])) if key else None
    if target is None:
        return {}
    return {side: abs(Decimal(given.text) - target) for side, given in play.given.items()}


def _worth(show: Show, play: Play, side: int, verdict: Verdict) -> int:
    card = show.cards[play.card]
    if verdict == "close":
        return 0
    if card.mode == "wager":
        return play.wagers.get(side, 0) * (1 if verdict == "correct" else -1)
    if verdict == "wrong":
        # All but the nearest guess are wrong, so a guess costs nothing.
        return -card.points if show.settings.minus_points and card.mode != "number" else 0
    if show.settings.speed_points and card.mode != "board" and side in play.given:
        spent = play.given[side].elapsed_ms / (1000 * (card.seconds or UNTIMED_SPEED_SECONDS))
        return round(card.points * (1 - min(spent, 1) / 2))
    return card.points


def rerank(show: Show) -> None:
    merits: dict[int, tuple[int | Decimal, ...]] = {
        number: (side.score,) for number, side in show.sides.items() if side.size
    }
    for tiebreak in show.rounds:
        if not tiebreak.contenders:
            continue
        play = show.plays[show.play_of_card[tiebreak.first]]
        if not (play.revealed and counts(play)):
            continue
        # A later correction can bring a side level that never had the chance to guess.
        contenders = merits.keys() & tiebreak.contenders
        uncontested = {merit for side, merit in merits.items() if side not in contenders}
        misses = distances(play, play.key)
        nearest = min(misses.values(), default=None)
        for side in contenders:
            if merits[side] not in uncontested:
                won, miss = play.verdicts.get(side) == "correct", misses.get(side, _NO_GUESS)
                # A nearest guess that the host has ruled out is as good as none.
                merits[side] += (won, 0 if won else -_NO_GUESS if miss == nearest else -miss)
    show.ranks = shared_ranks(merits)


def best_tie(show: Show) -> list[int]:
    """The sides that share the highest shared place on the podium."""
    for rank in (1, 2, 3):
        tied = [side for side, place in show.ranks.items() if place == rank]
        if len(tied) > 1:
            return tied
    return []
