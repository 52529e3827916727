"""Which application takes a socket or a request."""

from time import monotonic
from typing import Any

from channels.routing import URLRouter
from channels.sessions import CookieMiddleware
from django.conf import settings
from django.urls import re_path

from config.http import Files, Pages
from config.repeats import Repeats
from leaderboard import storage
from rooms import games

FILE_HEADERS = {b"accept-encoding", b"range", b"if-range", b"if-none-match", b"if-modified-since"}
BOARD_HEADERS = {b"host", b"accept", b"origin", b"if-none-match", b"if-match"}


async def no_such_socket(scope: Any, receive: Any, send: Any) -> None:
    await send({"type": "websocket.close"})


def sockets() -> Any:
    fallback: Any = no_such_socket
    return CookieMiddleware(URLRouter([*games.socket_routes(), re_path("", fallback)]))


def requests() -> Any:
    pages: Any = Pages()
    files: Any = Files()
    if not settings.DEBUG:
        # A hall of new phones asks for the same few.
        files = Repeats(files, FILE_HEADERS, lambda: None)
    # This process's changes show at once, and another's within a second.
    boards: Any = Repeats(pages, BOARD_HEADERS, lambda: (storage.version, int(monotonic())))
    # Everyone in a lobby asks for the same one.
    qr_codes: Any = Repeats(pages, {b"host"}, lambda: monotonic() // 60)
    return URLRouter(
        [
            re_path(r"^static/", files),
            re_path(r"^qr\.svg$", qr_codes),
            re_path(r"^api/leaderboard/?$", boards),
            re_path("", pages),
        ]
    )
