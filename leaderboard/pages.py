"""The pages that anyone can read: boards, profiles and matches."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from leaderboard import boards, chart, history
from leaderboard.api.queries import BoardQuery
from leaderboard.models import OVERALL, Player, title_of
from rooms import games
from rooms.identity.devices import device_of

PAGE_ROWS = 25
RECENT_MATCHES = 20
# A shared laptop can gather many names.
PINNED_PLAYERS = 5
ORDERS = {"score": "Total score", "wins": "Wins", "rating": "Rating"}

# These pages mark the visitor's own players.
personal = cache_control(private=True, no_cache=True)


def message(request: HttpRequest, title: str, text: str, status: int = 404) -> HttpResponse:
    return render(request, "message.html", {"title": title, "message": text}, status=status)


@require_safe
@personal
def board(request: HttpRequest) -> HttpResponse:
    form = BoardQuery(data={"limit": PAGE_ROWS} | {name: text for name, text in request.GET.items() if text})
    if not form.is_valid():
        problems = " ".join(f"{name}: {errors[0]}" for name, errors in form.errors.items())
        return message(request, "No such board", problems, 400)
    query = form.validated_data
    shown = boards.Board(query["game"], query["by"])
    own = list(Player.objects.filter(device=device_of(request)).values_list("pk", flat=True))
    context = {
        **query,
        "title": title_of(query["game"]),
        "games": {label: title_of(label) for label in (OVERALL, *games.installed())},
        "orders": ORDERS,
        "page": boards.page(**query),
        "size": shown.size(),
        "own": own,
        "own_rows": shown.rows_of(own)[:PINNED_PLAYERS],
    }
    return render(request, "leaderboard/board.html", context)


@require_safe
@personal
def player(request: HttpRequest, pk: int) -> HttpResponse:
    found = Player.objects.filter(pk=pk).first()
    is_own = bool(found and found.device == device_of(request))
    if not (found and (found.public or is_own)):
        return message(request, "No such player", "They may have hidden or deleted their profile.")
    stats = history.stats_of(found)
    rated = [stat for stat in stats if stat.rating is not None]
    charted = next((stat for stat in rated if stat.game == request.GET.get("chart", OVERALL)), None)
    context = {
        "player": found,
        "is_own": is_own,
        "stats": stats,
        "rated": rated,
        "charted": charted,
        "chart": charted and chart.of(charted),
        "recent": [
            (result, history.replay_of(result.match)) for result in history.results_of(found)[:RECENT_MATCHES]
        ],
    }
    return render(request, "leaderboard/player.html", context)


@require_safe
@personal
def match(request: HttpRequest, pk: int) -> HttpResponse:
    if not (found := history.matches().filter(pk=pk).first()):
        return message(request, "No such match", "An admin may have made it void.")
    own = list(found.results.filter(player__device=device_of(request)).values_list("player", flat=True))
    context = {
        "match": found,
        "own": own,
        "results": history.public_results().filter(match=found),
        "replay": history.replay_of(found),
    }
    return render(request, "leaderboard/match.html", context)
