"""Every request that only a host may send, in every game, is refused to everyone else."""

import typing

import msgspec
import pytest
from channels.db import database_sync_to_async

from buzzr.sets import shelves, store
from rooms import commands, games
from rooms.identity import tokens
from rooms.sockets import connection
from tests.buzzr.quiz import EVERY_MODE
from tests.rooms.test_joining import reason
from tests.support.requests import example_of
from tests.support.waiting import eventually

# Listed here, so that a request which forgets to say that it is the host's fails the test.
NOT_ONLY_FOR_HOSTS = {"join", "peek", "pair", "pong", "probe", "leave", "set_ready", "vote"}
PLAYERS_ACTIONS = {
    "collector": {"input", "collect"},
    "buzzr": {"buzz", "answer", "wager"},
    "trainheist": {"plan", "next"},
}


def host_requests(game):
    every = (*connection.OWN, *commands.HANDLERS, *typing.get_args(game.rules.actions))
    open_to_others = NOT_ONLY_FOR_HOSTS | PLAYERS_ACTIONS[game.label]
    return [kind for kind in every if kind.__struct_config__.tag not in open_to_others]


@pytest.mark.parametrize("label", games.installed())
async def test_players_other_hosts_and_strangers_cannot_host(server, party, label):
    room, elsewhere = await party(server, label), await party(server, label)
    host, (player, _) = await room.host(), await room.players("Ada", "Bo")
    await host.ok("start_match")
    await player.phase("playing")
    rival = await room.socket()
    assert (await rival.request("join", role="screen", host_token=elsewhere.host_token))[
        "reason"
    ] == "BAD_HOST_TOKEN"
    senders = [(player, "NOT_HOST"), (await room.screen(), "NOT_HOST"), (rival, "NOT_IN_GAME")]
    kinds = host_requests(games.installed()[label])
    assert len(kinds) > 15
    for kind in kinds:
        fields = msgspec.to_builtins(example_of(kind)) | {"match": 1}
        for sender, refusal in (*senders, (await room.socket(), "NOT_IN_GAME")):
            ack = await sender.request(fields["type"], **fields)
            assert ack.get("reason") == refusal, fields


async def test_a_stand_in_cannot_play_the_absent_hosts_own_set(stage, party):
    own = await database_sync_to_async(
        lambda: store.save_copy(EVERY_MODE, shelves.home(tokens.digest("tv")))
    )()
    room = await party(stage, "collector")
    host = await (await room.socket(device="tv")).join(role="host", host_token=room.host_token)
    ada = await room.player("Ada")
    await host.ok("leave")
    stage.clock.advance(33_000)
    await ada.until(lambda: ada.me["host"])
    await ada.ok("choose_game", game="buzzr")
    room.game = "buzzr"
    ada = await room.back(ada)
    await ada.ok("configure", settings={"set": own.pk, "rehearsal": True})
    assert await reason(ada, "start_match") == "SET_NOT_FOUND"
    for player in (ada, await room.player("Bo")):
        await player.ok("set_ready")
    live = stage.registry.rooms[room.code]
    await eventually(lambda: not live.starting)
    assert not live.playing
