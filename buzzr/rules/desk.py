"""What the host sees: the screen's view, and behind it the key, every answer and the log."""

from buzzr.rules import question, roster, scoring
from buzzr.rules.state import Ruling, Show
from buzzr.rules.views import View, answer_text, name_of, screen_view, spellings

LOG_LINES = 8
# While answers pour in, the view goes out several times a second and must stay small.
LIVE_SPELLINGS = 20


def host_view(show: Show) -> View:
    looking_at = show.play_number if show.reviewing is None and show.asking else show.reviewing
    return screen_view(show) | {
        "plays": len(show.plays),
        "unruled_plays": [number for number, play in enumerate(show.plays) if play.close_calls],
        "reviewing": show.reviewing,
        "sheet": None if looking_at is None else _sheet(show, looking_at),
        "presses": _presses(show) if show.floor else [],
        "log": [describe(show, ruling) for ruling in reversed(show.log[-LOG_LINES:])],
        "waiting_for": _waiting_for(show),
        "in_teams": roster.in_teams(show),
        # Rows rather than objects, since there may be 500 of each.
        "players": [(seat, each.name, each.side) for seat, each in show.players.items()],
        "scores": [
            (number, side.name, side.score, show.ranks.get(number))
            for number, side in show.sides.items()
            if side.size or roster.in_teams(show)
        ],
    }


def _sheet(show: Show, number: int) -> View:
    play = show.plays[number]
    card = show.cards[play.card]
    verdicts = play.verdicts if play.revealed else scoring.verdicts(show, play)
    is_filling = show.phase == "open" and number == show.play_number and not card.buzzed
    return {
        "play": number,
        "mode": card.mode,
        "prompt": card.prompt,
        "options": card.options,
        "key": play.key,
        "note": card.note,
        "explanation": card.explanation,
        "void": play.void,
        "revealed": play.revealed,
        "spellings": spellings(play, verdicts)[: LIVE_SPELLINGS if is_filling else None]
        if card.typed
        else [],
        "answers": None
        if is_filling
        else [
            (
                side,
                answer_text(card, play.given[side]) if side in play.given else "",
                verdicts.get(side),
                play.points.get(side, 0),
                play.wagers.get(side),
            )
            for side in {**play.given, **play.wagers, **verdicts}
            if side in show.ranks
        ],
    }


def _presses(show: Show) -> list[tuple[str, int, int]]:
    """Each press's name, gap to the winner and correction."""
    presses = sorted(show.presses.values(), key=lambda press: press.adjusted_ms)
    first_ms = presses[0].adjusted_ms if presses else 0
    return [
        (name_of(show, press.seat), round(press.adjusted_ms - first_ms), round(press.correction_ms))
        for press in presses
    ]


def _waiting_for(show: Show) -> list[int]:
    if show.phase == "wager":
        return [side for side in show.ranks if side not in show.play.wagers]
    if show.phase not in ("open", "closed") or show.card.buzzed:
        return []
    return list({player.side: 0 for player in show.players.values() if question.has_a_go(show, player)})


def describe(show: Show, ruling: Ruling) -> str:
    if ruling.play is None:
        # The isolates keep a right-to-left name from drawing the number in front of itself.
        return f"\u2068{show.sides[ruling.side].name}\u2069: {ruling.points:+} points"
    verdict = "correct" if ruling.yes else "wrong"
    match ruling.kind:
        case "side":
            what = f"{show.sides[ruling.side].name} {verdict}"
        case "spelling":
            what = f"“{ruling.spelling}” {verdict}"
        case "key":
            what = f"answer changed to {' / '.join(ruling.key)}"
        case _:
            what = "voided" if ruling.yes else "counts again"
    return f"Question {ruling.play + 1}: {what}"
