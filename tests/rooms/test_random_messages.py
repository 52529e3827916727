import typing
from random import Random

import pytest

from rooms import commands, games
from rooms.sockets import messages
from tests.support.requests import NUMBERS, TEXTS, random_request

# These would end the conversation, and have tests of their own.
LEFT_OUT = (messages.ChooseGame, messages.Kick, messages.Vote, messages.EndMatch)


def mangled(request, random):
    roll = random.random()
    if roll < 0.03:
        return random.randbytes(random.choice([0, 5, 9]))
    if roll < 0.1:
        return request | {random.choice(list(request)): random.choice([*TEXTS, *NUMBERS, None, [], {}])}
    return request


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("label", games.installed())
async def test_arbitrary_messages_in_every_phase_break_nothing(stage, party, caplog, label, seed):
    random, game = Random(seed), games.installed()[label]
    bystander = await (await party(stage, "collector")).player("Bystander")
    room = await party(stage, label)
    host = await room.host()
    senders = [host, host, *await room.players("Ada", "Bo"), await room.screen(), await room.socket()]
    own = [
        kind
        for kind in (messages.Pong, messages.Peek, messages.Pair, *commands.HANDLERS)
        if kind not in LEFT_OUT
    ]
    live, phases = stage.registry.rooms[room.code], set()
    for step in range(400):
        if step % 100 == 30:
            await host.request("start_match")
        if step == 180 and live.playing:
            stage.clock.advance(200_000)
        phases.add(live.phase)
        request = random_request(
            random.choice(random.choice([own, typing.get_args(game.rules.actions)])), random
        )
        if "match" in request or random.random() < 0.9:
            request["match"] = live.header.matches
        sender = random.choice(senders)
        await sender.send(mangled(request, random))
        await sender.request("peek")
        stage.clock.advance(random.choice([0, 50, 300]))
        assert not (live.header.ending and live.header.ending.outcome == "FAILED"), request
    assert phases >= {"lobby", "playing"}
    assert [record.message for record in caplog.records if record.levelname == "ERROR"] == []
    await bystander.ok("set_ready")
