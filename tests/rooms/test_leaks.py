"""Sockets that vanish leave nothing behind."""

import asyncio
import gc

import pytest

from config.protocol import DirectProtocol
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
