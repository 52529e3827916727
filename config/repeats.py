"""Repeats an answer without waking Django, whose threads take their time from the games."""

from collections.abc import Awaitable, Callable, Collection
from typing import Any

MAX_BYTES = 8 * 1024 * 1024
# What an answer's headers and bookkeeping count for.
ENTRY_BYTES = 2048


class Repeats:
    """`headers` are those that an answer depends on. It stands for as long as `version` gives the same."""

    def __init__(
        self,
        application: Callable[[Any, Any, Any], Awaitable[None]],
        headers: Collection[bytes],
        version: Callable[[], object],
    ) -> None:
        self._application, self._headers, self._version = application, headers, version
        self._answers: dict[tuple[object, ...], tuple[Any, bytes]] = {}
        self._answered_at: object = None
        self._bytes = 0

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if scope["method"] != "GET":
            await self._application(scope, receive, send)
            return
        if (version := self._version()) != self._answered_at or self._bytes > MAX_BYTES:
            self._answers, self._answered_at, self._bytes = {}, version, 0
        # An answer that is overtaken by a change goes into the table that the change has thrown away.
        answers = self._answers
        asked = (tuple(pair) for pair in scope["headers"] if pair[0] in self._headers)
        key = scope.get("scheme"), scope["path"], scope["query_string"], *asked
        if answer := answers.get(key):
            await send(dict(answer[0]))
            await send({"type": "http.response.body", "body": answer[1]})
            return
        sent = []

        async def note(message: Any) -> None:
            sent.append(dict(message))
            if len(sent) > 1 and not message.get("more_body") and _is_for_anyone(sent[0]):
                body = b"".join(part.get("body", b"") for part in sent)
                answers[key] = sent[0], body
                self._bytes += len(body) + len(repr(key)) + ENTRY_BYTES
            await send(message)

        await self._application(scope, receive, note)


def _is_for_anyone(start: Any) -> bool:
    return start["status"] in (200, 304) and all(
        name.lower() != b"set-cookie" for name, _ in start["headers"]
    )
