"""Players and teams."""

from random import Random

from buzzr.rules import question, race, scoring
from buzzr.rules.actions import MovePlayer, RenameTeam
from buzzr.rules.spelling import spelling
from buzzr.rules.state import Player, Show, Side
from rooms.contract import Entrant, Refused, SeatChanged

_MASCOTS = ("Foxes", "Owls", "Tigers", "Otters", "Pandas", "Falcons", "Sharks", "Llamas", "Geckos", "Wolves")
_STYLES = ("Red", "Blue", "Golden", "Green", "Purple", "Silver", "Orange")


def in_teams(show: Show) -> bool:
    """Whether phones share sides. With a phone a table, each phone is already a team."""
    return show.settings.teams == "each" and not show.settings.rehearsal


def seat_everyone(show: Show, entrants: list[Entrant]) -> None:
    if in_teams(show):
        for number in range(show.settings.team_count):
            show.sides[number] = Side(f"{_STYLES[number % len(_STYLES)]} {_MASCOTS[number % len(_MASCOTS)]}")
    for entrant in entrants:
        _seat(show, entrant)
    if in_teams(show):
        deal_teams(show)
    scoring.rerank(show)


def _seat(show: Show, entrant: Entrant) -> None:
    if in_teams(show):
        side = min(show.sides, key=lambda number: show.sides[number].size)
    else:
        side = entrant.seat
        show.sides[side] = Side(entrant.name)
    show.sides[side].size += 1
    show.players[entrant.seat] = Player(entrant.name, side, from_opening=show.opening + 1)


def seat_changed(show: Show, event: SeatChanged, now_ms: int) -> None:
    seat = event.entrant.seat
    if event.change == "joined":
        _seat(show, event.entrant)
        scoring.rerank(show)
        return
    player = show.players.get(seat)
    if player is None:
        return
    match event.change:
        case "dropped" | "left":
            # A restart reports everyone dropped, even those who went long ago.
            if player.presence == "here":
                player.dropped_ms = now_ms
            player.presence = event.change
        case "returned":
            player.presence = "here"
            question.resume_if_all_are_back(show, now_ms)
        case "renamed":
            player.name = event.entrant.name
            if not in_teams(show):
                show.sides[seat].name = player.name
        case "kicked":
            _remove(show, seat, now_ms)
    is_gone = event.change in ("left", "kicked")
    if is_gone and show.phase == "open" and show.window_ends_ms is None and not question.anyone_left(show):
        question.close(show, now_ms)


def _remove(show: Show, seat: int, now_ms: int) -> None:
    side = show.players.pop(seat).side
    show.sides[side].size -= 1
    race.withdraw(show, seat, now_ms)
    if show.asking:
        question.forget_the_departed(show, show.play)
    scoring.rerank(show)


def _check_team(show: Show, side: int) -> None:
    if not in_teams(show) or side not in show.sides:
        raise Refused("NO_SUCH_SIDE", "There is no such team.")


def _transfer(show: Show, player: Player, side: int) -> None:
    show.sides[player.side].size -= 1
    show.sides[side].size += 1
    player.side = side


def deal_teams(show: Show) -> None:
    if not in_teams(show) or show.phase != "warmup":
        raise Refused("CANNOT_DEAL", "Teams are dealt during the warm-up.")
    players = list(show.players.values())
    Random(show.seed + show.step).shuffle(players)
    for place, player in enumerate(players):
        _transfer(show, player, place % len(show.sides))
    show.enter("warmup")
    scoring.rerank(show)


def move(show: Show, action: MovePlayer) -> None:
    """Points stay with the team that won them."""
    _check_team(show, action.side)
    if action.seat not in show.players:
        raise Refused("NO_SUCH_SEAT", "They are not in the game.")
    _transfer(show, show.players[action.seat], action.side)
    scoring.rerank(show)


def rename_team(show: Show, action: RenameTeam) -> None:
    _check_team(show, action.side)
    spelt = spelling(action.name)
    if not spelt:
        raise Refused("BAD_NAME", "A team needs a name.")
    if any(spelling(side.name) == spelt for number, side in show.sides.items() if number != action.side):
        raise Refused("NAME_TAKEN", "Another team has that name.")
    show.sides[action.side].name = " ".join(action.name.split())
