"""The running order, and the host's moves along it."""

from random import Random

from buzzr.rules import deck, question, race, scoring
from buzzr.rules.actions import Tiebreak
from buzzr.rules.numbers import number_in, plain
from buzzr.rules.spelling import spelling
from buzzr.rules.state import Card, Play, Round, Show, Stop
from rooms.contract import Refused

TIEBREAK_SECONDS = 30
_LIVE = ("open", "judging", "closed")


def next_label(show: Show) -> str:
    """What Next would do. Empty when it can do nothing."""
    match show.phase:
        case "warmup":
            return "Start the show"
        case "intro":
            return "Show the board" if show.round.mode == "board" else "First question"
        case "wager":
            return "Show the question"
        case "reading":
            return "Arm the buzzers" if show.card.buzzed else "Open answers"
        case "open" if show.card.typed:
            return "Close answers"
        case "open" | "closed":
            return "Reveal the answer" if show.card.answers else "Nobody got it"
        case "final" if play := _to_recall(show):
            return f"Check {play.close_calls} close answer{'s' * (play.close_calls > 1)}"
        case "final":
            return "Finish the show"
        case "judging" | "over":
            return ""
        case "board":
            return "End the round"
    labels = {"question": "Next question", "board": "Back to the board", "intro": "Next round"}
    return labels.get(_following(show).kind, "Show the scores")


def advance(show: Show, now_ms: int) -> None:
    if show.phase == "judging":
        raise Refused("JUDGE_FIRST", "Rule correct or wrong first.")
    if show.phase == "revealed" and show.card.mode == "wager" and show.play.close_calls:
        raise Refused("JUDGE_FIRST", "Wagers hang on the close answers. Rule on those first.")
    show.paused, show.resumes_at_ms = False, None
    match show.phase:
        case "wager":
            _read(show, now_ms)
        case "reading":
            question.open_up(show, now_ms)
        case "open" if show.card.typed:
            question.close(show, now_ms)
        case "open" | "closed":
            question.reveal(show, now_ms)
        case "final" if play := _to_recall(show):
            play.recalled = True
            _go(show, Stop("question", show.cards[play.card].round, play.card), now_ms)
        case "final":
            show.enter("over")
        case _:
            _go(show, _following(show), now_ms)


def _to_recall(show: Show) -> Play | None:
    """Close answers score nothing, so the host is shown them once more before the scores are kept."""
    return next((play for play in show.plays if play.close_calls and not play.recalled), None)


def reveal(show: Show, now_ms: int) -> None:
    from_paper = show.phase == "judging" and not show.play.key
    if show.phase not in ("reading", *_LIVE) or show.play.revealed or from_paper:
        raise Refused("NOTHING_TO_REVEAL", "There is no answer to reveal now.")
    if show.phase == "judging":
        # A host with only the screen needs the answer in order to judge.
        question.give_away(show, show.play)
        show.enter("judging")
    else:
        question.reveal(show, now_ms)


def can_skip(show: Show) -> bool:
    return show.phase == "intro" or (show.asking and show.phase != "revealed")


def skip(show: Show, now_ms: int) -> None:
    if not can_skip(show):
        raise Refused("NOTHING_TO_SKIP", "There is nothing to skip.")
    if show.asking:
        show.play.skipped = True
        scoring.rescore(show, show.play)
        _go(show, _following(show), now_ms)
    else:
        _go(show, _next_round(show), now_ms)


def back(show: Show, now_ms: int) -> None:
    if show.phase in _LIVE and not show.play.revealed:
        question.stand_down(show, now_ms)
        show.presses = {}
        show.enter("reading")
    elif show.trail:
        _arrive(show, show.trail.pop(), now_ms)
        # The host came back for a reason, so nothing opens by itself.
        show.reading_ends_ms = None
    else:
        raise Refused("AT_START", "This is the start of the show.")


def end_now(show: Show, now_ms: int) -> None:
    if show.phase == "final":
        raise Refused("ALREADY_ENDED", "These are the final scores.")
    for play in show.plays:
        card = show.cards[play.card]
        # Silence loses a stake, so a wager counts only once everybody has had their time.
        is_fair = card.mode != "wager" or (show.phase == "closed" and play is show.play)
        if play.given and is_fair and not (card.buzzed or play.revealed or play.skipped):
            question.give_away(show, play)
    _go(show, Stop("final", show.stop.round), now_ms)


def is_taken(show: Show, card: int) -> bool:
    play = show.play_of_card.get(card)
    return play is not None and (show.plays[play].revealed or show.plays[play].skipped)


def pick(show: Show, card: int, now_ms: int) -> None:
    if show.phase != "board" or card not in show.round.cards or is_taken(show, card):
        raise Refused("NOT_ON_BOARD", "That question is not on the board.")
    _go(show, Stop("question", show.stop.round, card), now_ms)


def tiebreak(show: Show, action: Tiebreak, now_ms: int) -> None:
    contenders = scoring.best_tie(show)
    if show.phase != "final" or not contenders:
        raise Refused("NO_TIE", "There is no tie on the podium to break.")
    prompt, answer = action.prompt.strip(), action.answer
    if not (prompt or answer):
        stock = Random(show.seed).sample(deck.TIEBREAKS, len(deck.TIEBREAKS))
        prompt, answer = stock[len(show.rounds) % len(stock)]
    number = number_in(spelling(answer))
    if not prompt or number is None:
        raise Refused("BAD_KEY", "A tiebreak needs a question, and a number for its answer.")
    stop = Stop("question", len(show.rounds), len(show.cards))
    show.rounds.append(Round("Tiebreak", "number", stop.card, 1, contenders))
    show.cards.append(Card("number", stop.round, 0, TIEBREAK_SECONDS, prompt, [plain(number)]))
    _go(show, stop, now_ms)


def _next_round(show: Show) -> Stop:
    number = show.stop.round + 1
    if number < len(show.rounds) and not show.rounds[number].contenders:
        return Stop("intro", number)
    return Stop("final", show.stop.round)


def _from_paper(show: Show, first: int) -> Stop:
    """Tiebreaks share the list of cards, so the next one from paper need not be the neighbour."""
    later = (card for card in range(first, len(show.cards)) if show.cards[card].round == 0)
    return Stop("question", 0, next(later, len(show.cards)))


def _following(show: Show) -> Stop:
    stop, current = show.stop, show.round
    if stop.kind == "warmup":
        return _from_paper(show, 0) if show.endless else Stop("intro")
    if show.trail[-1].kind == "final" and not current.contenders:
        return show.trail[-1]
    if stop.kind == "standings":
        return _next_round(show)
    if current.mode == "board":
        has_squares = not all(is_taken(show, card) for card in current.cards)
        if stop.kind == "intro" or (stop.kind == "question" and has_squares):
            return Stop("board", stop.round)
    elif stop.kind == "intro":
        return Stop("question", stop.round, current.first)
    elif show.endless and not current.contenders:
        return _from_paper(show, stop.card + 1)
    elif stop.card + 1 in current.cards:
        return Stop("question", stop.round, stop.card + 1)
    after = _next_round(show)
    return after if after.kind == "final" else Stop("standings", stop.round)


def _go(show: Show, stop: Stop, now_ms: int) -> None:
    show.trail.append(show.stop)
    _arrive(show, stop, now_ms)


def _arrive(show: Show, stop: Stop, now_ms: int) -> None:
    question.stand_down(show, now_ms)
    show.stop, show.presses = stop, {}
    show.paused, show.resumes_at_ms = False, None
    if stop.kind != "question":
        show.enter(stop.kind)
        return
    if stop.card == len(show.cards):
        show.cards.append(deck.paper_card())
    if stop.card not in show.play_of_card:
        show.play_of_card[stop.card] = len(show.plays)
        show.plays.append(Play(stop.card, 1000 * show.card.seconds, list(show.card.answers)))
    play = show.play
    if play.skipped:
        play.skipped = False
        scoring.rescore(show, play)
    unjudged = [side for side in play.given if side not in play.verdicts] if show.card.buzzed else []
    if any(race.give_floor_back(show, side, now_ms) for side in unjudged):
        return
    if play.revealed:
        show.enter("revealed")
    elif show.card.mode == "wager" and not play.asked:
        show.enter("wager")
    else:
        _read(show, now_ms)


def _read(show: Show, now_ms: int) -> None:
    show.play.asked = True
    show.enter("reading")
    if not show.settings.read_first:
        show.reading_ends_ms = now_ms + min(1500 + 40 * len(show.card.prompt), 10_000)
