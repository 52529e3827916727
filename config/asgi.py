"""The ASGI application. `shindig serve` runs it under uvicorn, and daphne can run it as it is."""

import asyncio
import os
import sys
from typing import Any

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
django.setup(set_prefix=False)

from channels.routing import ProtocolTypeRouter
from django.core.management import CommandError

from config import assets, logs, startup
from config.gate import Gate
from config.routing import requests, sockets
from rooms import registry


async def hand_over() -> None:
    await registry.current().shutdown()


async def lifespan(scope: Any, receive: Any, send: Any) -> None:
    await receive()
    registry.current()
    await send({"type": "lifespan.startup.complete"})
    await receive()
    await hand_over()
    await send({"type": "lifespan.shutdown.complete"})


def follow_daphne() -> None:
    """daphne has no lifespan, but its reactor has the same two moments."""
    reactor: Any = sys.modules["twisted.internet.reactor"]
    deferred = sys.modules["twisted.internet.defer"].Deferred
    reactor.callLater(0, registry.current)
    reactor.addSystemEventTrigger(
        "before", "shutdown", lambda: deferred.fromFuture(asyncio.ensure_future(hand_over()))
    )


try:
    startup.hold_data_folder()
    assets.collect_if_stale()
except CommandError as error:
    sys.exit(str(error))
logs.install()
if "daphne.server" in sys.modules:
    follow_daphne()
application = ProtocolTypeRouter(
    {"http": Gate(requests()), "websocket": Gate(sockets()), "lifespan": lifespan}
)
