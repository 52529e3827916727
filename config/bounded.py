"""The HTTP layer under uvicorn: its own, which would wait for ever and keep headers of any length."""

from asyncio import TimerHandle
from typing import Any, cast

from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol, RequestResponseCycle

from config.one_write import OneWrite

MAX_HEAD_BYTES = 32 * 1024
# Requests sent on one connection without waiting for an answer.
MAX_PIPELINED = 16
# A client has this long to send a request's head, to send each step of its body, and to read on in an answer.
PATIENCE_SECONDS = 30
STEP_BYTES = 64 * 1024

TOO_LONG = 431, f"A request's address and headers can have at most {MAX_HEAD_BYTES // 1024} KB."
TOO_MANY = 429, "Too many requests were sent without waiting for an answer."
TOO_SLOW = 408, "The request came too slowly."


class BoundedProtocol(HttpToolsProtocol):
    _deadline: TimerHandle | None = None
    # Received since the parser last finished a head or gave a piece of body, and so perhaps all held by it.
    _held_bytes = 0
    _step_bytes = 0
    _arriving = False
    # The request that the application has. `cycle` is the latest, which may be queued behind it.
    _running: RequestResponseCycle | None = None

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._wait_for_client()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_waiting()
        self._tell_application()
        super().connection_lost(exc)

    def handle_websocket_upgrade(self) -> None:
        if not self.transport.is_closing():
            self._stop_waiting()
            super().handle_websocket_upgrade()

    def data_received(self, data: bytes | memoryview) -> None:
        self._held_bytes += len(data)
        super().data_received(data)
        if self._held_bytes > MAX_HEAD_BYTES:
            self._refuse(*TOO_LONG)

    def on_message_begin(self) -> None:
        self._arriving = True
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._held_bytes = 0
        if len(self.url) + sum(len(name) + len(value) for name, value in self.headers) > MAX_HEAD_BYTES:
            self._refuse(*TOO_LONG)
        elif len(self.pipeline) >= MAX_PIPELINED:
            self._refuse(*TOO_MANY)
        else:
            super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._held_bytes = 0
        # What follows a refusal is thrown away, and earns no more time.
        if self._is_answering():
            self._step_bytes += len(body)
            if self._step_bytes >= STEP_BYTES:
                self._wait_for_client()
            super().on_body(body)

    def on_message_complete(self) -> None:
        self._arriving = False
        if self._is_answering():
            if not self.flow.write_paused:
                self._stop_waiting()
            super().on_message_complete()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        if not self._is_answering() and not self.transport.is_closing():
            self._wait_for_client()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._wait_for_client()

    def resume_writing(self) -> None:
        super().resume_writing()
        if self._is_answering() and not self._arriving:
            self._stop_waiting()

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: Any) -> None:
        self._running = cycle
        cycle.transport = cast(Any, OneWrite(self.transport))
        super()._start_asgi_task(cycle, app)

    def _is_answering(self) -> bool:
        return bool(self.cycle and not self.cycle.response_complete and not self.transport.is_closing())

    def _wait_for_client(self) -> None:
        self._stop_waiting()
        self._step_bytes = 0
        self._deadline = self.loop.call_later(PATIENCE_SECONDS, self._give_up)

    def _stop_waiting(self) -> None:
        if self._deadline:
            self._deadline.cancel()

    def _give_up(self) -> None:
        if self._arriving and not self.transport.get_write_buffer_size():
            self._refuse(*TOO_SLOW)
        else:
            self.transport.abort()

    def _refuse(self, status: int, text: str) -> None:
        if not self.transport.is_closing():
            head = f"content-type: text/plain\r\ncontent-length: {len(text)}\r\nconnection: close\r\n\r\n"
            self.transport.write(STATUS_LINE[status] + (head + text).encode())
            self.transport.close()
            self._tell_application()

    def _tell_application(self) -> None:
        if self._running and not self._running.response_complete:
            self._running.disconnected = True
            self._running.message_event.set()
