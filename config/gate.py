"""Checks made on every request and socket before Django or Channels sees it."""

import re
from collections import Counter
from collections.abc import Awaitable, Callable
from typing import Any

from django.conf import settings
from django.template.loader import render_to_string
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from config.bodies import Bodies, Excess
from config.hosts import host_allowed, origin_allowed
from rooms import addresses
from rooms.cluster.peer import ROUTED_HEADER
from rooms.identity import codes, guesses

Application = Callable[[Any, Any, Any], Awaitable[None]]

# Matched in upper case and with any slashes, since that is how the routers behind it read a code.
_ROOM_PATH = re.compile(rf"/+(?:WS/+[^/]+/+)?({codes.PATTERN})/*\s*")


class Gate:
    def __init__(self, application: Application) -> None:
        self._application = application
        self._sockets: Counter[str] = Counter()
        self._socket_count = 0
        self._bodies = Bodies()
        check: Any = self._check
        self._entry: Any = ProxyHeadersMiddleware(check, settings.TRUSTED_PROXIES)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        # Only a proxy may say that it chose this process by the room's code.
        if (scope.get("client") or [None])[0] not in self._entry.trusted_hosts:
            scope = scope | {"headers": [pair for pair in scope["headers"] if pair[0] != ROUTED_HEADER]}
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
            await self._limit_sockets(scope, receive, send, addresses.network_of(address))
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
        try:
            with self._bodies.counting(scope["path"], declared, receive) as counted:
                await self._application(scope, counted, send)
        except Excess as excess:
            await _refuse(scope, send, excess.status, str(excess))


async def _refuse(scope: Any, send: Any, status: int, text: str) -> None:
    if scope["type"] == "websocket":
        await send({"type": "websocket.close"})
        return
    kind, body = b"text/plain", f"{text}\n"
    # An unknown name would be refused the page's stylesheet too.
    if status != 400 and b"text/html" in dict(scope["headers"]).get(b"accept", b""):
        kind, body = b"text/html", render_to_string("message.html", {"title": "Sorry", "message": text})
    headers = [(b"content-type", kind + b"; charset=utf-8")]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": body.encode()})
