"""One process on SQLite, with no Redis."""

import asyncio
import contextlib
import http.client
import resource
import signal
import sys
import time

import psutil
import pytest
from playwright.async_api import expect

from bench.buzz_studio import advance_to, sees
from buzzr.rules.question import ARMING_MS
from tests.cluster.parties import PLAN, heist, plan, quiz, refusal, saved, sqlite_of
from tests.support.waiting import eventually


@pytest.fixture(scope="module")
def lone(make_server):
    with make_server() as server:
        yield server


async def restart(server, how):
    await asyncio.to_thread(server.stop, how)
    await asyncio.to_thread(server.start)


def match_time(client):
    return client.joined["now"] - client.room["match"]["began"]


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
async def test_every_room_is_back_after_a_restart_and_nobody_has_lost_time(lone, party, how):
    train, studio = await party(lone, "trainheist", planning_seconds=60), await party(lone, "buzzr")
    arena = await party(lone, "collector")
    runner = await arena.player("Ada", host_token=arena.host_token)
    await runner.ok("start_match")
    _, bandit = await heist(train, lone)
    await plan(bandit)
    host, *phones = await quiz(studio, lone)
    await advance_to(host, "open")
    await saved(host, "adjust", match=1, side=phones[0].seat, points=5, once="bonus")

    async def well_under_way():
        return (before := match_time(await arena.screen())) > 2500 and before

    await asyncio.sleep(2.5)
    before = await eventually(well_under_way)
    await restart(lone, how)

    assert before - 2000 <= match_time(await arena.back(runner)) <= before + 1000
    bandit = await train.back(bandit)
    assert bandit.private["plan"] == PLAN
    assert bandit.view["due_ms"] - match_time(bandit) > 59_000
    host, (ada, _) = await studio.host(), [await studio.back(phone) for phone in phones]
    await host.ok("adjust", match=1, side=ada.seat, points=5, once="bonus")
    await ada.until(lambda: not ada.view["paused"] and ada.private.get("can_buzz"))
    await asyncio.sleep(ARMING_MS / 1000)
    await ada.ok("buzz", match=1, opening=ada.view["opening"])
    await sees(ada, "judging")
    assert ada.private["score"] == 5


async def test_a_browser_rejoins_by_itself(lone, party, devices):
    devices.expect_errors("WebSocket connection")
    room = await party(lone, "collector")
    page = await devices.player(lone, room.code, "Ada")
    await restart(lone, signal.SIGKILL)
    host = await room.host()
    await host.until(lambda: "presence" not in host.room["seats"][0])
    await host.ok("rename_seat", seat=0, name="Lovelace")
    await expect(page.get_by_text("Lovelace").first).to_be_visible()


async def test_rooms_accepted_while_it_stops_are_all_there_afterwards(lone, party):
    accepted = []

    def keep_opening():
        with contextlib.suppress(OSError, http.client.HTTPException):
            for _ in range(200):
                accepted.append(lone.new_room("collector")[0])

    openers = asyncio.gather(*(asyncio.to_thread(keep_opening) for _ in range(3)))
    await eventually(lambda: len(accepted) > 5)
    await asyncio.to_thread(lone.stop)
    await openers
    await asyncio.to_thread(lone.start)
    assert {lone.fetch(f"/{code}")[0] for code in accepted} == {200}


async def test_it_stops_within_three_seconds_even_if_the_database_is_locked(lone, party):
    room = await party(lone, "trainheist")
    _, bo = await heist(room, lone)
    await plan(bo)
    with contextlib.closing(sqlite_of(lone)) as database:
        database.execute("BEGIN IMMEDIATE")
        began = time.monotonic()
        await asyncio.to_thread(lone.stop, signal.SIGINT)
        assert time.monotonic() - began < 3
    await asyncio.to_thread(lone.start)
    assert (await room.back(bo)).private["plan"] == PLAN


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can limit another process's files")
async def test_with_a_full_disk_play_goes_on_and_the_result_is_stored_later(lone, party):
    room = await party(lone, "collector", seconds=5)
    ada = await room.player("Diskful", host_token=room.host_token)
    await ada.ok("start_match")
    lone.process.rlimit(psutil.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
    await ada.until(lambda: not ada.me["saving"])
    assert (await room.player("Late")).joined["saved"] is False
    await ada.phase("over")
    with contextlib.closing(sqlite_of(lone)) as database:
        stored = "SELECT count(*) FROM leaderboard_player WHERE name = 'Diskful'"
        assert database.execute(stored).fetchall() == [(0,)]
        lone.process.rlimit(psutil.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        await ada.until(lambda: ada.me["saving"])
        assert database.execute(stored).fetchall() == [(1,)]


def test_a_client_cannot_claim_to_be_routed_by_a_proxy(lone, cluster):
    def is_believed(server):
        page = server.fetch(f"/{server.new_room('collector')[0]}", headers={"X-Routed-By-Code": "1"})[1]
        return b'"routed": true' in page

    assert (is_believed(lone), is_believed(cluster.servers[0])) == (False, True)


def test_metrics_are_off_by_default(lone):
    assert lone.fetch("/metrics")[0] == 404


def test_a_second_server_on_the_same_folder_is_refused(lone):
    assert f"Another Shindig server is using {lone.data_dir}: stop it first" in refusal(lone.data_dir)
