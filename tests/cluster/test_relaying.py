"""Any socket on any process reaches any room."""

import asyncio
import signal
from collections import Counter

import pytest

from bench.buzz_studio import advance_to, move, sees, sleep_until
from bench.client import clock_ms
from buzzr.rules.question import ARMING_MS
from tests.cluster.parties import PLAN, closes, heist, plan, query, quiz, via
from tests.support.link import Link
from tests.support.waiting import eventually


async def test_players_on_two_processes_run_in_one_arena(cluster, party):
    one, two = cluster.servers
    room = await party(one, "collector")
    ada, bo = await room.player("Ada", host_token=room.host_token), await via(room, two).player("Bo")
    await ada.ok("start_match")
    await bo.phase("playing")
    await bo.send(bytes([0, 1, 77, 127, 0]))
    await asyncio.gather(
        *(each.until(lambda c=each: any(bytes([127, 0, 77]) in f for f in c.frames)) for each in (ada, bo))
    )


async def test_a_relayed_socket_keeps_its_device_and_hears_refusals_and_farewells(cluster, party):
    one, two = cluster.servers
    room = await party(one, "collector")
    host, far = await room.host(), via(room, two)
    await room.player("Ada", device="phone")
    door = await far.socket(device="phone")
    assert (await door.ok("peek"))["offered"] == ["Ada"]
    await door.send("é" * 100_000)
    await door.until(lambda: any(message.get("reason") == "TOO_LARGE" for message in door.messages))
    await door.join(name="Bo")
    await host.ok("kick", seat=door.seat)
    assert (await closes(door), door.bye["reason"]) == (4000, "KICKED")


async def test_a_relayed_socket_that_goes_is_marked_away_and_forgotten(cluster, party):
    one, two = cluster.servers
    room = await party(one, "collector")
    host, bo = await room.host(), await via(room, two).player("Bo")
    assert one.metrics()["relayed_sockets"] >= 1
    bo.reset()
    await host.until(lambda: [seat.get("presence") for seat in host.room["seats"]] == ["away"])
    await eventually(lambda: one.metrics()["relayed_sockets"] == 0)


async def test_two_processes_asked_for_a_dormant_room_at_once_meet_in_it(cluster, party):
    for _ in range(10):
        room = await party(cluster.servers[0], "collector")
        doors = [await via(room, server).socket() for server in cluster.servers * 2]
        await asyncio.gather(*(door.join(name=f"P{n}") for n, door in enumerate(doors)))
        assert sorted(door.seat for door in doors) == [0, 1, 2, 3]
        await asyncio.gather(*(door.until(lambda d=door: len(d.room["seats"]) == 4) for door in doors))


async def test_quick_play_gathers_across_processes_and_overfills_nothing(cluster, party):
    room = await party(cluster.servers[0], "collector", quick=True)
    ada, bo = [await via(room, s).player(n) for s, n in zip(cluster.servers, ("Ada", "Bo"), strict=True)]
    assert ada.joined["code"] == bo.joined["code"]
    doors = [await via(room, server).socket() for server in cluster.servers * 19]
    await asyncio.gather(*(door.join(name=f"P{n}") for n, door in enumerate(doors)))
    sizes = Counter(each.joined["code"] for each in (ada, bo, *doors))
    assert max(sizes.values()) == ada.room["capacity"]
    # Each process may be left with one lobby that is not full.
    assert sum(size < ada.room["capacity"] for size in sizes.values()) <= 2
    await asyncio.gather(*(each.ok("leave") for each in (ada, bo, *doors)))


async def test_a_quick_play_join_retried_on_another_process_finds_its_seat(cluster, party):
    room = await party(cluster.servers[0], "trainheist", quick=True)
    first = await room.player("Ada", key="a-key-for-one-seat")
    await first.close()
    again = await via(room, cluster.servers[1]).player("Ada", key="a-key-for-one-seat")
    assert (again.joined["code"], again.seat) == (first.joined["code"], first.seat)
    await again.ok("leave")


async def test_the_earlier_press_wins_from_either_process(cluster, party):
    one, two = cluster.servers
    async with Link(two, one_way_ms=40) as far:
        host, ada, bo = await quiz(await party(one, "buzzr"), far)
        for phone in (ada, bo):
            await phone.until(lambda p=phone: sum(message["type"] == "ping" for message in p.messages) >= 5)
        for first, second in ((bo, ada), (ada, bo)) * 2:
            await advance_to(host, "open")
            await asyncio.gather(sees(ada, "open"), sees(bo, "open"))
            await asyncio.sleep(ARMING_MS / 1000)

            async def press(phone, after_ms):
                await asyncio.sleep(after_ms / 1000)
                await phone.act("buzz", opening=phone.view["opening"], pressed_ms=clock_ms())

            await asyncio.gather(press(first, 0), press(second, 25))
            await sees(host, "judging")
            assert host.view["floor"]["name"] == first.me["name"]
            await move(host, "judge", correct=True)


async def test_150_rooms_that_send_at_once_across_processes_lose_nothing(cluster, party):
    async def seat(number):
        owner, other = cluster.servers[:: 1 if number % 2 else -1]
        room = await party(owner, "trainheist")
        return await room.host(), await via(room, other).player("Bo")

    rooms = [
        pair
        for start in range(0, 150, 10)
        for pair in await asyncio.gather(*map(seat, range(start, start + 10)))
    ]
    acks = await asyncio.gather(
        *(bo.request("set_ready", ready=n % 2 == 0) for _, bo in rooms for n in range(5))
    )
    assert all(ack["ok"] for ack in acks)
    for host, bo in rooms:
        await host.until(lambda h=host: h.room["seats"][0].get("ready"))
        await bo.until(lambda b=bo: b.me["ready"])


@pytest.mark.parametrize("mishap", ["killed", "frozen for 35 s"])
async def test_what_is_sent_while_redis_is_away_arrives_and_nobody_drops(cluster, party, mishap):
    one, two = cluster.servers
    ada, bo = await heist(await party(one, "trainheist", planning_seconds=0, step_seconds=0), two)
    cluster.redis.stop(signal.SIGKILL) if mishap == "killed" else cluster.redis.process.suspend()
    gone_ms = clock_ms()
    await bo.send({"type": "plan", "id": 99, "match": 1, "round": 1, "cards": PLAN})
    await plan(ada)
    await eventually(lambda: one.metrics()["redis_up"] == 0)
    if mishap == "killed":
        await asyncio.to_thread(cluster.redis.start)
    else:
        await sleep_until(gone_ms + 35_000)
        cluster.redis.process.resume()
    await asyncio.gather(sees(ada, "executing"), sees(bo, "executing"))
    await bo.until(lambda: [message["ok"] for message in bo.messages if message.get("id") == 99] == [True])
    assert (ada.view, bo.private["plan"]) == (bo.view, PLAN)
    assert "away" not in str(ada.messages)
    await eventually(lambda: one.metrics()["redis_up"] == 2)


async def test_quick_play_opens_a_room_here_when_the_process_with_space_cannot_be_reached(cluster, party):
    one, two = cluster.servers
    room = await party(one, "collector", quick=True)
    ada = await room.player("Ada")
    cluster.redis.process.suspend()
    bo, cy = await asyncio.gather(via(room, two).player("Bo"), via(room, two).player("Cy"))
    assert ada.joined["code"] != bo.joined["code"] == cy.joined["code"]
    cluster.redis.process.resume()
    await asyncio.gather(*(each.ok("leave") for each in (ada, bo, cy)))


async def test_closing_a_room_in_the_database_closes_it_on_its_owner(cluster, party):
    one, two = cluster.servers
    room = await party(one, "trainheist")
    ada, bo = await heist(room, two)
    query(
        cluster.env["DATABASE_URL"],
        "UPDATE rooms_roomrecord SET ended = true WHERE code = %s RETURNING 1",
        room.code,
    )
    for each in (ada, bo):
        assert (await closes(each), each.bye["reason"]) == (4000, "GAME_NOT_ACTIVE")
    owner = "SELECT owner, ended FROM rooms_roomrecord WHERE code = %s"
    await eventually(lambda: query(cluster.env["DATABASE_URL"], owner, room.code) == [("", True)])


async def test_any_process_reports_the_metrics_of_all_but_only_with_the_token(cluster, party):
    one, two = cluster.servers
    await heist(await party(one, "trainheist"), two)
    await eventually(lambda: two.metrics()["sockets"] == 2)
    figures = two.metrics()
    assert (figures["redis_up"], figures["relayed_sockets"]) == (2, 1)
    assert figures["rooms"] and figures["relayed_messages_sent_total"]
    assert figures["tick_lateness_seconds_count"] == figures["tick_lateness_seconds_bucket+Inf"] > 0
    assert two.fetch("/metrics")[0] == two.fetch("/metrics", headers={"Authorization": "Bearer é"})[0] == 401
