"""uvicorn sends an answer's head and body apart: two system calls and two packets for each small file."""

import asyncio


class OneWrite:
    """One answer's transport. Its first write waits for the second, but only until the loop next turns."""

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport, self.is_closing = transport, transport.is_closing
        self._head, self._begun = b"", False

    def write(self, data: bytes) -> None:
        if self._begun:
            self._transport.write(self._head + data)
            self._head = b""
        else:
            self._head, self._begun = data, True
            asyncio.get_running_loop().call_soon(self._flush)

    def close(self) -> None:
        self._flush()
        self._transport.close()

    def _flush(self) -> None:
        if self._head and not self.is_closing():
            self.write(b"")
