"""The pages that lead into a room."""

import io

import segno
from django.db import Error
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect, render
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.http import require_safe

from rooms import addresses, games, lobby, registry
from rooms.contract import Refused
from rooms.identity import codes
from rooms.pages import room_page
from rooms.saving import store

MAX_LINK_LENGTH = 300


@require_safe
def find(request: HttpRequest) -> HttpResponse:
    """The home page's code form."""
    code = "".join(request.GET.get("code", "").split()).upper()
    if not codes.is_well_formed(code):
        return _no_room(request, store.no_room().message)
    return redirect("room", code)


@require_safe
@never_cache
def room(request: HttpRequest, code: str) -> HttpResponse:
    code = code.upper()
    try:
        # From memory if possible, so that a reload works while the database is down.
        label = registry.game_in_memory(code) or store.game_of(code)
    except Refused as refusal:
        return _no_room(request, refusal.message, ended=refusal.reason == "GAME_NOT_ACTIVE")
    except Error:
        context = {"title": "Not just now", "message": lobby.unavailable().message}
        return render(request, "message.html", context, status=503)
    return room_page.respond(request, _game(label), code, _origins(request))


@require_safe
def quick_play(request: HttpRequest, label: str) -> HttpResponse:
    game = _game(label)
    if not game.quick_play_seats:
        raise Http404
    return room_page.respond(request, game, "", _origins(request))


@require_safe
def new(request: HttpRequest, label: str) -> HttpResponse:
    """Its script opens the room, because the host's token has to end up in this browser's storage."""
    return render(request, "rooms/new.html", {"game": _game(label)})


@require_safe
@cache_control(private=True, max_age=3600)
def qr(request: HttpRequest) -> HttpResponse:
    link = request.GET.get("link", "")
    if len(link) > MAX_LINK_LENGTH or not any(link.startswith(f"{origin}/") for origin in _origins(request)):
        return HttpResponseBadRequest("Only links to this server can be drawn.", content_type="text/plain")
    drawing = io.BytesIO()
    segno.make_qr(link, error="m").save(drawing, kind="svg", border=2, light="#fff", omitsize=True)
    return HttpResponse(drawing.getvalue(), content_type="image/svg+xml")


def _game(label: str) -> games.Game:
    if label not in games.installed():
        raise Http404
    return games.installed()[label]


def _origins(request: HttpRequest) -> list[str]:
    return addresses.origins(request.scheme or "http", request.get_host())


def _no_room(request: HttpRequest, message: str, *, ended: bool = False) -> HttpResponse:
    context = {"title": "That's a wrap" if ended else "No such room", "message": message, "ask_code": True}
    return render(request, "message.html", context, status=410 if ended else 404)
