"""Checks made on every request and socket before Django or Channels sees it."""

import re
from collections import Counter
from collections.abc import Awaitable, Callable
from typing import Any

from django.conf import settings
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from config.hosts import host_allowed, origin_allowed
from rooms.identity import codes, guesses

MB = 1024 * 1024
MAX_BODY_BYTES = 21 * MB
# An export holds a whole set's media, and an admin page can carry several files.
MAX_BULK_BODY_BYTES = 201 * MB
BULK_PATHS = ("/sets/import/", "/admin/sets/")

Application = Callable[[Any, Any, Any], Awaitable[None]]


# Matched in upper case and with any slashes, since that is how the routers behind it read a code.
_ROOM_PATH = re.compile(rf"/+(?:WS/+[^/]+/+)?({codes.PATTERN})/*\s*")


class Gate:
    def __init__(self, application: Application) -> None:
        self._application = application
        self._sockets: Counter[str] = Counter()
        self._socket_count = 0
        check: Any = self._check
        self._entry: Any = ProxyHeadersMiddleware(check, settings.TRUSTED_PROXIES)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        await self._entry(scope, receive, send)

    async def _check(self, scope: Any, receive: Any, send: Any) -> None:
        headers = {name: value.decode("latin-1") for name, value in scope["headers"]}
        host, origin = headers.get(b"host", ""), headers.get(b"origin")
        address = scope["client"][0] if scope.get("client") else ""
        room = _ROOM_PATH.fullmatch(scope["path"].upper())
        if not host_allowed(host):
            await _refuse(scope, send, 400, "Shindig does not know this name. Add it to SHINDIG_HOST_NAMES.")
        elif scope["type"] == "websocket" and origin is not None and not origin_allowed(origin, host):
            await _refuse(scope, send, 403, "That socket was opened by another site.")
        elif room and not await guesses.may_try(address, room[1]):
            await _refuse(
                scope, send, 429, "Too many wrong room codes from this network. Try again in a minute."
            )
        elif scope["type"] == "websocket":
            await self._limit_sockets(scope, receive, send, guesses.network_of(address))
        else:
            await self._limit_body(scope, receive, send, headers.get(b"content-length", "0"))

    async def _limit_sockets(self, scope: Any, receive: Any, send: Any, network: str) -> None:
        if (
            self._socket_count >= settings.MAX_SOCKETS
            or self._sockets[network] >= settings.MAX_SOCKETS_AN_ADDRESS
        ):
            await _refuse(scope, send, 503, "Too many sockets are open.")
            return
        self._socket_count += 1
        self._sockets[network] += 1
        try:
            await self._application(scope, receive, send)
        finally:
            self._socket_count -= 1
            self._sockets[network] -= 1
            if not self._sockets[network]:
                del self._sockets[network]

    async def _limit_body(self, scope: Any, receive: Any, send: Any, declared: str) -> None:
        """Django writes a whole body to disk before any view can refuse it."""
        limit = MAX_BULK_BODY_BYTES if scope["path"].startswith(BULK_PATHS) else MAX_BODY_BYTES
        too_large = f"That upload is too large. The limit is {limit // MB - 1} MB."
        received = 0

        async def counted() -> Any:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received <= limit:
                return message
            await _refuse(scope, send, 413, too_large)
            return {"type": "http.disconnect"}

        if declared.isdecimal() and int(declared) > limit:
            await _refuse(scope, send, 413, too_large)
        else:
            await self._application(scope, counted, send)


async def _refuse(scope: Any, send: Any, status: int, text: str) -> None:
    if scope["type"] == "websocket":
        await send({"type": "websocket.close"})
        return
    headers = [(b"content-type", b"text/plain; charset=utf-8")]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": f"{text}\n".encode()})
