"""Grace, hosting and the sweep, through real sockets on a clock that can jump."""

import asyncio
from datetime import timedelta

from asgiref.sync import sync_to_async
from django.utils import timezone

from rooms import housekeeping, sweep
from rooms.models import RoomRecord
from tests.rooms.test_joining import names, presence, reason
from tests.support.waiting import eventually


async def test_a_dropped_player_has_thirty_seconds(stage, party):
    room = await party(stage, "collector")
    ada, bo = await room.players("Ada", "Bo")
    ada.reset()
    await bo.until(lambda: presence(bo, "Ada") == "away")
    seats = stage.registry.rooms[room.code].seats
    stage.clock.advance(seats.away_since_ms[ada.seat] + 29_900 - stage.clock.now_ms())
    assert len(seats) == 2
    stage.clock.advance(1100)
    assert len(seats) == 1
    await bo.until(lambda: names(bo) == ["Bo"])
    assert await reason(await room.socket(), "join", token=ada.token) == "BAD_TOKEN"


async def test_a_replaced_socket_that_later_times_out_leaves_its_player_here(stage, party):
    room = await party(stage, "collector")
    old = await room.player("Ada")
    old.socket.transport.pause_reading()
    await room.back(old)
    stage.clock.advance(60_000)
    old.reset()
    await old.until(lambda: old.closed)
    assert presence(await room.screen(), "Ada") == "here"


async def test_a_silent_socket_is_dropped(stage, party, settings):
    room = await party(stage, "collector")
    ada = await room.player("Ada")
    ada.socket.transport.pause_reading()
    settings.SILENCE_SECONDS = 15
    seats = stage.registry.rooms[room.code].seats
    stage.clock.advance(21_000)
    await eventually(lambda: seats.away_since_ms)
    ada.reset()


async def test_a_server_that_stood_still_drops_nobody(stage, party, settings):
    room = await party(stage, "collector")
    ada = await room.player("Ada")
    await ada.until(lambda: sum(message["type"] == "ping" for message in ada.messages) == 5)
    await ada.ok("set_ready", ready=False)
    settings.SILENCE_SECONDS = 15
    stage.clock.stall(60_000)
    stage.clock.advance(0)
    await ada.ok("set_ready", ready=False)
    assert presence(await room.screen(), "Ada") == "here"


async def test_hosting_passes_on_when_the_host_has_gone(stage, party):
    room = await party(stage, "collector")
    ada = await room.player("Ada")
    stage.clock.advance(120_000)
    assert await reason(ada, "lock", locked=True) == "NOT_HOST"
    host = await room.host()
    stage.clock.advance(2000)
    await host.close()
    await eventually(lambda: len(stage.registry.rooms[room.code].connections) == 1)
    stage.clock.advance(20_000)
    assert await reason(ada, "lock", locked=True) == "NOT_HOST"
    stage.clock.advance(12_000)
    await ada.ok("lock", locked=True)


async def test_the_sweep_closes_an_idle_room_and_spares_one_nobody_has_reached(stage, party):
    idle, unreached, watched = [await party(stage, "collector") for _ in range(3)]
    await watched.screen()
    await (await idle.player("Ada")).ok("leave")
    stage.clock.advance(sweep.EMPTY_MS + 2000)
    await eventually(lambda: idle.code not in stage.registry.rooms)
    await sync_to_async(housekeeping.run)()
    assert await reason(await idle.socket(), "join", name="Bo") == "GAME_NOT_ACTIVE"
    assert (await asyncio.to_thread(stage.fetch, f"/{idle.code}"))[0] == 410
    await unreached.player("Bo")
    await watched.player("Bo")


async def test_old_rooms_are_deleted_in_the_end(stage, party):
    forgotten, recent = [await party(stage, "collector") for _ in range(2)]
    await RoomRecord.objects.filter(code=forgotten.code).aupdate(saved_at=timezone.now() - timedelta(days=8))
    await sync_to_async(housekeeping.run)()
    assert [record.code async for record in RoomRecord.objects.all()] == [recent.code]


async def test_a_stand_in_host_cannot_pair_a_phone_and_steps_down_when_the_host_is_back(stage, party):
    room = await party(stage, "collector")
    host, ada = await room.host(), await room.player("Ada")
    await host.ok("leave")
    stage.clock.advance(33_000)
    await ada.until(lambda: ada.me["host"])
    assert await reason(ada, "pair_open") == "NOT_HOST"
    await room.host()
    assert await reason(ada, "lock", locked=True) == "NOT_HOST"


async def test_a_match_does_not_start_while_someone_who_is_not_ready_reloads(stage, party):
    room = await party(stage, "trainheist")
    ada, bo = await room.players("Ada", "Bo")
    await ada.ok("set_ready")
    bo.reset()
    await ada.until(lambda: presence(ada, "Bo") == "away")
    stage.clock.advance(5000)
    live = stage.registry.rooms[room.code]
    assert not (live.starting or live.playing)
    await (await room.back(bo)).ok("set_ready")
    await ada.phase("playing")


async def test_a_match_that_plays_itself_out_after_everyone_has_gone_is_abandoned(stage, party):
    room = await party(stage, "trainheist")
    host, players = await room.host(), await room.players("Ada", "Bo")
    await host.ok("start_match")
    for player in players:
        player.reset()
    await host.until(lambda: presence(host, "Ada") == presence(host, "Bo") == "away")
    stage.clock.advance(40_000)
    assert stage.registry.rooms[room.code].playing
    stage.clock.advance(400_000)
    await host.until(lambda: host.room["outcome"] == "ABANDONED")
    assert host.room["night"]["standings"] == []
