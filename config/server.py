"""uvicorn, set up for many small messages."""

import contextlib
import os
import socket
import sys
import threading
from collections.abc import Callable
from importlib import import_module

import uvicorn

from config import garbage
from config.bounded import BoundedProtocol
from config.protocol import DirectProtocol
from rooms.clock import spawn

# The same as daphne's. A socket that sends more is closed; smaller excesses are answered with a reason.
MAX_FRAME_BYTES = 1024 * 1024
EXIT_SECONDS = 2.6


class Server(uvicorn.Server):
    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        spawn(garbage.collect_when_due(self.server_state.connections))

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Python waits for its threads, and one may be stuck on a database that does not answer.
        deadline = threading.Timer(EXIT_SECONDS, os._exit, [0])
        deadline.daemon = True
        deadline.start()
        # Rooms go first, so that they are free by the time their players have found another process.
        for server in self.servers:
            server.close()
        await import_module("config.asgi").hand_over()
        await super().shutdown(sockets)


def raise_open_file_limit() -> None:
    """Each phone is an open file, and macOS allows only 256 to begin with."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        # macOS calls its hard limit infinite, but refuses more than 10,240 on some versions.
        wanted = 10_240 if hard == resource.RLIM_INFINITY else hard
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family, backlog=2048, dualstack_ipv6=host == "::")
    # Without uvloop, as on Windows, asyncio sets this only on the sockets that it made itself.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def run(listener: socket.socket, on_ready: Callable[[], None], workers: int = 1) -> None:
    config = uvicorn.Config(
        "config.asgi:application",
        http=BoundedProtocol,
        ws=DirectProtocol,
        ws_max_size=MAX_FRAME_BYTES,
        ws_ping_interval=None,
        ws_per_message_deflate=False,
        lifespan="on",
        workers=workers,
        timeout_graceful_shutdown=1,
        server_header=False,
        # config.gate decides whose forwarding headers count.
        proxy_headers=False,
        access_log=False,
        log_config=None,
    )
    config.load()
    on_ready()
    with contextlib.suppress(KeyboardInterrupt):
        Server(config).run([listener])
