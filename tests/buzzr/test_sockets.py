"""Buzzr through real sockets."""

import asyncio
import json
import signal
import sqlite3

import pytest

from bench.buzz_studio import advance_to, move, sees
from buzzr.rules.question import ARMING_MS
from tests.buzzr.quiz import begin
from tests.support.waiting import eventually

NAMES = ("Ada", "Bo", "Cy")


async def buzz(phone):
    """Buzzers are live at most `ARMING_MS` after a phone hears of it."""
    await phone.until(lambda: phone.private.get("can_buzz"))
    await asyncio.sleep(ARMING_MS / 1000)
    return await phone.act("buzz", opening=phone.view["opening"])


async def answer(phone, text, **fields):
    await sees(phone, "open")
    question = phone.view["question"]
    return await phone.act("answer", play=question["play"], picks=[question["options"].index(text)], **fields)


async def open_choice(host):
    await advance_to(host, "intro")
    await move(host, "skip")
    await advance_to(host, "open")


def scores(host):
    return [score for _, _, score, _ in host.view["scores"]]


@pytest.fixture
async def room(party, uvicorn_server, set_on):
    return await party(uvicorn_server, "buzzr", set=set_on(uvicorn_server))


async def test_no_secret_reaches_a_phone_or_a_screen_that_holds_the_hosts_token(party, server, set_on):
    room = await party(server, "buzzr", set=set_on(server), question_on_phones=True)
    screen = await room.host("screen")
    host, ada, bo = await begin(room, "Ada", "Bo")
    await advance_to(screen, "open")
    await buzz(ada)
    await asyncio.gather(*(sees(each, "judging") for each in (screen, host, bo)))
    heard = json.dumps(
        [each.messages for each in (screen, ada, bo, await room.back(bo), await room.screen())]
    )
    assert "Jupiter" in json.dumps(host.view)
    for secret in ("Jupiter", "Not Saturn", "By a long way", "liquid", room.host_token):
        assert secret not in heard
    # The first question's sound, and not a later one's picture.
    assert heard.count("/media/") == heard.count(screen.view["question"]["audio"]) > 0
    assert ada.token not in json.dumps([screen.messages, bo.messages, host.messages])
    await move(screen, "judge", correct=True)
    await ada.until(lambda: ada.view["question"].get("answers") == ["Jupiter"])


async def test_a_player_cannot_judge(room):
    host, ada = await begin(room, "Ada")
    assert (await ada.act("next", step=host.view["step"]))["reason"] == "NOT_HOST"


async def test_a_player_or_host_who_reloads_in_any_phase_sees_what_they_saw(room):
    host, ada, _ = await begin(room, "Ada", "Bo")
    await host.act("adjust", side=ada.seat, points=70)
    phases = set()
    while host.view["phase"] != "final":
        await ada.until(lambda: ada.view["step"] == host.view["step"] and ada.private["score"] == 70)  # noqa: B023
        seen = ada.view, ada.private, host.view
        ada, host = await room.back(ada), await room.host()
        assert (ada.view, ada.private, host.view) == seen
        phases.add(host.view["phase"])
        await move(host)
    assert phases >= {
        "warmup",
        "intro",
        "reading",
        "open",
        "closed",
        "revealed",
        "standings",
        "board",
        "wager",
    }


async def test_an_answer_sent_again_over_five_connections_counts_once(room):
    host, ada, _ = await begin(room, "Ada", "Bo")
    await open_choice(host)
    for _ in range(5):
        assert (await answer(ada, "Canberra", once="the same"))["ok"]
        ada = await room.back(ada)
    await move(host)
    assert scores(host) == [100, 0]


async def test_everyone_answers_at_once_and_is_told_so(room):
    host, *phones = await begin(room, *(f"Player {n}" for n in range(60)))
    await open_choice(host)
    acks = await asyncio.gather(*(answer(phone, "Canberra") for phone in phones))
    assert all(ack["ok"] for ack in acks)
    await sees(host, "closed")
    await move(host)
    assert scores(host) == [100] * 60


async def test_a_newcomer_changes_neither_phase_nor_deadline(room):
    host, ada = await begin(room, "Ada")
    await advance_to(host, "open")
    await sees(ada, "open")
    late = await room.player("Late")
    assert late.view == ada.view
    assert late.private["waiting"]
    assert (await late.act("buzz", opening=late.view["opening"]))["reason"] == "CANNOT_BUZZ"


async def test_play_goes_on_after_a_kick_in_each_phase(room):
    host, ada, *others = await begin(room, "Ada", *(f"Player {n}" for n in range(6)))
    for phase, kicked in zip(
        ("intro", "reading", "open", "judging", "revealed", "standings"), others, strict=True
    ):
        if phase == "judging":
            await buzz(kicked)
            await sees(host, "judging")
        else:
            await advance_to(host, phase)
        await host.ok("kick", seat=kicked.seat)
        assert not (await (await room.socket()).request("join", token=kicked.token))["ok"]
        if phase == "judging":
            await sees(host, "open")
    await move(host, "end_now")
    await move(host)
    await ada.phase("over")
    assert [placing["name"] for placing in ada.room["board"]] == ["Ada"]


async def test_a_question_closes_when_all_but_one_have_left_and_that_one_answers(room):
    host, ada, *others = await begin(room, *NAMES)
    await open_choice(host)
    await answer(ada, "Sydney")
    for other in others:
        await other.ok("leave")
    await sees(ada, "closed")


async def test_a_late_buzz_never_lands_in_the_next_match(party, uvicorn_server):
    host, ada = await begin(await party(uvicorn_server, "buzzr"), "Ada")
    for match in (1, 2, 3):
        await advance_to(host, "open")
        await ada.until(lambda: ada.private.get("can_buzz"))
        assert (await ada.act("buzz", opening=1, match=match - 1))["reason"] == "WRONG_MATCH"
        await buzz(ada)
        await sees(host, "judging")
        await move(host, "judge", correct=True)
        await move(host, "end_now")
        await move(host)
        assert scores(host) == [100]
        await host.ok("start_match")
        await sees(host, "warmup")


async def test_a_device_has_one_seat_unless_the_host_allows_more(party, uvicorn_server):
    for shared in (False, True):
        room = await party(uvicorn_server, "buzzr", shared_devices=shared)
        await room.player("Ada", device="family tablet")
        assert (await (await room.socket(device="family tablet")).request("join", name="Bo"))["ok"] == shared


async def test_a_classroom_makes_up_names_and_stays_off_the_leaderboard(party, uvicorn_server):
    host, pupil = await begin(await party(uvicorn_server, "buzzr", classroom=True), "Real Name")
    await move(host, "end_now")
    await move(host)
    assert pupil.me["name"] != "Real Name"
    assert pupil.me["name"] not in str(uvicorn_server.json("/api/leaderboard?game=buzzr&limit=100"))


async def test_the_winner_is_shown_while_the_database_is_locked(party, own_server):
    room = await party(own_server, "buzzr")
    screen = await room.screen()
    host, ada, _ = await begin(room, "Ada", "Bo")
    await advance_to(host, "open")
    database = sqlite3.connect(own_server.data_dir / "shindig.sqlite3", isolation_level=None)
    database.execute("BEGIN IMMEDIATE")
    pressing = asyncio.create_task(buzz(ada))
    await sees(screen, "judging")
    assert screen.view["floor"]["name"] == "Ada"
    assert not pressing.done()
    database.close()
    assert (await pressing)["ok"]


async def test_a_ruling_outlives_a_kill_and_nobody_loses_time(party, own_server):
    room = await party(own_server, "buzzr", set="capital-dash", minus_points=True)
    host, ada, bo = await begin(room, "Ada", "Bo")
    await advance_to(host, "open")
    await buzz(ada)
    await sees(host, "judging")
    await move(host, "judge", correct=False)
    before = scores(host), host.view["question"]["left_ms"]
    own_server.stop(signal.SIGKILL)
    await asyncio.to_thread(own_server.start)
    host, ada, bo = await room.host(), await room.back(ada), await room.back(bo)
    assert (scores(host), host.view["question"]["left_ms"]) == before
    assert scores(host)[0] < 0
    assert (await buzz(bo))["ok"]


async def test_the_hosts_token_fetches_the_results(room):
    host, ada = await begin(room, "Ada")
    await open_choice(host)
    await answer(ada, "Canberra")
    await sees(host, "closed")
    await move(host)
    await move(host, "end_now")
    await move(host)
    path = f"/results/{host.room['match']['id']}/players.csv"
    headers = {"Authorization": f"Bearer {room.host_token}"}
    await eventually(lambda: room.server.fetch(path, headers=headers)[0] == 200)
    assert b'1,"Ada",100,1,1' in room.server.fetch(path, headers=headers)[1]
    for token in (ada.token, room.server.new_room("buzzr")[1]):
        assert room.server.fetch(path, headers={"Authorization": f"Bearer {token}"})[0] == 404
