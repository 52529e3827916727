"""Arbitrary messages from every kind of sender, until each phase of each game has had its share."""

import typing
from collections import Counter
from random import Random

import pytest
from channels.db import database_sync_to_async

from buzzr.rules import state as buzzr
from buzzr.sets import publishing, store
from collector.rules.arena import COUNTDOWN_MS
from rooms import commands, games
from rooms.sockets import connection, messages
from tests.buzzr.quiz import EVERY_MODE
from tests.support.requests import NUMBERS, TEXTS, random_request

MESSAGES_A_PHASE = 80
BETWEEN_MATCHES = {"lobby", "over", "vote", "night's end"}
PHASES = {
    "collector": {"countdown", "running"},
    "buzzr": set(typing.get_args(buzzr.Phase)),
    "trainheist": {"schemin", "executing"},
}


@database_sync_to_async
def settings_for(label):
    if label != "buzzr":
        return {"seconds": 20} if label == "collector" else {}
    publishing.publish(quiz := store.save_copy(EVERY_MODE, open_to_all=True))
    return {"set": quiz.pk}


def phase_of(room):
    if not room.playing:
        return "vote" if room.header.voting else "night's end" if room.header.night.over else room.phase
    if room.game.label == "collector":
        return "countdown" if room.playing.now_ms() < COUNTDOWN_MS else "running"
    return room.playing.match.state.phase


def arbitrary(room, random):
    kinds = random.choice([(*connection.OWN, *commands.HANDLERS), typing.get_args(room.game.rules.actions)])
    kind = random.choice(kinds)
    request = random_request(kind, random)
    # Most name the present moment, or they would be refused before any rule saw them.
    state = room.runner and room.runner.match.state
    for field in sorted(request.keys() & {"step", "opening"}):
        if random.random() < 0.5 and isinstance(now := getattr(state, field, None), int):
            request[field] = now
    if "match" in request and kind is not messages.EndMatch:
        request["match"] = room.header.matches
    roll = random.random()
    if roll < 0.03:
        return random.randbytes(random.choice([0, 5, 9]))
    if roll < 0.1:
        request[random.choice(list(request))] = random.choice([*TEXTS, *NUMBERS, None, [], {}])
    if request.get("game") == "collector":
        request["game"] = room.game.label
    return request


def unseats(request):
    """The regulars have to stay, so only a passer-by sends these."""
    return isinstance(request, dict) and request["type"] in ("leave", "kick")


async def move_on(room, clock, host, player, random):
    phase, match = phase_of(room), room.header.matches
    if phase in BETWEEN_MATCHES:
        await host.request(random.choice(["start_match", "open_vote", "end_night", "close_vote"]))
    elif room.game.label != "buzzr":
        clock.advance(5000)
    elif phase == "open" and random.random() < 0.5:
        await player.request("buzz", match=match, opening=room.playing.match.state.opening)
    else:
        await host.send({"type": "pause", "match": match, "paused": False})
        kind = {"judging": "judge", "board": "pick"}.get(phase, "next")
        step = room.runner.match.state.step
        await host.request(kind, match=match, step=step, correct=True, card=random.randrange(12))


@pytest.mark.parametrize("label", games.installed())
async def test_arbitrary_messages_in_every_phase_break_nothing(stage, party, caplog, label):
    random = Random(label)
    bystander = await (await party(stage, "collector")).player("Bystander")
    heard_before = len(bystander.messages)
    room = await party(stage, label, **await settings_for(label))
    host, players = await room.host(), await room.players("Ada", "Bo")
    regulars = [host, host, *players, await room.screen()]
    live = stage.registry.rooms[room.code]
    owed = Counter(dict.fromkeys(PHASES[label] | BETWEEN_MATCHES, MESSAGES_A_PHASE))
    for _ in range(20_000):
        if not +owed:
            break
        if owed[phase := phase_of(live)] > 0:
            owed[phase] -= 1
            request = arbitrary(live, random)
            is_passing = unseats(request) or random.random() < 0.1
            sender = await room.socket() if is_passing else random.choice(regulars)
            await sender.send(request)
            await sender.request("peek")
            if is_passing:
                await sender.close()
            stage.clock.advance(random.choice([0, 20, 50]))
        else:
            await move_on(live, stage.clock, host, players[0], random)
            stage.clock.advance(300)
        assert not (live.header.ending and live.header.ending.outcome == "FAILED"), request
    assert not +owed
    assert [record.message for record in caplog.records if record.levelname == "ERROR"] == []
    await bystander.ok("peek")
    assert {message["type"] for message in bystander.messages[heard_before:]} <= {"ping", "ack"}
