"""Every request that only a host may send, in every game, is refused to everyone else."""

import typing

import msgspec
import pytest

from rooms import commands, games
from rooms.sockets import connection
from tests.support.requests import example_of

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
        for sender, reason in (*senders, (await room.socket(), "NOT_IN_GAME")):
            ack = await sender.request(fields["type"], **fields)
            assert ack.get("reason") == reason, fields
