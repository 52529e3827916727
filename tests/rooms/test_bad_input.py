import asyncio
import json

import pytest
from websockets.exceptions import InvalidStatus

from tests.rooms.test_joining import presence

JUNK = [
    '{"type": "jo',
    "",
    "null",
    "[]",
    '{"type": 7}',
    '{"type": "dance"}',
    '{"type": "collect", "match": 1, "orb": "1"}',
    '{"type": "input", "match": 1, "dx": NaN, "dy": 0}',
    '{"type": "input", "match": 1, "dx": 1e999, "dy": 0}',
    '{"type": "join", "name": "\\ud800"}',
    '{"type": "peek", "id": "one"}',
    '{"type": "peek", "x": ' + "[" * 7000,
]


async def started(server, party):
    room = await party(server, "collector")
    ada, bo = await room.player("Ada", host_token=room.host_token), await room.player("Bo")
    await ada.ok("start_match")
    await asyncio.gather(ada.phase("playing"), bo.phase("playing"))
    return room, ada, bo


def refusals(client):
    return [message["reason"] for message in client.messages if message.get("ok") is False]


async def test_junk_gets_a_reason_and_nobody_else_notices(server, party):
    _, ada, bo = await started(server, party)
    before = len(ada.messages)
    for junk in (*JUNK, "x" * 20_000, b"", b"\x00" * 4, b"\xff" * 5, b"\x01" * 50_000):
        await bo.send(junk)
    wrong_type = await bo.request("set_ready", ready="yes")
    assert refusals(bo) == ["BAD_MESSAGE"] * len(JUNK) + ["TOO_LARGE", "BAD_MESSAGE"]
    assert "ready" in wrong_type["message"]
    await ada.ok("lines")
    assert {message["type"] for message in ada.messages[before:]} <= {"ping", "ack"}
    assert not ada.frames


async def test_an_enormous_message_closes_only_its_own_socket(server, party):
    room, ada, bo = await started(server, party)
    await asyncio.gather(bo.send("x" * 2_000_000), return_exceptions=True)
    await ada.until(lambda: presence(ada, "Bo") == "away")
    assert (await room.back(bo)).room["phase"] == "playing"


async def test_a_flood_closes_its_socket(server, party):
    _, ada, bo = await started(server, party)
    await asyncio.gather(*(bo.send(b"\0\1\0\0\0") for _ in range(5000)), return_exceptions=True)
    await ada.until(lambda: presence(ada, "Bo") == "away")
    await bo.until(lambda: bo.closed)
    assert bo.socket.close_code == 4003


async def test_a_request_out_of_turn_is_refused(server, party):
    room = await party(server, "collector")
    stranger, ada = await room.socket(), await room.player("Ada")
    assert (await stranger.request("collect", match=1, orb=0))["reason"] == "NOT_IN_GAME"
    assert (await ada.request("collect", match=1, orb=0))["reason"] == "GAME_NOT_ACTIVE"


async def test_a_socket_opened_by_another_site_is_turned_away(server, party):
    room = await party(server, "collector")
    await room.socket(origin=server.url)
    for origin in ("http://elsewhere.example", "http://127.0.0.1:1", "null", "http://["):
        with pytest.raises(InvalidStatus, match=r"40[03]"):
            await room.socket(origin=origin)


async def test_no_message_carries_another_clients_token(server, party):
    room, ada, bo = await started(server, party)
    screen, back = await room.screen(), await room.back(bo)
    heard = json.dumps(bo.messages + back.messages + screen.messages)
    assert ada.token not in heard
    assert room.host_token not in heard
    assert "seed" not in heard
