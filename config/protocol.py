"""The WebSocket layer under uvicorn: its own, with a short cut in each direction for small messages.

Whole, short, unfragmented messages are read here and handed to the application with no task switch. Anything
else, from the handshake to the close and every kind of fault, is left to uvicorn and websockets.
"""

import os
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame, apply_mask  # type: ignore[attr-defined]

from rooms.sockets.intake import Intake
from rooms.sockets.outbox import DIRECT, STARTED

# A frame's first byte, where it is a whole message.
TEXT, BINARY = 0x81, 0x82
# Its second byte is this plus its length, up to MAX_SHORT. Four bytes of mask follow, and then the message.
MASKED, MAX_SHORT, HEADER = 0x80, 125, 6
READ_BYTES = 16 * 1024

Listener = Callable[[str | bytes], Awaitable[None] | None]


class DirectProtocol(WebSocketsSansIOProtocol):
    # Apart from the instance's large dictionary, which the short cut then never has to fetch from memory.
    __slots__ = ("_listener", "_midway")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Set while the application is waiting and has had every earlier message, so that order is kept.
        self._listener: Listener | None = None
        # Whether websockets holds part of a frame or of a message.
        self._midway = False
        # Bytes given to websockets that have not yet come out as frames.
        self._unparsed = 0
        # Set while an intake reads the socket in the transport's place.
        self._withdraw: Callable[[], None] | None = None

    async def run_asgi(self) -> None:
        offer: Any = {"transport": self.transport, "listen": self.listen, "close": self.close}
        self.scope["extensions"][DIRECT] = offer
        try:
            await super().run_asgi()
        finally:
            # It leads back here, and a cycle would keep the socket's memory until the next full collection.
            del self.scope["extensions"][DIRECT]

    def close(self, code: int) -> None:
        """Unlike ASGI's, this does not wait for a client that has stopped reading."""
        if self.close_sent or self.transport.is_closing():
            return
        self.conn.send_close(code)
        self.transport.write(b"".join(self.conn.data_to_send()))
        self.close_sent, self._listener = True, None
        # Closing at once would reset a connection with unread input, and lose the last message to it.
        self.close_timer = self.loop.call_later(1, self.transport.abort)

    async def listen(self, listener: Listener, intake: Intake | None = None) -> Any:
        """`receive`, except that messages go to `listener` meanwhile, until it starts something slow.

        That message is then returned as usual, with the awaitable under `STARTED`.
        """
        # The handshake's headers are a quarter of what an open socket weighs.
        self.request.headers.clear()
        self.response.headers.clear()
        self._listener = listener
        if intake and self.queue.empty() and not self.transport.is_closing():
            descriptor = self.transport.get_extra_info("socket").fileno()
            self.transport.pause_reading()
            intake.add(descriptor, self)
            self._withdraw = partial(intake.remove, descriptor)
        try:
            return await self.receive()
        finally:
            self._listener = None
            self._leave_intake()

    def connection_lost(self, exc: Exception | None) -> None:
        self._leave_intake()
        super().connection_lost(exc)

    def read(self, descriptor: int) -> None:
        try:
            data = os.read(descriptor, READ_BYTES)
        except OSError:
            data = b""
        if not data:
            # The transport finds the same end or fault, and knows what to do about it.
            self._leave_intake()
            return
        try:
            self.data_received(data)
        except Exception:
            # As a transport would. The intake has other sockets to read, and a timer to make way for.
            self.logger.exception("A socket's message could not be handled")
            self._leave_intake()
            self.transport.abort()

    def _leave_intake(self) -> None:
        if self._withdraw:
            self._withdraw()
            self._withdraw = None
            if not self.read_paused:
                self.transport.resume_reading()

    def data_received(self, data: bytes) -> None:
        at, size, listener = 0, len(data), self._listener
        while listener and not self._midway and at + HEADER <= size:
            kind, length = data[at], data[at + 1] - MASKED
            end = at + HEADER + length
            if not (TEXT <= kind <= BINARY and 0 <= length <= MAX_SHORT and end <= size):
                break
            message = apply_mask(data[at + HEADER : end], data[at + 2 : at + HEADER])
            try:
                content = message.decode() if kind == TEXT else message
            except UnicodeDecodeError:
                break
            if started := listener(content):
                listener = self._listener = None
                event: Any = {"type": "websocket.receive", "text" if kind == TEXT else "bytes": content}
                self.queue.put_nowait(event | {STARTED: started})
            if end == size:
                return
            at = end
        self._parse(data[at:])

    def shutdown(self) -> None:
        super().shutdown()
        # Closing waits for the buffer to drain, which it never does for a client that has stopped reading.
        if self.transport.get_write_buffer_size():
            self.transport.abort()

    def handle_events(self) -> None:
        for event in self.conn.events:
            if isinstance(event, Frame):
                self._unparsed -= _size_on_wire(event)
        super().handle_events()

    def _parse(self, data: bytes) -> None:
        if self.handshake_initiated:
            self._unparsed += len(data)
        super().data_received(data)
        self._midway = bool(self._unparsed or self.frames)
        if not self.queue.empty():
            self._listener = None


def _size_on_wire(frame: Frame) -> int:
    """The least it can have taken. A client that pads its lengths merely loses the short cut."""
    length = len(frame.data)
    return HEADER + length + (0 if length <= MAX_SHORT else 2 if length < 2**16 else 8)
