"""The short cut must be invisible: any bytes, split anywhere, read the same as through websockets alone."""

import asyncio
import itertools
from random import Random

import pytest
import uvicorn
from uvicorn.server import ServerState
from websockets.client import ClientProtocol
from websockets.frames import Close, Frame, Opcode
from websockets.uri import parse_uri

from config.protocol import DirectProtocol
from rooms.sockets.outbox import DIRECT, STARTED, Packet
from tests.support.waiting import eventually

MAX_SIZE = 100_000


def frame(opcode, data=b"", *, fin=True, mask=True):
    return Frame(opcode, data, fin).serialize(mask=mask)


def whole(message):
    return frame(Opcode.TEXT, message.encode()) if isinstance(message, str) else frame(Opcode.BINARY, message)


class Wire(asyncio.Transport):
    """Joins a client's parser to the server's protocol, so that the test decides where each read ends."""

    def __init__(self):
        super().__init__()
        self.client = ClientProtocol(parse_uri("ws://localhost/"))
        self.heard, self.shortcuts, self.ended = [], 0, None
        self.written = []
        self.slow_work = asyncio.Event()
        self._closing = False
        options = {"ws_max_size": MAX_SIZE, "ws_ping_interval": None, "log_config": None}
        config = uvicorn.Config(self._application, interface="asgi3", proxy_headers=False, **options)
        self.protocol = DirectProtocol(config, ServerState(), {})

    async def read(self, *pieces):
        for piece in pieces:
            self.protocol.data_received(piece)
            await asyncio.sleep(0)

    def write(self, data):
        if data:
            self.written.append(data)
            self.client.receive_data(data)

    def close(self):
        if not self._closing:
            self._closing = True
            asyncio.get_running_loop().call_soon(self.protocol.connection_lost, None)

    abort = close

    def is_closing(self):
        return self._closing

    def pause_reading(self):
        pass

    resume_reading = pause_reading

    def _hear(self, message):
        self.heard.append(message)
        return self.slow_work.wait() if message == "slow" else None

    def _hear_directly(self, message):
        self.shortcuts += 1
        return self._hear(message)

    async def _application(self, scope, receive, send):
        await receive()
        await send({"type": "websocket.accept"})
        listen = scope["extensions"][DIRECT]["listen"]
        while (event := await listen(self._hear_directly))["type"] == "websocket.receive":
            if slow := event.get(STARTED) or self._hear(event.get("text", event.get("bytes"))):
                await slow
        self.ended = event["code"]


@pytest.fixture
async def wire():
    wire = Wire()
    wire.protocol.connection_made(wire)
    wire.client.send_request(wire.client.connect())
    await wire.read(*wire.client.data_to_send())
    await eventually(wire.client.events_received)
    yield wire
    wire.close()
    await eventually(lambda: wire.ended)


async def test_short_messages_take_the_short_cut_however_many_share_a_read(wire):
    messages = [b"", "", b"\x01\x02", "美咲", bytes(125), "x" * 125]
    await wire.read(b"".join(map(whole, messages)))
    assert (wire.heard, wire.shortcuts) == (messages, 6)


@pytest.mark.parametrize("size", [126, 65_535, 65_536])
async def test_the_short_cut_comes_back_after_a_long_message(wire, size):
    await wire.read(whole(bytes(size)), whole("after"))
    assert (wire.heard, wire.shortcuts) == ([bytes(size), "after"], 1)


async def test_a_frame_is_read_wherever_it_is_split(wire):
    data = whole("héllo")
    for at in range(1, len(data)):
        await wire.read(data[:at], data[at:])
    assert wire.heard == ["héllo"] * (len(data) - 1)


async def test_the_rest_of_a_message_is_never_taken_for_a_frame(wire):
    inner = whole("inner")
    await wire.read(bytes([0x82, 0x80 | len(inner), 0, 0, 0, 0]), inner)
    assert wire.heard == [inner]


async def test_fragments_are_joined_around_a_ping_and_inside_a_character(wire):
    text = "美".encode()
    await wire.read(
        frame(Opcode.TEXT, text[:1], fin=False), frame(Opcode.PING, b"?"), frame(Opcode.CONT, text[1:])
    )
    assert wire.heard == ["美"]
    assert [(event.opcode, event.data) for event in wire.client.events_received()] == [(Opcode.PONG, b"?")]


async def test_messages_wait_their_turn_behind_slow_work(wire):
    await wire.read(whole("slow") + whole("second"), whole("third"))
    assert wire.heard == ["slow"]
    wire.slow_work.set()
    await eventually(lambda: len(wire.heard) == 3)
    assert wire.heard == ["slow", "second", "third"]


@pytest.mark.parametrize("seed", range(10))
async def test_any_mixture_split_anywhere_arrives_whole_and_in_order(wire, seed):
    random, messages, data, ends = Random(seed), [], b"", set()
    for _ in range(200):
        messages.append(message := random.randbytes(random.choice((0, 5, 5, 5, 125, 126, 300))))
        if random.random() < 0.1:
            data += frame(Opcode.BINARY, message[:2], fin=False) + frame(Opcode.CONT, message[2:])
        else:
            data += whole(message)
        ends.add(len(data) - random.choice((0, 0, 0, 0, 1, 5)))
    cuts = [0, *sorted(random.sample(sorted(ends), 120)), None]
    for start, end in itertools.pairwise(cuts):
        wire.protocol.data_received(data[start:end])
        if random.random() < 0.7:
            await asyncio.sleep(0)
    await eventually(lambda: len(wire.heard) >= len(messages))
    assert wire.heard == messages
    assert 0 < wire.shortcuts < len(messages)


@pytest.mark.parametrize(
    ("pieces", "code"),
    [
        pytest.param([frame(Opcode.CLOSE, Close(1000, "").serialize())], 1000, id="close"),
        pytest.param([frame(Opcode.TEXT, b"\xff\xfe")], 1007, id="bad UTF-8"),
        pytest.param([whole(bytes(MAX_SIZE + 1))[:20]], 1009, id="oversize, from its header alone"),
        pytest.param([frame(Opcode.TEXT, b"unmasked", mask=False)], 1002, id="no mask"),
        pytest.param([b"\xc1" + whole("x")[1:]], 1002, id="reserved bit"),
        pytest.param([frame(Opcode.TEXT, fin=False), whole("x")], 1002, id="a message inside a message"),
    ],
)
async def test_a_close_or_a_fault_ends_the_socket_and_nothing_after_it_is_heard(wire, pieces, code):
    await wire.read(whole("before") + pieces[0], *pieces[1:], whole("after"))
    await eventually(lambda: wire.ended)
    assert (wire.heard, wire.ended, wire.client.close_rcvd.code) == (["before"], code, code)


async def test_a_close_that_the_client_echoes_is_sent_once(wire):
    wire.protocol.close(4000)
    wire.protocol.close(4001)
    await wire.read(*wire.client.data_to_send())
    await eventually(lambda: wire.ended)
    assert wire.written[-1] == frame(Opcode.CLOSE, Close(4000, "").serialize(), mask=False)
    assert len(wire.written) == 2


@pytest.mark.parametrize("size", [0, 1, 125, 126, 70_000])
@pytest.mark.parametrize("opcode", [Opcode.TEXT, Opcode.BINARY])
def test_a_packet_is_framed_as_websockets_would_frame_it(opcode, size):
    data = b"x" * size
    assert Packet(data, binary=opcode is Opcode.BINARY).frame == frame(opcode, data, mask=False)
