"""How large requests' bodies may be. Django takes in a whole one before any view can refuse it."""

import contextlib
from collections.abc import Awaitable, Callable, Iterator
from typing import Any

KB, MB = 1024, 1024 * 1024
SMALL_BYTES = 64 * KB
# Each has a megabyte to spare, for the form around a file.
FILE_BYTES, BULK_BYTES = 21 * MB, 201 * MB
# An export holds a whole set's media, and an admin page can carry several files.
BULK_PATHS = ("/sets/import/", "/admin/sets/")
# Of all the requests in hand together. Small ones do not count, so uploads cannot keep a room from opening.
IN_HAND_BYTES = 2 * BULK_BYTES

Receive = Callable[[], Awaitable[Any]]


class Excess(Exception):
    def __init__(self, status: int, text: str) -> None:
        super().__init__(text)
        self.status = status


def _check_size(path: str, size: int) -> None:
    if path.startswith("/api/"):
        limit, stated = SMALL_BYTES, f"{SMALL_BYTES // KB} KB"
    else:
        limit = BULK_BYTES if path.startswith(BULK_PATHS) else FILE_BYTES
        stated = f"{limit // MB - 1} MB"
    if size > limit:
        raise Excess(413, f"That upload is too large. The limit is {stated}.")


class Bodies:
    def __init__(self) -> None:
        self._in_hand = 0

    @contextlib.contextmanager
    def counting(self, path: str, declared: str, receive: Receive) -> Iterator[Receive]:
        """Gives a `receive` that raises `Excess`, since a chunked body declares no length."""
        received = counted = 0

        async def counting_receive() -> Any:
            nonlocal received, counted
            message = await receive()
            received += len(message.get("body", b""))
            if received > SMALL_BYTES:
                _check_size(path, received)
                self._in_hand += received - counted
                counted = received
                if self._in_hand > IN_HAND_BYTES and message["type"] == "http.request":
                    raise Excess(503, "The server is busy with other uploads. Try again in a minute.")
            return message

        if declared.isdecimal():
            _check_size(path, int(declared))
        try:
            yield counting_receive
        finally:
            self._in_hand -= counted
