"""Players who chase orbs, the same way whichever server they are on.

The load shares a machine with the server, so it has to be cheap. Every socket is read and counted, but only
the last in each room, the scout, is decoded. Its room steers by what it sees, and delays are measured on it.
"""

import asyncio
import itertools
import math
from collections import deque
from dataclasses import dataclass, field
from random import Random
from typing import ClassVar

from picows import WSFrame, WSListener, WSMsgType, WSTransport, ws_connect

from bench.client import WAIT_SECONDS, clock_ms
from bench.server import Endpoint
from collector.rules.arena import BOOSTED_SPEED, COUNTDOWN_MS, REACH, SPEED, TICK_MS
from collector.rules.movement import STEPS

# Browsers ask for an orb from this far inside their reach.
MARGIN = 10
# An input sent this long before a tick should be in time for it.
TRANSIT_MS = 1
# These players are quicker than people, so they get orbs enough to last the match.
MATCH_SECONDS = 45
ORBS_A_PLAYER = 100


@dataclass
class Tally:
    frames: int = 0
    payload_bytes: int = 0
    inputs: int = 0
    orbs: int = 0
    matches: int = 0
    dropped_sockets: int = 0
    # From an input being sent to another player seeing it.
    delays_ms: list[float] = field(default_factory=list)
    # How much of that came after the next tick was due. Only Shindig says when that is.
    lateness_ms: list[float] = field(default_factory=list)


@dataclass
class Load:
    server: Endpoint
    room_size: int
    turns_a_second: float
    tally: Tally = field(default_factory=Tally)
    rooms: list[Room] = field(default_factory=list)

    async def grow(self, dialect: type[Player], players: int) -> None:
        while len(self.rooms) < players // self.room_size:
            self.rooms.append(room := Room(self, len(self.rooms)))
            async with asyncio.timeout(WAIT_SECONDS):
                for slot in range(self.room_size):
                    room.players.append(player := dialect(room, slot))
                    await player.join()
            # First matches differ in length, so that matches end at a steady rate from the start.
            room.players[0].send_start(5 + len(self.rooms) * 29 % (MATCH_SECONDS + COUNTDOWN_MS // 1000))
            for player in room.players:
                player.wait_to_turn()

    def stop(self) -> None:
        for room in self.rooms:
            for player in room.players:
                player.stop()


class Room:
    def __init__(self, load: Load, number: int) -> None:
        self.load = load
        self.code = str(number)
        self.random = Random(number)
        self.players: list[Player] = []
        self.orbs: dict[int, tuple[int, int]] = {}
        self.playing = False
        self.moves_ms = 0.0
        # Some moment at which a tick was due.
        self.tick_ms: float | None = None

    def began(self) -> None:
        self.playing, self.moves_ms = True, clock_ms() + COUNTDOWN_MS
        self.orbs.clear()
        self.tick_ms = None
        for player in self.players:
            player.unseen.clear()

    def ended(self) -> None:
        self.playing = False
        self.load.tally.matches += 1
        self.players[0].send_start(MATCH_SECONDS)

    def saw(self, sent_ms: float, now_ms: float) -> None:
        tally = self.load.tally
        tally.delays_ms.append(now_ms - sent_ms)
        if self.tick_ms is not None:
            due_ms = sent_ms + TRANSIT_MS + (self.tick_ms - sent_ms - TRANSIT_MS) % TICK_MS
            tally.lateness_ms.append(max(0, now_ms - due_ms))

    def taken(self, orb: int) -> None:
        del self.orbs[orb]
        self.load.tally.orbs += 1


class Player(WSListener):
    """A subclass speaks one server's protocol."""

    # What a socket that is not the scout still has to read, by how it begins.
    always_read: ClassVar[tuple[bytes, ...]]

    def __init__(self, room: Room, slot: int) -> None:
        self.room, self.load, self.slot = room, room.load, slot
        self.name = f"Player {slot}"
        self.scout = slot == room.load.room_size - 1
        self.joined = asyncio.Event()
        # The last place that the scout saw, and the course since.
        self.x = self.y = self.at_ms = 0.0
        self.dx = self.dy = 0
        self.speed = SPEED
        self.unseen: deque[tuple[int, float]] = deque()
        self._seq = 0
        self._stopped = False
        self._loop = asyncio.get_running_loop()
        self.socket: WSTransport | None = None

    async def join(self) -> None:
        raise NotImplementedError

    def read(self, data: bytes) -> None:
        raise NotImplementedError

    def send_start(self, seconds: int) -> None:
        raise NotImplementedError

    def send_input(self, seq: int, dx: int, dy: int) -> None:
        raise NotImplementedError

    def send_collect(self, orb: int) -> None:
        raise NotImplementedError

    async def connect(self, path: str, headers: dict[str, str] | None = None) -> None:
        await ws_connect(lambda: self, f"ws://127.0.0.1:{self.load.server.port}{path}", extra_headers=headers)

    def send(self, message: str | bytes) -> None:
        assert self.socket
        if isinstance(message, str):
            self.socket.send(WSMsgType.TEXT, message.encode())
        else:
            self.socket.send(WSMsgType.BINARY, message)

    def stop(self) -> None:
        self._stopped = True
        if self.socket:
            self.socket.disconnect(graceful=False)

    def on_ws_connected(self, transport: WSTransport) -> None:
        self.socket = transport

    def on_ws_disconnected(self, transport: WSTransport) -> None:
        self.load.tally.dropped_sockets += not self._stopped
        self._stopped = True

    def on_ws_frame(self, transport: WSTransport, frame: WSFrame) -> None:
        if frame.msg_type == WSMsgType.CLOSE:
            return
        data, tally = frame.get_payload_as_bytes(), self.load.tally
        tally.frames += 1
        tally.payload_bytes += len(data)
        if self.scout or data.startswith(self.always_read):
            self.read(data)

    def seen(self, x: float, y: float, seq: int, boosted: bool, now_ms: float) -> None:
        """The scout has this runner's place, and the number of its latest input."""
        self.x, self.y, self.at_ms = x, y, now_ms
        self.speed = BOOSTED_SPEED if boosted else SPEED
        # A snapshot shows only the last of several inputs, and so answers for them all.
        while self.unseen and seq and (seq - self.unseen[0][0]) % 255 < 128:
            sent_ms = self.unseen.popleft()[1]
            if not self.scout:
                self.room.saw(sent_ms, now_ms)

    def wait_to_turn(self) -> float:
        seconds = self.room.random.uniform(0.5, 1.5) / self.load.turns_a_second
        self._loop.call_later(seconds, self._turn)
        return seconds

    def _turn(self) -> None:
        if self._stopped:
            return
        room, now_ms, next_seconds = self.room, clock_ms(), self.wait_to_turn()
        if not (room.playing and room.orbs):
            return
        run = self.speed * max(0, now_ms - max(self.at_ms, room.moves_ms)) / 1000 / STEPS
        here = self.x, self.y = self.x + self.dx * run, self.y + self.dy * run
        distances = map(math.dist, room.orbs.values(), itertools.repeat(here))
        distance, orb = min(zip(distances, room.orbs, strict=True))
        x, y = room.orbs[orb]
        angle = math.atan2(y - self.y, x - self.x)
        self.dx, self.dy, self.at_ms = round(math.cos(angle) * STEPS), round(math.sin(angle) * STEPS), now_ms
        self._seq = self._seq % 255 + 1
        self.unseen.append((self._seq, now_ms))
        self.load.tally.inputs += 1
        self.send_input(self._seq, self.dx, self.dy)
        seconds = (distance - REACH + MARGIN) / self.speed
        if seconds < next_seconds and now_ms > room.moves_ms:
            self._loop.call_later(max(0, seconds), self._collect, orb)

    def _collect(self, orb: int) -> None:
        if not self._stopped and orb in self.room.orbs:
            self.send_collect(orb)
