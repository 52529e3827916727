"""Putting things right. Each correction is one more line in the log, and undo takes the last line away."""

from buzzr.rules import question, race, scoring
from buzzr.rules.actions import Adjust, Correction, Display, FixKey, Mark, MarkSpelling, Void
from buzzr.rules.numbers import number_in, plain
from buzzr.rules.spelling import spelling
from buzzr.rules.state import Card, Play, Ruling, Show
from rooms.contract import Refused


def play_numbered(show: Show, number: int) -> Play:
    if number >= len(show.plays):
        raise Refused("NO_SUCH_QUESTION", "That question has not been asked.")
    return show.plays[number]


def _check_side(show: Show, side: int) -> None:
    if side not in show.ranks:
        raise Refused("NO_SUCH_SIDE", "They are not in the game.")


def _check_spelling(play: Play, spelt: str) -> None:
    if not spelt or all(given.spelling != spelt for given in play.given.values()):
        raise Refused("NO_SUCH_ANSWER", "Nobody gave that answer.")


def correct(show: Show, action: Correction) -> None:
    play = play_numbered(show, action.play)
    match action:
        case Mark():
            _check_side(show, action.side)
            ruling = Ruling("side", action.play, action.side, yes=action.correct)
        case MarkSpelling():
            _check_spelling(play, action.spelling)
            ruling = Ruling("spelling", action.play, spelling=action.spelling, yes=action.correct)
        case FixKey():
            ruling = Ruling("key", action.play, key=_key(show.cards[play.card], action.answers))
        case Void():
            ruling = Ruling("void", action.play, yes=action.void)
    # The same ruling twice running is a double tap, and one undo should take it back.
    if show.log[-1:] != [ruling]:
        scoring.record(show, ruling)


def _key(card: Card, answers: tuple[str, ...]) -> tuple[str, ...]:
    if card.mode == "choice":
        if not answers or not set(answers) <= set(card.options):
            raise Refused("BAD_KEY", "Tick at least one of the options.")
        return answers
    key = tuple(answer.strip() for answer in answers if spelling(answer))
    if not key:
        raise Refused("BAD_KEY", "Give at least one answer.")
    if card.mode != "number":
        return key
    number = number_in(spelling(key[0]))
    if number is None or len(key) > 1:
        raise Refused("BAD_KEY", "The answer must be one number.")
    return (plain(number),)


def adjust(show: Show, action: Adjust) -> None:
    _check_side(show, action.side)
    scoring.record(show, Ruling("points", side=action.side, points=action.points))


def undo(show: Show, seen: int, now_ms: int) -> None:
    if not show.log:
        raise Refused("NOTHING_TO_UNDO", "There is no ruling to undo.")
    if seen != len(show.log):
        raise Refused("STALE", "The rulings have changed. Look again.")
    ruling = scoring.strike_last(show)
    if ruling.live and show.asking and ruling.play == show.play_number:
        question.stand_down(show, now_ms)
        show.presses = {}
        if not race.give_floor_back(show, ruling.side, now_ms):
            race.settle(show, now_ms)


def display(show: Show, action: Display) -> None:
    play = play_numbered(show, action.play)
    if not play.revealed:
        raise Refused("NOT_REVEALED", "Reveal the answer before showing anyone's.")
    if action.spelling is None:
        chosen = scoring.close_spellings(play)
    else:
        _check_spelling(play, action.spelling)
        chosen = [action.spelling]
    if action.shown:
        play.shown = list(dict.fromkeys(play.shown + chosen))
    else:
        play.shown = [spelt for spelt in play.shown if action.spelling not in (None, spelt)]
