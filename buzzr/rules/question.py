"""The life of one question: opening it, its clock, closing it and the reveal."""

from buzzr.rules import scoring
from buzzr.rules.state import Play, Player, Show
from rooms.contract import Refused

# Buzzers arm this long after it is announced, which is time for the news to reach the slowest phone.
ARMING_MS = 500
# A question that opens again has at least this long to run.
REOPENING_MS = 5000
# After a restart, a question waits this long for phones to come back.
REGROUPING_MS = 5000
# A phone that dropped this shortly before a restart was dropped by it.
CUT_OFF_MS = 1000


def contends(show: Show, player: Player) -> bool:
    contenders = show.round.contenders
    return not contenders or player.side in contenders


def in_play(show: Show, player: Player) -> bool:
    """Whether the question on the screen is this player's to try."""
    return player.from_opening <= show.opening and contends(show, player)


def has_a_go(show: Show, player: Player) -> bool:
    return in_play(show, player) and player.side not in show.play.given


def anyone_left(show: Show) -> bool:
    """A dropped phone is waited for, since it may only be reloading."""
    return any(player.presence != "left" and has_a_go(show, player) for player in show.players.values())


def ends_at_ms(show: Show) -> int | None:
    if show.opens_at_ms is None or not show.play.limit_ms:
        return None
    return show.opens_at_ms + show.play.limit_ms - show.play.used_ms


def elapsed_ms(show: Show, at_ms: float) -> int:
    running_ms = 0 if show.opens_at_ms is None else max(0, round(at_ms) - show.opens_at_ms)
    return show.play.used_ms + running_ms


def stop_clock(show: Show, now_ms: int) -> None:
    if show.opens_at_ms is not None:
        show.play.used_ms = elapsed_ms(show, now_ms)
    show.opens_at_ms = show.reading_ends_ms = show.window_ends_ms = None


def stand_down(show: Show, now_ms: int) -> None:
    """Stop the clock and any race. A winner who was never judged keeps their go."""
    stop_clock(show, now_ms)
    if show.floor:
        del show.play.given[show.floor.side]
    show.floor = None


def open_up(show: Show, now_ms: int, at_least_ms: int = REOPENING_MS) -> None:
    stand_down(show, now_ms)
    play = show.play
    if play.limit_ms and play.used_ms:
        play.limit_ms = max(play.limit_ms, play.used_ms + at_least_ms)
    show.presses = {}
    show.opening += 1
    show.enter("open")
    if not show.paused:
        show.opens_at_ms = now_ms + (ARMING_MS if show.card.buzzed else 0)


def close(show: Show, now_ms: int) -> None:
    if show.settings.auto_reveal or show.play.revealed:
        reveal(show, now_ms)
    else:
        stand_down(show, now_ms)
        show.enter("closed")


def forget_the_departed(show: Show, play: Play) -> None:
    """Otherwise the guess of a side with nobody in it could be the nearest, and its text be shown."""
    if not show.cards[play.card].buzzed and not play.revealed:
        play.given = {side: given for side, given in play.given.items() if show.sides[side].size}
        play.wagers = {side: stake for side, stake in play.wagers.items() if show.sides[side].size}


def give_away(show: Show, play: Play) -> None:
    forget_the_departed(show, play)
    play.revealed = True
    show.reveals += 1
    scoring.rescore(show, play)


def reveal(show: Show, now_ms: int) -> None:
    stand_down(show, now_ms)
    give_away(show, show.play)
    show.enter("revealed")


def pause(show: Show, paused: bool, now_ms: int) -> None:
    show.resumes_at_ms = None
    if paused == show.paused:
        return
    show.paused = paused
    # A race that has begun is allowed to finish.
    if show.phase == "open" and show.window_ends_ms is None:
        if paused:
            stop_clock(show, now_ms)
        else:
            open_up(show, now_ms, at_least_ms=1000)
    elif show.reading_ends_ms is not None:
        show.reading_ends_ms = max(show.reading_ends_ms, now_ms + 2000)


def restarted(show: Show, now_ms: int) -> None:
    """Hold the question while phones come back. A race that was cut short is run again."""
    if show.phase != "open" and show.reading_ends_ms is None:
        return
    held_by_host = show.paused and show.resumes_at_ms is None
    show.presses, show.window_ends_ms, show.paused = {}, None, False
    pause(show, True, now_ms)
    show.resumes_at_ms = None if held_by_host else now_ms + REGROUPING_MS


def resume_if_all_are_back(show: Show, now_ms: int) -> None:
    if show.resumes_at_ms is None:
        return
    since_ms = show.resumes_at_ms - REGROUPING_MS - CUT_OFF_MS
    if not any(p.presence == "dropped" and p.dropped_ms >= since_ms for p in show.players.values()):
        pause(show, False, now_ms)


def add_time(show: Show, seconds: int, now_ms: int) -> None:
    if not can_add_time(show):
        raise Refused("NO_TIMER", "There is no timer to add to.")
    show.play.limit_ms += 1000 * seconds
    if show.phase == "closed":
        open_up(show, now_ms, at_least_ms=0)


def can_add_time(show: Show) -> bool:
    return show.phase in ("reading", "open", "judging", "closed") and show.play.limit_ms > 0
