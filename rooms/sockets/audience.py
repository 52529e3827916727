"""Telling a room's sockets what changed.

A socket gets one `state` message holding only the parts, and the fields of the room, that differ from what it
last got. Shared parts are encoded once a role, and changes that come close together go out as one.
"""

from typing import TYPE_CHECKING

from msgspec import Raw, Struct
from msgspec.json import encode

from rooms.clock import Timer
from rooms.contract import Role
from rooms.sockets import lobby_view
from rooms.sockets.outbox import Feed, Packet

if TYPE_CHECKING:
    from rooms.room import Room
    from rooms.sockets.connection import Connection

# The least time between broadcasts grows with the audience, so their cost a second does not.
GAP_MS = 25
GAP_MS_A_SOCKET = 0.2

NOTHING = b"null"
Fields = dict[str, bytes]


class Sent(Struct, gc=False):
    """What a socket has been told, encoded."""

    room: Fields
    me: bytes
    view: bytes
    private: bytes


UNSENT = Sent({}, b"", b"", b"")


class Audience:
    def __init__(self, room: Room) -> None:
        self._room = room
        self._sent: dict[Connection, Sent] = {}
        # Frames mean nothing until the view that they change has gone out.
        self._following = Feed()
        self._holds = 0
        self._timer: Timer | None = None
        self._timer_ms = self._sent_ms = float("-inf")

    def add(self, connection: Connection) -> None:
        self._sent[connection] = UNSENT
        if not self._holds:
            self._send([connection])

    def remove(self, connection: Connection) -> None:
        self._sent.pop(connection, None)
        self._following.remove(connection.outbox)

    def changed(self, *, urgent: bool = False) -> None:
        gap_ms = 0 if urgent else GAP_MS + GAP_MS_A_SOCKET * len(self._sent)
        when_ms = max(self._room.clock.now_ms(), self._sent_ms + gap_ms)
        if self._timer:
            if self._timer_ms <= when_ms:
                return
            self._timer.cancel()
        self._timer, self._timer_ms = self._room.clock.call_at(when_ms, self._flush), when_ms

    def hold_until_saved(self) -> None:
        def release(_saved: bool) -> None:
            self._holds -= 1
            self.changed(urgent=True)

        self._holds += 1
        self._room.journal.when_saved(release)

    def send_frame(self, frame: bytes) -> None:
        # A frame may mention someone who has only just joined.
        if self._timer:
            self._timer.cancel()
            self._flush()
        self._following.send(frame)

    def _flush(self) -> None:
        self._timer = None
        if not self._holds:
            self._sent_ms = self._room.clock.now_ms()
            # The screen first: everyone is looking at it.
            self._send(sorted(self._sent, key=lambda connection: connection.role == "player"))

    def _send(self, connections: list[Connection]) -> None:
        if runner := self._room.runner:
            runner.guard(lambda: self._send_parts(connections))
        else:
            self._send_parts(connections)

    def _send_parts(self, connections: list[Connection]) -> None:
        room, runner = self._room, self._room.runner
        shared: dict[Role, tuple[Fields, bytes]] = {}
        ranks = {rank.seat: rank for rank in room.header.ending.board} if room.header.ending else {}
        # Whoever followed a real-time match to its end has had everything in its frames.
        followed = runner and runner.real_time and not runner.running
        # By the identity of the old fields and the new, which most sockets share. It keeps the old alive.
        changes: dict[tuple[int, int], tuple[Fields, bytes]] = {}
        for connection in connections:
            role, seat, old = connection.role, connection.seat, self._sent[connection]
            if role not in shared:
                lobby = {name: encode(value) for name, value in lobby_view.of_room(room, role).items()}
                shared[role] = (lobby, runner.view(role) if runner else NOTHING)
            lobby, view = shared[role]
            playing = runner and seat and seat.number in runner.match.cast
            new = self._sent[connection] = Sent(
                lobby,
                encode(lobby_view.of_me(room, connection, ranks)),
                old.view if followed and old.view not in (UNSENT.view, NOTHING) else view,
                runner.private_view(seat.number) if runner and seat and playing else NOTHING,
            )
            if (key := (id(old.room), id(lobby))) not in changes:
                changes[key] = old.room, _room_changes(old.room, lobby)
            news = (
                changes[key][1]
                + (b"" if new.me == old.me else b',"me":' + new.me)
                + (b"" if new.view == old.view else b',"view":' + new.view)
                + (b"" if new.private == old.private else b',"private":' + new.private)
            )
            if news:
                connection.outbox.send(Packet(b'{"type":"state"%b}' % news))
            if old is UNSENT:
                self._following.add(connection.outbox)


def _room_changes(old: Fields, new: Fields) -> bytes:
    changed = {name: Raw(value) for name, value in new.items() if value != old.get(name)}
    return b',"room":' + encode(changed) if changed else b""
