"""Sockets that vanish leave nothing behind."""

import asyncio
import gc

import pytest

from config.protocol import DirectProtocol
from rooms.runner import Runner
from rooms.sockets.connection import Connection
from tests.support.waiting import eventually


def footprint():
    gc.collect()
    held = sum(type(thing) in (Connection, DirectProtocol) for thing in gc.get_objects())
    return len(asyncio.all_tasks()), held


@pytest.mark.parametrize("game", ["collector", "trainheist"])
async def test_200_connections_that_are_reset_leave_no_task_and_no_object(stage, party, game):
    room = await party(stage, game)
    await room.host()
    await stage.registry.writer.idle()
    tasks, held = footprint()
    crowd = [await (room.screen() if number % 20 == 0 else room.socket()) for number in range(200)]
    for client in crowd[1::2]:
        await client.ok("peek")
    assert footprint()[1] >= held + 400
    for client in crowd:
        client.reset()
    await eventually(lambda: len(asyncio.all_tasks()) <= tasks)
    await eventually(lambda: footprint()[1] <= held)


@pytest.mark.parametrize("game", ["collector", "trainheist"])
async def test_closed_sockets_and_past_matches_are_freed_without_a_collection(stage, party, game):
    def held():
        return sum(type(thing) in (Connection, DirectProtocol, Runner) for thing in gc.get_objects())

    room = await party(stage, game)
    host = await room.host()
    gc.collect()
    gc.disable()
    try:
        before = held()
        players = await room.players("Ada", "Bo")
        await host.ok("add_bot")
        await host.ok("start_match")
        await host.phase("playing")
        assert held() == before + 5
        await host.ok("end_match", match=1)
        players[0].reset()
        await players[1].close()
        await eventually(lambda: held() <= before)
    finally:
        gc.enable()
