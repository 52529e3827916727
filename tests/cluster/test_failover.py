"""A room outlives its process, and never lives twice."""

import asyncio
import signal

import psycopg

from bench.buzz_studio import sees
from bench.cluster_services import Cluster
from bench.server import Server
from tests.cluster.conftest import require
from tests.cluster.parties import PLAN, closes, heist, plan, query, saved, via
from tests.support.waiting import eventually


async def play_out(client):
    while client.room["phase"] == "playing":
        view = client.view
        if view["phase"] == "schemin":
            await client.act("plan", round=view["position"]["round"], cards=PLAN)
        else:
            await client.act("next", step=view["step"])
        await client.until(
            lambda v=view: (client.view["step"], client.view["phase"]) != (v["step"], v["phase"])
        )
        if client.view["phase"] == "finished":
            await client.phase("over")


def matches_played(cluster, name):
    sql = "SELECT s.matches FROM leaderboard_stat s JOIN leaderboard_player p ON p.id = s.player_id"
    return query(cluster.env["DATABASE_URL"], f"{sql} WHERE p.name = %s AND s.game = 'trainheist'", name)


async def test_another_process_takes_over_from_one_that_is_killed(cluster, party):
    one, two = cluster.servers
    room = await party(one, "trainheist")
    ada, bo = await heist(room, two)
    await plan(bo)
    await saved(ada, "lock", locked=True)
    one.stop(signal.SIGKILL)
    # She asks while the dead owner's lease still runs.
    ada = await via(room, two).back(ada)
    assert await closes(bo) == 4004
    bo = await via(room, two).back(bo)
    assert (bo.private["plan"], ada.room["locked"]) == (PLAN, True)
    await plan(ada)
    await sees(bo, "executing")


async def test_a_stopping_process_hands_its_rooms_over_without_waiting_for_its_lease(data_folder, party):
    """On SQLite, to a process under daphne and back."""
    require("redis-server")
    with Cluster(data_folder(), 1, SHINDIG_LEASE_SECONDS="600") as cluster:
        one = cluster.servers[0]
        two = cluster.enter_context(Server(one.data_dir, env=cluster.env, daphne=True))
        room = await party(one, "trainheist")
        _, bo = await heist(room, two)
        await plan(bo)
        for leaving, staying in ((one, two), (two, one)):
            await asyncio.to_thread(leaving.stop)
            await closes(bo)
            bo = await via(room, staying).back(bo)
            assert (bo.view["phase"], bo.private["plan"]) == ("schemin", PLAN)
            if leaving is one:
                await asyncio.to_thread(one.start)
        assert "Traceback" not in one.log.read_text() + two.log.read_text()


async def test_an_owner_frozen_past_its_lease_wakes_to_one_room_and_one_result(cluster, party):
    one, two = cluster.servers
    room = await party(one, "trainheist", step_seconds=0)
    stale = await room.player("Frozen", host_token=room.host_token)
    bo = await via(room, two).player("Thawed")
    await stale.ok("start_match")
    await sees(stale, "schemin")
    one.process.suspend()
    await stale.send({"type": "end_match", "id": 99, "match": 1})
    await closes(bo)
    players = [await via(room, two).back(each) for each in (stale, bo)]
    await asyncio.gather(*map(play_out, players))
    one.process.resume()
    await closes(stale)
    assert not any(message.get("id") == 99 for message in stale.messages)
    await saved(players[0], "lock", locked=True)
    assert (await room.screen()).room["outcome"] == "FINISHED"
    assert matches_played(cluster, "Frozen") == [(1,)]


async def test_an_owner_frozen_in_the_middle_of_a_write_does_not_keep_its_rooms_locked(cluster, party):
    one, two = cluster.servers
    url, room = cluster.env["DATABASE_URL"], await party(one, "trainheist")
    ada, bo = await heist(room, two)
    with psycopg.connect(url) as blocker:
        blocker.execute("SELECT 1 FROM rooms_roomrecord WHERE code = %s FOR UPDATE", [room.code])
        await ada.send({"type": "lock", "locked": True})
        await eventually(lambda: query(url, "SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock'"))
        one.process.suspend()
    assert (await via(room, two).back(bo)).view["phase"] == "schemin"


async def test_without_the_database_rooms_pause_and_then_go_on(cluster, postgres, party):
    one, two = cluster.servers
    room = await party(one, "trainheist")
    ada, bo = await heist(room, two)
    await plan(bo)
    await saved(ada, "lock", locked=True)
    await asyncio.to_thread(postgres.stop)
    assert await asyncio.gather(closes(ada), closes(bo)) == [4004, 4004]
    assert one.fetch("/healthz")[0] == 503
    await asyncio.to_thread(postgres.start)
    await eventually(lambda: one.fetch("/healthz")[0] == two.fetch("/healthz")[0] == 200)
    ada, bo = await via(room, two).back(ada), await room.back(bo)
    assert bo.private["plan"] == PLAN
    await plan(ada)
    await sees(bo, "executing")


async def test_a_database_that_drops_every_connection_pauses_nothing(cluster, party):
    one, two = cluster.servers
    url = cluster.env["DATABASE_URL"]
    ada, _ = await heist(await party(one, "trainheist"), two)
    others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
    with psycopg.connect(url) as blocker:
        # Pages that wait together fill the pool.
        blocker.execute("LOCK TABLE sets_questionset")
        pages = asyncio.gather(*(asyncio.to_thread(one.fetch, "/api/sets/") for _ in range(6)))
        await eventually(lambda: len(query(url, f"SELECT 1 {others} AND wait_event_type = 'Lock'")) == 6)
    await pages
    query(url, f"SELECT pg_terminate_backend(pid) {others}")
    await saved(ada, "lock", locked=True)
    assert one.fetch("/api/sets/")[0] == 200


async def test_workers_share_a_port_replace_one_that_dies_and_end_with_their_parent(data_folder, party):
    require("redis-server")
    with Cluster(data_folder(), 0) as cluster:
        server = cluster.enter_context(Server(data_folder(), env=cluster.env, options=["--workers", "2"]))
        await eventually(lambda: server.metrics()["redis_up"] == 2)
        room = await party(server, "collector")
        players = await room.players(*"ABCDEFGH")
        assert [player.seat for player in players] == list(range(8))

        def workers():
            children = server.process.children()
            return {child for child in children if "spawn_main" in str(child.as_dict(["cmdline"]))}

        (victim := workers().pop()).kill()
        await eventually(lambda: not victim.is_running())
        await eventually(lambda: len(workers()) == 2)
        assert (await room.back(players[0])).seat == 0
        left = workers()
        server.stop(signal.SIGKILL)
        await eventually(lambda: not any(w.is_running() and w.status() != "zombie" for w in left))
