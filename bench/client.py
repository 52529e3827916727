"""A scripted client on a real socket, for benchmarks and tests. It answers probes and keeps the state."""

import asyncio
import contextlib
import itertools
import json
import time
from collections.abc import Callable
from typing import Any, Self

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed

from bench.server import Endpoint
from rooms.identity.devices import COOKIE

Message = dict[str, Any]
WAIT_SECONDS = 30


def clock_ms() -> float:
    return time.perf_counter() * 1000


class Client:
    """Subclasses can change `received`, `on_frame`, `on_state` and `send` to measure or to delay."""

    # Whether `messages` and `frames` keep everything that arrives.
    remembers = True

    def __init__(self, socket: ClientConnection) -> None:
        self.socket = socket
        self.room: Any = None
        self.me: Any = None
        self.view: Any = None
        self.private: Any = None
        # The answer to a successful join, and the server's final word.
        self.joined: Message = {}
        self.bye: Message | None = None
        self.messages: list[Message] = []
        self.frames: list[bytes] = []
        self.payload_bytes = 0
        self.closed = False
        self._ids = itertools.count(1)
        self._acks: dict[int, asyncio.Future[Message]] = {}
        self._news = asyncio.Event()
        self._reader = asyncio.create_task(self._read())

    @classmethod
    async def open(
        cls, server: Endpoint, game: str, code: str = "", *, device: str = "", **options: Any
    ) -> Self:
        """Connect without joining. With no code it is Quick Play."""
        if device:
            options["additional_headers"] = {"Cookie": f"{COOKIE}={device}"}
        address = f"{'wss' if server.tls else 'ws'}://127.0.0.1:{server.port}/ws/{game}/{code and f'{code}/'}"
        fixed: dict[str, Any] = {
            "ssl": server.tls,
            "compression": None,
            "ping_interval": None,
            "proxy": None,
            "max_size": None,
            "close_timeout": 1,
        }
        return cls(await connect(address, **(fixed | options), open_timeout=WAIT_SECONDS))

    async def join(self, **fields: object) -> Self:
        self.joined = await self.ok("join", **fields)
        await self.until(lambda: self.room)
        return self

    @property
    def seat(self) -> int:
        return int(self.joined["seat"])

    @property
    def token(self) -> str:
        return str(self.joined["token"])

    async def send(self, message: Message | str | bytes) -> None:
        await self.socket.send(json.dumps(message) if isinstance(message, dict) else message)

    async def request(self, kind: str, /, **fields: object) -> Message:
        request_id = next(self._ids)
        answer = self._acks[request_id] = asyncio.Future[Message]()
        await self.send({"type": kind, "id": request_id, **fields})
        async with asyncio.timeout(WAIT_SECONDS):
            return await answer

    async def ok(self, kind: str, /, **fields: object) -> Message:
        ack = await self.request(kind, **fields)
        if not ack["ok"]:
            raise RuntimeError(f"{kind} was refused: {ack}")
        return ack

    async def act(self, kind: str, /, **fields: object) -> Message:
        """One of the game's actions, for the match that this client last heard of."""
        return await self.request(kind, **{"match": self.room["match"]["number"], **fields})

    async def until[T](self, condition: Callable[[], T], seconds: float = WAIT_SECONDS) -> T:
        """Check again after each message."""
        async with asyncio.timeout(seconds):
            while not (result := condition()):
                if self.closed:
                    raise ConnectionError(f"the socket closed with {self.socket.close_code}: {self.bye}")
                self._news.clear()
                await self._news.wait()
        return result

    async def phase(self, phase: str) -> None:
        await self.until(lambda: self.room["phase"] == phase)

    async def close(self) -> None:
        await self.socket.close()
        await self._reader

    def reset(self) -> None:
        """Vanish without a closing handshake."""
        self.socket.transport.abort()

    async def received(self, data: str | bytes) -> None:
        if isinstance(data, bytes):
            self.payload_bytes += len(data)
            self.on_frame(data)
        else:
            self.payload_bytes += len(data.encode())
            await self._on_message(json.loads(data))
        self._news.set()

    def on_frame(self, frame: bytes) -> None:
        if self.remembers:
            self.frames.append(frame)

    def on_state(self, parts: Message) -> None:
        for part in parts.keys() - {"type"}:
            setattr(self, part, (self.room or {}) | parts[part] if part == "room" else parts[part])

    async def _on_message(self, message: Message) -> None:
        if self.remembers:
            self.messages.append(message)
        if message["type"] == "ping":
            with contextlib.suppress(ConnectionClosed):
                await self.send({"type": "pong", "n": message["n"], "clock": clock_ms()})
        elif message["type"] == "state":
            self.on_state(message)
        elif message["type"] == "bye":
            self.bye = message
        elif (
            message["type"] == "ack" and (answer := self._acks.pop(message["id"], None)) and not answer.done()
        ):
            answer.set_result(message)

    async def _read(self) -> None:
        try:
            with contextlib.suppress(ConnectionClosed):
                async for data in self.socket:
                    await self.received(data)
        finally:
            self.closed = True
            self._news.set()
            for answer in self._acks.values():
                if not answer.done():
                    answer.set_exception(ConnectionError("the socket closed before the answer"))
