"""What each server's own browser client would put on the wire, and enough decoding to steer by."""

import asyncio
import json
import struct
from typing import Any

import msgspec

from bench.client import clock_ms
from bench.collector_load import ORBS_A_PLAYER, Player, Room
from collector.rules import frames
from rooms.identity.devices import COOKIE


class ShindigPlayer(Player):
    always_read = (b'{"type":"ping"', b'{"type":"ack","id":1,')
    match = _next_orb = _seconds = _began_ms = 0

    async def join(self) -> None:
        room, host_token = self.room, None
        if self.slot == 0:
            room.code, host_token = await asyncio.to_thread(
                self.load.server.new_room, "collector", seats=self.load.room_size, orbs_a_player=ORBS_A_PLAYER
            )
        # With a device, as a browser has, its results go on the leaderboard.
        await self.connect(f"/ws/collector/{room.code}/", {"Cookie": f"{COOKIE}={room.code}{self.slot}"})
        self.send(json.dumps({"type": "join", "id": 1, "name": self.name, "host_token": host_token}))
        await self.joined.wait()

    def send_start(self, seconds: int) -> None:
        if seconds != self._seconds:
            self._seconds = seconds
            self.send(json.dumps({"type": "configure", "settings": {"seconds": seconds}}))
        self.send('{"type":"start_match","id":2}')

    def send_input(self, seq: int, dx: int, dy: int) -> None:
        self.send(frames.INPUT_MESSAGE.pack(self.match, seq, dx, dy))

    def send_collect(self, orb: int) -> None:
        self.send(f'{{"type":"collect","orb":{orb},"match":{self.match}}}')

    def read(self, data: bytes) -> None:
        if not data.startswith(b'{"type":'):
            self._read_frame(data)
            return
        message = msgspec.json.decode(data)
        if message["type"] == "ping":
            self.send(f'{{"type":"pong","n":{message["n"]},"clock":{clock_ms()}}}')
            if self.scout and self._began_ms and message["offset"] is not None:
                self.room.tick_ms = self._began_ms - message["offset"]
        elif message["type"] == "state":
            self._read_state(message)
        elif message.get("id") == 1 and message["ok"]:
            self.joined.set()

    def _read_state(self, state: dict[str, Any]) -> None:
        room, lobby = self.room, state.get("room", {})
        if lobby.get("phase") == "over" and room.playing:
            room.ended()
        elif lobby.get("phase") == "playing" and not room.playing:
            room.began()
            room.orbs.update({int(orb): (x, y) for orb, (x, y, _) in state["view"]["orbs"].items()})
            self._next_orb, self._began_ms = state["view"]["next_orb"], lobby["match"]["began"]
            for player, (_, x, y, *_) in zip(room.players, state["view"]["runners"].values(), strict=True):
                assert isinstance(player, ShindigPlayer)
                player.match = lobby["match"]["number"]
                player.seen(x, y, 0, False, clock_ms())

    def _read_frame(self, frame: bytes) -> None:
        room, at, now_ms = self.room, 0, clock_ms()
        while at < len(frame):
            kind = frame[at] & 0xE0
            if kind == frames.TAKEN:
                room.taken(frames.TAKEN_RECORD.unpack_from(frame, at)[1])
                at += frames.TAKEN_RECORD.size
            elif kind == frames.REPLACED:
                _, orbs, high, low = frames.REPLACED_RECORD.unpack_from(frame, at)
                room.taken(orbs % 2**frames.ORB_BITS)
                room.orbs[self._next_orb] = divmod(high << 8 | low, 4096)
                self._next_orb += 1
                at += frames.REPLACED_RECORD.size
            else:
                head, _, high, low, _, _, seq = frames.COURSE_RECORD.unpack_from(frame, at)
                player, (x, y) = room.players[head & 0x1F], divmod(high << 8 | low, 4096)
                # The place is where the turn was made.
                turned_ms = player.at_ms if player.unseen else now_ms
                player.seen(x, y, seq, bool(kind & frames.BOOST), now_ms)
                player.at_ms = turned_ms
                at += frames.COURSE_RECORD.size


class SocketIoPlayer(Player):
    """Engine.IO's 0 opens and 2 is a ping. Socket.IO's 40 connects and 42 is an event."""

    always_read = (b"0", b"2", b"40")

    async def join(self) -> None:
        await self.connect("/socket.io/?EIO=4&transport=websocket")
        await self.joined.wait()

    def send_start(self, seconds: int) -> None:
        self.send(f'42["start",{seconds}]')

    def send_input(self, seq: int, dx: int, dy: int) -> None:
        self.send(f'42["input",{{"dx":{dx},"dy":{dy},"seq":{seq}}}]')

    def send_collect(self, orb: int) -> None:
        self.send(f'42["collect",{orb}]')

    def read(self, data: bytes) -> None:
        room = self.room
        if data.startswith(b"42"):
            self._read_event(*msgspec.json.decode(data[2:]))
        elif data.startswith(b"40"):
            self.joined.set()
        elif data.startswith(b"0"):
            self.send("40" + json.dumps({"code": room.code, "name": self.name}))
        elif data == b"2":
            self.send("3")

    def _read_event(self, event: str, body: Any) -> None:
        room, now_ms = self.room, clock_ms()
        if event == "state":
            for player, runner in zip(room.players, body["runners"], strict=True):
                player.seen(runner["x"], runner["y"], runner["seq"], "boost" in runner, now_ms)
            for orb in body.get("dropped", ()):
                room.orbs[orb["id"]] = orb["x"], orb["y"]
            for orb in body.get("taken", ()):
                room.taken(orb["id"])
        elif event == "match":
            room.began()
        elif event == "over":
            room.ended()


JOIN_ROOM, ROOM_DATA, ROOM_STATE, ROOM_PATCH = 10, 13, 14, 15
SWITCH, ADD, DELETE, CLEAR = 255, 128, 64, 10
# The sizes of the fields in bench/peers/colyseus.js. An orb's are the first three of a runner's.
FIELD_BYTES = (2, 2, 1, 2, 1, 1)
WIDE_NUMBERS = {0xCC: struct.Struct("<B"), 0xCD: struct.Struct("<H"), 0xCE: struct.Struct("<I")}


class ColyseusPlayer(Player):
    always_read = (bytes([JOIN_ROOM]),)

    def __init__(self, room: Room, slot: int) -> None:
        super().__init__(room, slot)
        # By reference number: the names of the two maps, and what each of their entries is.
        self._maps: dict[int, str] = {}
        self._entries: dict[int, tuple[str, int, list[int]]] = {}
        self._orb_at_index: dict[int, int] = {}

    async def join(self) -> None:
        room = self.room
        way = f"joinById/{room.code}" if self.slot else "create/collector"
        options = {"name": self.name, "seats": self.load.room_size}
        seat = await asyncio.to_thread(self.load.server.json, f"/matchmake/{way}", options)
        room.code = seat["roomId"]
        await self.connect(f"/{seat['processId']}/{room.code}?sessionId={seat['sessionId']}")
        await self.joined.wait()

    def send_start(self, seconds: int) -> None:
        self._send("start", seconds)

    def send_input(self, seq: int, dx: int, dy: int) -> None:
        self._send("input", {"dx": dx, "dy": dy, "seq": seq})

    def send_collect(self, orb: int) -> None:
        self._send("collect", orb)

    def _send(self, kind: str, body: object) -> None:
        self.send(b"%c%b%b" % (ROOM_DATA, msgspec.msgpack.encode(kind), msgspec.msgpack.encode(body)))

    def read(self, data: bytes) -> None:
        if data[0] in (ROOM_STATE, ROOM_PATCH):
            self._read_patch(data)
        elif data[0] == JOIN_ROOM:
            self.send(bytes([JOIN_ROOM]))
            self.joined.set()
        elif data.startswith(b"match", 2):
            self.room.began()
        elif data.startswith(b"over", 2):
            self.room.ended()

    def _read_patch(self, data: bytes) -> None:
        at, ref, end, now_ms = 1, 0, len(data), clock_ms()
        while at < end:
            if data[at] == SWITCH:
                ref, at = _number(data, at + 1)
            elif ref in self._entries:
                owner, key, fields = self._entries[ref]
                while at < end and data[at] != SWITCH:
                    index = data[at] & 63
                    wide = FIELD_BYTES[index] == 2
                    fields[index] = data[at + 1] | data[at + 2] << 8 if wide else data[at + 1]
                    at += 2 + wide
                if owner == "runners":
                    self.room.players[key].seen(fields[0], fields[1], fields[2], bool(fields[4]), now_ms)
                else:
                    self.room.orbs[key] = fields[0], fields[1]
            elif ref:
                at = self._read_map_change(self._maps[ref], data, at)
            else:
                name = ("runners", "orbs")[data[at] & 63]
                number, at = _number(data, at + 1)
                self._maps[number] = name

    def _read_map_change(self, owner: str, data: bytes, at: int) -> int:
        operation = data[at]
        if operation == CLEAR:
            return at + 1
        index, at = _number(data, at + 1)
        if operation & DELETE:
            self.room.taken(self._entries.pop(self._orb_at_index.pop(index))[1])
        if operation & ADD:
            key_end = at + 1 + (data[at] & 31)
            key = int(data[at + 1 : key_end])
            ref, at = _number(data, key_end)
            self._entries[ref] = owner, key, [0] * len(FIELD_BYTES)
            if owner == "orbs":
                self._orb_at_index[index] = ref
        return at


def _number(data: bytes, at: int) -> tuple[int, int]:
    if data[at] < 128:
        return data[at], at + 1
    wide = WIDE_NUMBERS[data[at]]
    return wide.unpack_from(data, at + 1)[0], at + 1 + wide.size
