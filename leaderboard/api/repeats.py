"""Repeats a board's latest answer without waking Django, whose thread would take time from the games.

An answer stands until this process changes the leaderboard. Another process's change shows within a second.
"""

from collections.abc import Awaitable, Callable
from time import monotonic
from typing import Any

from leaderboard import storage

PATHS = ("/api/leaderboard", "/api/leaderboard/")
# Those that an answer depends on.
HEADERS = (b"host", b"accept", b"origin", b"if-none-match", b"if-match")
FRESH_SECONDS = 1
MOST_ANSWERS = 100


class Repeats:
    def __init__(self, application: Callable[[Any, Any, Any], Awaitable[None]]) -> None:
        self._application = application
        self._answers: dict[tuple[object, ...], list[Any]] = {}
        self._version = object()
        self._stale_at = 0.0

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if scope["path"] not in PATHS or scope["method"] != "GET":
            await self._application(scope, receive, send)
            return
        if self._version is not storage.version or monotonic() >= self._stale_at:
            self._answers, self._version, self._stale_at = {}, storage.version, monotonic() + FRESH_SECONDS
        # An answer that is overtaken by a change goes into the table that the change has thrown away.
        answers = self._answers
        asked = (pair for pair in scope["headers"] if pair[0] in HEADERS)
        key = scope.get("scheme"), scope["path"], scope["query_string"], *map(tuple, asked)
        if key in answers:
            for message in answers[key]:
                await send(dict(message))
            return
        sent = []

        async def note(message: Any) -> None:
            sent.append(dict(message))
            if not message.get("more_body") and _is_for_anyone(sent) and len(answers) < MOST_ANSWERS:
                answers[key] = sent
            await send(message)

        await self._application(scope, receive, note)


def _is_for_anyone(sent: list[Any]) -> bool:
    start, *body = sent
    has_cookie = any(name.lower() == b"set-cookie" for name, _ in start["headers"])
    return bool(body) and start["status"] in (200, 304) and not has_cookie
