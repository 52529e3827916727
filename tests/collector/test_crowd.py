"""With enough sockets, a process reads Collector's together on a beat. Players must not be able to tell."""

import asyncio
import struct
from socket import SO_LINGER, SOL_SOCKET

from websockets.frames import Frame, Opcode

from collector.rules import frames
from rooms.sockets.intake import CROWD
from tests.rooms.test_joining import presence


async def crowd_of(server, party):
    rooms = [await party(server, "collector", seats=32) for _ in range(CROWD // 32)]
    return [player for room in rooms for player in await room.players(*(f"P{n}" for n in range(32)))]


async def test_every_socket_is_heard_as_a_crowd_gathers_and_thins(server, party):
    room = await party(server, "collector")
    host, (ada, bo) = await room.host(), await room.players("Ada", "Bo")
    await host.ok("start_match")

    async def turn(seq):
        await ada.send(frames.INPUT_MESSAGE.pack(1, seq, 127, 0))
        await bo.until(lambda: any(frame.endswith(bytes([127, 0, seq])) for frame in bo.frames))

    await turn(1)
    crowd = await crowd_of(server, party)
    await turn(2)
    # Too long for the short cut, and then enough at once to need several reads.
    assert (await bo.request("collect", match=1, orb=-1, padding="x" * 5000))["ok"] is False
    acks = await asyncio.gather(*(player.request("probe", padding="x" * 8000) for player in crowd * 3))
    assert all(ack["ok"] for ack in acks)
    await asyncio.gather(*(player.close() for player in crowd))
    await turn(3)


async def test_a_close_and_a_reset_are_both_noticed_in_a_crowd(server, party):
    await crowd_of(server, party)
    room = await party(server, "collector")
    host, (ada, bo) = await room.host(), await room.players("Ada", "Bo")
    await ada.close()
    bo.socket.transport.get_extra_info("socket").setsockopt(SOL_SOCKET, SO_LINGER, struct.pack("ii", 1, 0))
    bo.reset()
    await host.until(lambda: presence(host, "Ada") == presence(host, "Bo") == "away", seconds=5)
    await room.player("Cy")


async def test_a_socket_that_breaks_its_reader_stops_no_timer(own_server, party):
    await crowd_of(own_server, party)
    room = await party(own_server, "collector")
    host, (ada, bo) = await room.host(), await room.players("Ada", "Bo")
    # uvicorn raises when it has to refuse a message on a socket that has already said goodbye.
    last_words = Frame(Opcode.TEXT, b"\xff"), Frame(Opcode.CLOSE, b"")
    ada.socket.transport.write(b"".join(frame.serialize(mask=True) for frame in last_words))
    await host.until(lambda: presence(host, "Ada") == "away", seconds=5)
    await bo.ok("probe")
    assert "A timer failed" not in own_server.log.read_text()
