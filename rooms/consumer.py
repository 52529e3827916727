"""The Channels consumer that each game subclasses."""

from collections.abc import Mapping
from functools import partial
from typing import Any, ClassVar

from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.urls import re_path

from rooms import games, registry
from rooms.cluster.peer import RELAYED
from rooms.contract import Action, Request
from rooms.identity import codes, devices
from rooms.saving.store import Elsewhere
from rooms.sockets.connection import Connection
from rooms.sockets.outbox import DIRECT, STARTED, outbox_for


class RoomConsumer(AsyncWebsocketConsumer):
    # The label of the game's app.
    game: ClassVar[str]
    # How many of each request a socket may send a second, where that is not the default.
    rates: ClassVar[Mapping[type[Request], int]] = {}
    # The action that binary messages carry. It is never answered: a bad one is dropped.
    movement: ClassVar[type[Action] | None] = None

    @staticmethod
    def read_movement(data: bytes) -> Action | None:
        return None

    @classmethod
    def routes(cls) -> list[Any]:
        """`/ws/<game>/<code>/`, and `/ws/<game>/` for Quick Play."""
        application: Any = cls.as_asgi()
        return [re_path(rf"^ws/{cls.game}/(?:(?P<code>[^/]{{1,{codes.LENGTH * 8}}})/?)?$", application)]

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        # Channels' own loop starts a task for every message and then waits for the shared ORM thread, so one
        # slow query would delay every socket and falsify arrival times.
        self.scope, self.base_send = scope, send
        if (await receive())["type"] != "websocket.connect":
            return
        await self.accept()
        connection = self._open(scope, send)
        direct = scope.get("extensions", {}).get(DIRECT)
        intake = registry.current().intake if games.installed()[self.game].rules.frame else None
        listen = partial(direct["listen"], connection.receive, intake) if direct else receive
        try:
            while (message := await listen())["type"] == "websocket.receive":
                text = message.get("text")
                slow = message.get(STARTED) or connection.receive(message["bytes"] if text is None else text)
                if slow:
                    await slow
        except Elsewhere as there:
            connection.closed()
            await registry.current().carry(there.process, scope, connection.outbox, message, receive)
        finally:
            connection.outbox.discard()
            connection.closed()

    def _open(self, scope: Any, send: Any) -> Connection:
        code, cookies = scope["url_route"]["kwargs"].get("code"), scope.get("cookies", {})
        return Connection(
            registry.current(),
            scope.get(RELAYED) or outbox_for(scope, send),
            games.installed()[self.game],
            code and code.upper(),
            games.Starter(devices.device_in(cookies), cookies.get(settings.SESSION_COOKIE_NAME)),
            self.rates,
            self.movement,
            self.read_movement,
        )
