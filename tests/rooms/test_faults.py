"""One room's or one client's trouble stays its own."""

import asyncio
import dataclasses
import signal
import socket
import sqlite3

import pytest
from django.apps import apps
from django.db import OperationalError

from leaderboard.models import Match
from rooms.saving import store
from rooms.sockets import outbox
from tests.rooms.test_bad_input import started
from tests.rooms.test_joining import presence
from tests.support.waiting import eventually


@pytest.mark.parametrize("part", ["apply", "due_at", "view", "result", "frame"])
async def test_rules_that_raise_end_only_their_own_match(stage, party, monkeypatch, part):
    game, cursed = apps.get_app_config("collector"), []
    sound = getattr(game.rules, part)

    def faulty(state, *rest):
        if any(state is other for other in cursed):
            raise ZeroDivisionError
        return sound(state, *rest)

    monkeypatch.setattr(game, "rules", dataclasses.replace(game.rules, **{part: faulty}))
    (room, ada, _), (_, cy, _) = await started(stage, party), await started(stage, party)
    cursed.append(stage.registry.rooms[room.code].runner.match.state)
    await room.screen()
    await ada.until(lambda: ada.room["outcome"] == "FAILED")
    assert (ada.room["phase"], len(ada.room["seats"])) == ("lobby", 2)
    assert (await cy.act("input", dx=1, dy=0))["ok"]
    await cy.until(lambda: cy.frames)
    await started(stage, party)
    await ada.ok("start_match")


async def test_the_final_board_shows_while_the_database_is_down_and_is_stored_once_after(
    stage, party, monkeypatch
):
    room, ada, _ = await started(stage, party)

    def down(*_):
        raise OperationalError("disk I/O error")

    with monkeypatch.context() as outage:
        outage.setattr(store, "write", down)
        assert (await ada.ok("lock", locked=True))["saved"] is False
        await ada.until(lambda: ada.me["saving"] is False)
        stage.clock.advance(95_000)
        await ada.phase("over")
        assert [row["name"] for row in ada.room["board"]] == ["Ada", "Bo"]
        assert await Match.objects.acount() == 0
    await ada.until(lambda: ada.me["saving"])
    await eventually(lambda: stage.registry.rooms[room.code].journal.clean)
    assert await Match.objects.acount() == 1


async def stops_reading(room, name):
    """A host whose socket has the smallest buffer, so that what it is sent backs up in the server."""
    raw = socket.socket()
    raw.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    raw.connect(("127.0.0.1", room.server.port))
    deaf = await (await room.socket(sock=raw)).join(name=name)
    deaf.socket.transport.pause_reading()
    return deaf


async def test_a_client_that_stops_reading_is_cut_off_and_its_room_keeps_time(server, party):
    room, ada, _ = await started(server, party)
    deaf = await stops_reading(room, "Deaf")
    # Each of these is answered with a refusal that quotes it.
    big = {"type": "x" * 8000}
    for _ in range(outbox.MAX_UNREAD_BYTES // 8000 + 20):
        await asyncio.gather(deaf.send(big), return_exceptions=True)
    await ada.until(lambda: presence(ada, "Deaf") == "away", seconds=10)
    assert (await ada.act("input", dx=1, dy=0))["ok"]
    await ada.until(lambda: ada.frames)
    deaf.reset()


async def test_a_client_that_stops_reading_does_not_hold_up_shutdown(own_server, party):
    room, ada, _ = await started(own_server, party)
    deaf = await stops_reading(room, "Deaf")
    for _ in range(240):
        await deaf.send({"type": "x" * 8000})
    await ada.ok("lines")
    await asyncio.to_thread(own_server.stop)
    assert "timeout graceful shutdown" not in own_server.log.read_text()
    deaf.reset()


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
async def test_after_a_restart_the_room_and_its_match_are_back(own_server, party, how):
    room, ada, bo = await started(own_server, party)
    await ada.ok("add_bot", once="only-one")
    await ada.ok("rename_seat", seat=bo.seat, name="Bob")
    match = ada.room["match"]
    await asyncio.to_thread(own_server.stop, how)
    await asyncio.to_thread(own_server.start)
    ada = await room.back(ada)
    await ada.ok("add_bot", once="only-one")
    screen = await room.screen()
    assert (screen.room["phase"], screen.room["match"]["id"]) == ("playing", match["id"])
    assert len(screen.room["seats"]) == len(screen.view["runners"]) == 3
    assert presence(screen, "Bob") == "away"
    # The bot plays on.
    await screen.until(lambda: screen.frames)


async def test_tokens_are_stored_only_as_hashes(own_server, party):
    room = await party(own_server, "collector")
    ada = await room.player("Ada", device="a-device-cookie", host_token=room.host_token)
    database = sqlite3.connect(own_server.data_dir / "shindig.sqlite3")
    stored = repr(
        [database.execute(f"SELECT * FROM rooms_{t}").fetchall() for t in ("roomrecord", "journalbatch")]
    )
    database.close()
    assert "Ada" in stored
    assert not any(secret in stored for secret in (ada.token, room.host_token, "a-device-cookie"))
