"""One process's conversation with another: nothing lost, doubled or reordered, though Redis may do all three.

Notes are numbered and kept until the other side confirms them. One that arrives out of turn is ignored, and
whatever stays unconfirmed is sent again. Nothing here reads a clock or touches Redis.
"""

from collections import deque
from itertools import islice

from msgspec import Struct

RESEND_SECONDS = 0.3
# Past this the backlog is dropped, along with the sockets that it was for.
MAX_BACKLOG_BYTES = 32 * 1024 * 1024
MAX_BATCH_BYTES = 512 * 1024
NOTE_BYTES = 100


class Note(Struct, array_like=True, tag=True):
    @property
    def size(self) -> int:
        return NOTE_BYTES


class Knock(Note):
    """Asks only to be confirmed."""


class Opened(Note):
    """From a socket's process to its room's owner, as are the next two."""

    socket: int
    path: str
    scheme: str
    client: tuple[str, int] | None
    cookies: dict[str, str]
    routed: bool
    hops: int


class Said(Note):
    socket: int
    data: bytes
    binary: bool

    @property
    def size(self) -> int:
        return NOTE_BYTES + len(self.data)


class HungUp(Note):
    socket: int


class Told(Note):
    """From the owner, as is the next. A broadcast crosses once, however many sockets it is for."""

    sockets: list[int]
    data: bytes
    binary: bool

    @property
    def size(self) -> int:
        return NOTE_BYTES + len(self.data)


class Closed(Note):
    socket: int
    code: int


AnyNote = Knock | Opened | Said | HungUp | Told | Closed


class Batch(Struct, array_like=True):
    sender: str
    receiver: str
    # The number of the first note here, and of the oldest that the sender could still send again.
    first: int = 0
    oldest: int = 0
    # How many of the receiver's notes the sender has had.
    confirmed: int = 0
    notes: list[AnyNote] = []
    # The sender has stopped, and its rooms are free.
    farewell: bool = False


class Link:
    def __init__(self, own_name: str, peer: str) -> None:
        self.peer = peer
        # The number of the oldest note that is not confirmed, and so of the first in the backlog.
        self.oldest = 0
        # Since when the peer has confirmed nothing that it was sent.
        self.waiting_since: float | None = None
        self._own_name = own_name
        self._backlog: deque[AnyNote] = deque()
        self._backlog_bytes = 0
        self._sent = self._ever_sent = self._received = self._told_received = 0
        self._resend_at = 0.0

    @property
    def next_number(self) -> int:
        return self.oldest + len(self._backlog)

    @property
    def has_news(self) -> bool:
        return self._sent < self.next_number

    @property
    def settled(self) -> bool:
        """Everything is confirmed, both ways."""
        return not self._backlog and self._told_received == self._received

    @property
    def overflowing(self) -> bool:
        return self._backlog_bytes > MAX_BACKLOG_BYTES

    def put(self, note: AnyNote) -> None:
        self._backlog.append(note)
        self._backlog_bytes += note.size

    def tell(self, socket: int, data: bytes, *, binary: bool) -> None:
        last = self._backlog[-1] if self._ever_sent < self.next_number else None
        if type(last) is Told and last.data is data:
            last.sockets.append(socket)
        else:
            self.put(Told([socket], data, binary))

    def drop_backlog(self) -> None:
        """The peer learns of the hole from the knock that follows it."""
        self._forget(self.next_number)
        self.put(Knock())

    def is_due(self, now: float) -> bool:
        """Whether to send even with nothing new: to confirm, or because the peer has not."""
        if self._backlog and now >= self._resend_at:
            self._sent = self.oldest
        return self.has_news or self._told_received != self._received

    def take(self, now: float) -> Batch:
        first, notes, size = self._sent, [], 0
        for note in islice(self._backlog, first - self.oldest, None):
            notes.append(note)
            if (size := size + note.size) > MAX_BATCH_BYTES:
                break
        if notes and first == self.oldest:
            self._resend_at = now + RESEND_SECONDS
            self.waiting_since = self.waiting_since or now
        self._sent += len(notes)
        self._ever_sent = max(self._ever_sent, self._sent)
        self._told_received = self._received
        return Batch(self._own_name, self.peer, first, self.oldest, self._received, notes)

    def receive(self, batch: Batch, now: float) -> tuple[list[AnyNote], bool]:
        """The notes that are next in turn, and whether some before them are gone for good."""
        if batch.confirmed > self.oldest:
            self._forget(batch.confirmed)
            self.waiting_since = now if self._backlog else None
            self._resend_at = now + RESEND_SECONDS
        hole = batch.oldest > self._received
        self._received = max(self._received, batch.oldest)
        if batch.notes and batch.first < self._received:
            # They were sent again, so the last confirmation may have been lost.
            self._told_received = -1
        notes = batch.notes[self._received - batch.first :] if batch.first <= self._received else []
        self._received += len(notes)
        return notes, hole

    def _forget(self, number: int) -> None:
        while self.oldest < number:
            self._backlog_bytes -= self._backlog.popleft().size
            self.oldest += 1
        self._sent, self._ever_sent = max(self._sent, number), max(self._ever_sent, number)
