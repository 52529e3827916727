"""Writing to one socket without ever waiting for it.

A client confirms what it has read by answering probes. An outbox closes once more than `MAX_UNREAD_BYTES`
is unconfirmed, which bounds memory even under a server that buffers without limit, as daphne does.
"""

import asyncio
import contextlib
from collections import deque
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

import msgspec
from websockets.frames import Frame, Opcode

from rooms.clock import spawn

MAX_UNREAD_BYTES = 2 * 1024 * 1024
COUNT_EVERY_BYTES = 8 * 1024

# The ASGI extension through which a server hands over a socket's `transport`, `listen` and `close`.
DIRECT = "shindig.transport"
# The key, in a message that the listener has already had, of what is left to await.
STARTED = "shindig.started"

CLOSE_FINAL = 4000
CLOSE_SILENT = 4001
CLOSE_TOO_SLOW = 4002
CLOSE_FLOOD = 4003
CLOSE_RETRY = 4004

Send = Callable[[dict[str, Any]], Awaitable[None]]


def framed(data: bytes, binary: bool) -> bytes:
    # Nearly every message is short enough for a two-byte header: its kind, then its length.
    if len(data) < 126:
        return (b"\x82%c%b" if binary else b"\x81%c%b") % (len(data), data)
    return Frame(Opcode.BINARY if binary else Opcode.TEXT, data).serialize(mask=False)


class Packet:
    """One message, framed once however many sockets it goes to."""

    __slots__ = ("binary", "data", "frame")

    def __init__(self, data: bytes, *, binary: bool = False) -> None:
        self.data = data
        self.binary = binary
        self.frame = framed(data, binary)

    @classmethod
    def of(cls, message: object) -> Packet:
        return cls(msgspec.json.encode(message))


class Outbox:
    def __init__(self) -> None:
        self.sent_bytes = 0
        self.read_bytes = 0
        self.closed = False
        # Called once, soon after `close`, because a peer that has stopped reading never completes one.
        self.on_close: Callable[[], None] = lambda: None

    def send(self, packet: Packet) -> None:
        self.count(len(packet.data))
        if not self.closed:
            self._write(packet)

    def count(self, size: int) -> None:
        if self.sent_bytes - self.read_bytes > MAX_UNREAD_BYTES:
            self.close(CLOSE_TOO_SLOW)
        self.sent_bytes += size

    def close(self, code: int) -> None:
        if not self.closed:
            self.closed = True
            self._close(code)
            asyncio.get_running_loop().call_soon(self.on_close)

    def discard(self) -> None:
        """The socket has gone. With no way back to its connection, both are freed at once."""
        self.closed = True
        self.on_close = lambda: None

    def _write(self, packet: Packet) -> None:
        raise NotImplementedError

    def _close(self, code: int) -> None:
        raise NotImplementedError


class DirectOutbox(Outbox):
    """Writes straight to the transport."""

    def __init__(self, transport: asyncio.Transport, close: Callable[[int], None]) -> None:
        super().__init__()
        self.transport = transport
        self._close_socket = close

    def _write(self, packet: Packet) -> None:
        if not self.transport.is_closing():
            self.transport.write(packet.frame)

    def _close(self, code: int) -> None:
        self._close_socket(code)


class AsgiOutbox(Outbox):
    """Works under any ASGI server. A task runs only while there is something to send."""

    def __init__(self, send: Send) -> None:
        super().__init__()
        self._send = send
        self._queue: deque[dict[str, Any]] = deque()
        self._writer: asyncio.Task[None] | None = None

    def discard(self) -> None:
        super().discard()
        if self._writer:
            self._writer.cancel()

    def _write(self, packet: Packet) -> None:
        body = {"bytes": packet.data} if packet.binary else {"text": packet.data.decode()}
        self._put({"type": "websocket.send", **body})

    def _close(self, code: int) -> None:
        if code == CLOSE_TOO_SLOW:
            self._queue.clear()
        self._put({"type": "websocket.close", "code": code})

    def _put(self, message: dict[str, Any]) -> None:
        self._queue.append(message)
        if self._writer is None:
            self._writer = spawn(self._drain())

    async def _drain(self) -> None:
        # Each server has its own exception for a socket that has gone. The consumer hears of it anyway.
        with contextlib.suppress(Exception):
            while self._queue:
                await self._send(self._queue.popleft())
            self._writer = None


class Feed:
    """Sockets that all get the same stream of small messages.

    A server with hundreds of sockets spends more on fetching each one's objects from memory than on running
    code, so a direct socket costs one call here, and its bytes are counted in arrears.
    """

    __slots__ = ("_direct", "_others", "_uncounted")

    def __init__(self) -> None:
        self._direct: dict[Outbox, asyncio.Transport] = {}
        self._others: set[Outbox] = set()
        self._uncounted = 0

    def add(self, outbox: Outbox) -> None:
        if isinstance(outbox, DirectOutbox):
            self._direct[outbox] = outbox.transport
        else:
            self._others.add(outbox)

    def remove(self, outbox: Outbox) -> None:
        self._direct.pop(outbox, None)
        self._others.discard(outbox)

    def send(self, data: bytes) -> None:
        frame = framed(data, True)
        for transport in self._direct.values():
            try:  # noqa: SIM105
                transport.write(frame)
            except RuntimeError:
                # uvloop's word for a socket that has just closed, which its consumer is about to hear.
                pass
        self._uncounted += len(data)
        if self._uncounted > COUNT_EVERY_BYTES:
            for direct in self._direct:
                direct.count(self._uncounted)
            self._uncounted = 0
        if self._others:
            packet = Packet(data, binary=True)
            for outbox in self._others:
                outbox.send(packet)


def outbox_for(scope: Mapping[str, Any], send: Send) -> Outbox:
    direct = scope.get("extensions", {}).get(DIRECT)
    return DirectOutbox(direct["transport"], direct["close"]) if direct else AsgiOutbox(send)
