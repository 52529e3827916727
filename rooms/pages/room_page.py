"""A room's page. It is the same for everyone in the room, so it is rendered and compressed once."""

import gzip
import hashlib
from base64 import b64encode
from functools import lru_cache
from typing import Any, NamedTuple

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.middleware.gzip import re_accepts_gzip
from django.template.loader import render_to_string
from django.utils.csp import CSP, build_policy

from rooms import games
from rooms.pages import modules

# About 50 kB each. A room's guests arrive together, so few are wanted at any one time.
KEPT_PAGES = 32


class _Page(NamedTuple):
    plain: bytes
    compressed: bytes
    policy: str


def respond(request: HttpRequest, game: games.Game, code: str, origins: list[str]) -> HttpResponse:
    routed = "X-Routed-By-Code" in request.headers
    page = (_render.__wrapped__ if settings.DEBUG else _render)(game, code, tuple(origins), routed)
    headers = {CSP.HEADER_ENFORCE.value: page.policy, "Vary": "Accept-Encoding"}
    if re_accepts_gzip.search(request.headers.get("Accept-Encoding", "")):
        return HttpResponse(page.compressed, headers=headers | {"Content-Encoding": "gzip"})
    return HttpResponse(page.plain, headers=headers)


@lru_cache(KEPT_PAGES)
def _render(game: games.Game, code: str, origins: tuple[str, ...], routed: bool) -> _Page:
    page = {
        "game": game.label,
        "code": code,
        "origins": origins,
        "routed": routed,
        "min_players": game.min_players,
        "bot_levels": game.bot_levels if type(game).bot else [],
        "host_plays": game.policy(game.settings()).host_plays,
    }
    scripts = modules.for_room(game)
    context = {"game": game, "games": games.installed().values(), "page": page, "modules": scripts}
    plain = render_to_string(f"{game.label}/room.html", context).encode()
    # A nonce would have to differ for each visitor. A hash lets the import map in just as narrowly.
    digest = b64encode(hashlib.sha256(scripts.import_map.encode()).digest()).decode()
    policy: dict[str, Any] = settings.SECURE_CSP | {"script-src": [CSP.SELF, f"'sha256-{digest}'"]}
    return _Page(plain, gzip.compress(plain, 6), build_policy(policy))
