"""What phones and the screen may see. docs/protocol-buzzr.md describes the fields.

The players' view is the same for 500 phones, so nothing in it changes when somebody joins or answers.
"""

from collections import Counter
from itertools import islice
from typing import Any

from msgspec import Struct

from buzzr.rules import answers, flow, question, race, roster, scoring
from buzzr.rules.state import Card, Given, Play, Player, Show, Verdict

View = dict[str, Any]

# As many as can be read from across a room.
LEADERS = 30
FACES = 60
SHOWN_ANSWERS = 8


class Own(Struct, omit_defaults=True):
    """What one seat may see."""

    name: str
    score: int
    rank: int
    team: str = ""
    tries: int = 0
    # Joined too late for this opening, or not in the tiebreak.
    waiting: bool = False
    can_buzz: bool = False
    locked_until_ms: int = 0
    buzzed: bool = False
    has_floor: bool = False
    behind_ms: int | None = None
    can_answer: bool = False
    given: str | None = None
    given_by: str = ""
    wager: int | None = None
    wager_limit: int | None = None
    verdict: Verdict | None = None
    points: int = 0


def private_view(show: Show, seat: int) -> Own | None:
    player = show.players.get(seat)
    if player is None:
        return None
    side = show.sides[player.side]
    own = Own(player.name, side.score, show.ranks[player.side], side.name if roster.in_teams(show) else "")
    if not show.asking:
        own.tries = player.tries if show.phase == "warmup" else 0
        return own
    play = show.play
    own.waiting = not _takes_part(show, player)
    own.verdict, own.points = play.verdicts.get(player.side), play.points.get(player.side, 0)
    given = play.given.get(player.side)
    if given:
        own.given = answer_text(show.card, given)
        own.given_by = name_of(show, given.seat) if given.seat != seat else ""
    if show.card.buzzed:
        own.can_buzz, own.locked_until_ms = race.can_buzz(show, seat), player.locked_until_ms
        own.buzzed = seat in show.presses
        if show.floor:
            own.has_floor = show.floor.side == player.side
            if own.buzzed and not own.has_floor:
                own.behind_ms = round(show.presses[seat].adjusted_ms - show.floor.adjusted_ms)
    else:
        own.can_answer, own.wager = answers.can_answer(show, seat), play.wagers.get(player.side)
        own.wager_limit = answers.wager_limit(show, player.side) if show.phase == "wager" else None
    return own


def _takes_part(show: Show, player: Player) -> bool:
    if show.phase in ("reading", "wager"):
        return question.contends(show, player)
    return question.in_play(show, player)


def answer_text(card: Card, given: Given) -> str:
    return given.text or ", ".join(card.options[pick] for pick in given.picks)


def name_of(show: Show, seat: int) -> str:
    return show.players[seat].name if seat in show.players else ""


def player_view(show: Show) -> View:
    return screen_view(show) if show.settings.rehearsal else _common(show, show.settings.question_on_phones)


def _common(show: Show, with_prompt: bool) -> View:
    view: View = {
        "phase": show.phase,
        "step": show.step,
        "paused": show.paused,
        "title": show.title,
        "opening": show.opening,
        "early_lockout": show.settings.early_lockout,
        "round": {
            "name": show.round.name,
            "mode": show.round.mode,
            "number": show.stop.round + 1,
            "questions": show.round.count,
            "tiebreak": bool(show.round.contenders),
        },
    }
    if show.asking:
        view["question"] = _question(show, with_prompt)
    if show.phase == "over":
        view["leaders"] = _leaders(show)
    if show.floor:
        view["floor"] = {"name": show.sides[show.floor.side].name, "player": name_of(show, show.floor.seat)}
    return view


def _question(show: Show, with_prompt: bool) -> View:
    card, play = show.card, show.play
    view: View = {
        "play": show.play_number,
        "number": show.play_number + 1 if show.endless else show.stop.card - show.round.first + 1,
        "points": card.points,
        "category": card.category if card.mode in ("board", "wager") else "",
        "void": play.void,
        "limit_ms": play.limit_ms,
        "left_ms": max(0, play.limit_ms - play.used_ms),
        "opens_at_ms": show.opens_at_ms,
        "ends_at_ms": question.ends_at_ms(show),
    }
    if with_prompt and play.asked:
        view |= {"prompt": card.prompt, "image": card.image}
    if card.options and show.phase != "reading":
        view |= {"options": card.options, "several": card.several}
    if show.floor and not play.key:
        # A question from paper has no answer to keep back.
        view["answers"] = []
    if play.revealed:
        view |= {
            "answers": play.key if card.mode == "choice" else play.key[:1],
            "explanation": card.explanation,
        }
    return view


def screen_view(show: Show) -> View:
    view = _common(show, with_prompt=True)
    view |= {
        "sides": len(show.ranks),
        "leaders": _leaders(show),
        "controls": {
            "next": flow.next_label(show),
            "back": bool(show.trail),
            "skip": flow.can_skip(show),
            "add_time": question.can_add_time(show),
            "rulings": len(show.log),
            "unruled": sum(play.close_calls for play in show.plays),
            "tied": len(scoring.best_tie(show)) if show.phase == "final" else 0,
            "deal": show.phase == "warmup" and roster.in_teams(show),
        },
    }
    if show.phase == "warmup":
        view["warmup"] = _warmup(show)
    elif show.phase == "board":
        view["board"] = _board(show)
    elif show.asking:
        view["question"] |= _on_stage(show)
    return view


def _leaders(show: Show) -> list[View]:
    gained = show.play.points if show.asking else {}
    return [
        {"side": side, "name": show.sides[side].name, "score": show.sides[side].score, "rank": rank}
        | {"gained": gained.get(side, 0)}
        for side, rank in islice(show.ranks.items(), LEADERS)
    ]


def _warmup(show: Show) -> View:
    newest = list(show.players.items())[-FACES:]
    return {
        "players": len(show.players),
        "tried": sum(player.tries > 0 for player in show.players.values()),
        "faces": [
            {"seat": seat, "name": player.name, "tries": player.tries}
            | {"team": show.sides[player.side].name if roster.in_teams(show) else ""}
            for seat, player in newest
        ],
    }


def _board(show: Show) -> View:
    columns: dict[str, list[View]] = {}
    for number in show.round.cards:
        card = show.cards[number]
        cell = {"card": number, "points": card.points, "taken": flow.is_taken(show, number)}
        columns.setdefault(card.category, []).append(cell)
    return {
        "columns": [{"category": category, "cells": cells} for category, cells in columns.items()],
        "picker": _picker(show),
    }


def _picker(show: Show) -> str:
    """Whoever last got a buzzer question right."""
    for stop in reversed(show.trail):
        if stop.kind == "question" and show.cards[stop.card].buzzed:
            play = show.plays[show.play_of_card[stop.card]]
            if scoring.counts(play) and (names := _names(show, play, "correct")):
                return names[0]
    return ""


def _on_stage(show: Show) -> View:
    card, play = show.card, show.play
    answered = show.ranks.keys() & (play.wagers if show.phase == "wager" else play.given)
    expected = answered | {player.side for player in show.players.values() if _takes_part(show, player)}
    view: View = {
        "audio": card.audio if play.asked else "",
        "answered": len(answered),
        "expected": len(expected),
    }
    if card.buzzed:
        view["wrong"] = _names(show, play, "wrong")
    if show.floor:
        view["runners_up"] = [
            {"name": show.sides[press.side].name, "gap_ms": round(press.adjusted_ms - show.floor.adjusted_ms)}
            for press in race.placings(show)[1:4]
        ]
    if play.revealed:
        view |= _outcome(show, card, play)
    return view


def _names(show: Show, play: Play, verdict: Verdict) -> list[str]:
    sides = (side for side, found in play.verdicts.items() if found == verdict and side in show.ranks)
    return [show.sides[side].name for side in islice(sides, 5)]


def _outcome(show: Show, card: Card, play: Play) -> View:
    right = [side for side, verdict in play.verdicts.items() if verdict == "correct" and side in show.ranks]
    view: View = {"right": len(right), "winners": _names(show, play, "correct")}
    if card.mode == "choice":
        picked = Counter(pick for given in play.given.values() for pick in given.picks)
        view["tally"] = [picked[place] for place in range(len(card.options))]
    elif card.mode == "number":
        misses = scoring.distances(play, play.key)
        view["nearest"] = [
            {"name": show.sides[side].name, "text": play.given[side].text, "verdict": play.verdicts[side]}
            for side in sorted(misses, key=misses.__getitem__)[:5]
            if side in show.ranks
        ]
    elif card.typed:
        shown = [group for group in spellings(play, play.verdicts) if group["shown"]]
        view |= {"close_calls": play.close_calls, "shown": shown[:SHOWN_ANSWERS]}
    return view


def spellings(play: Play, verdicts: dict[int, Verdict]) -> list[View]:
    """Typed answers grouped by spelling: those that wait for a ruling, then the most common."""
    groups: dict[str, View] = {}
    shown = set(play.shown)
    for side, given in play.given.items():
        group = groups.setdefault(
            given.spelling,
            {"spelling": given.spelling, "text": given.text, "count": 0, "verdict": verdicts[side]}
            | {"shown": given.spelling in shown},
        )
        group["count"] += 1
        if verdicts[side] == "close":
            group["verdict"] = "close"
    return sorted(groups.values(), key=lambda group: (group["verdict"] != "close", -group["count"]))
