"""The database's side of owning, saving and restoring a room."""

import json
import logging
import time
from datetime import timedelta

import pytest
from asgiref.sync import sync_to_async
from django.http import HttpResponse
from django.test import RequestFactory
from django.urls import resolve
from django.utils import timezone
from django.utils.log import log_response

from config import logs
from rooms import registry
from rooms.contract import Refused
from rooms.models import JournalBatch, Lease, RoomRecord
from rooms.saving import store
from rooms.saving.checkpoint import Header
from rooms.sockets.outbox import CLOSE_RETRY
from tests.cluster.parties import closes
from tests.support.waiting import eventually


def entries(stored, text):
    return store.Write(stored.code, stored.epoch, "collector", 0, False, False, False, b"", text, set(), [])


def test_a_room_changes_hands_only_when_the_lease_has_run_out_and_then_the_old_owner_writes_nothing(db):
    lease = Lease.objects.create(process="old", expires_at=time.time() + 60)
    old = store.claim(store.create(Header("collector")).code, "old")
    assert store.write([entries(old, b"first\n")]) == {(old.code, old.epoch)}
    with pytest.raises(store.Elsewhere):
        store.claim(old.code, "new")
    lease.expires_at -= 120
    lease.save()
    new = store.claim(old.code, "new")
    assert store.write([entries(old, b"stale\n")]) == set()
    store.write([entries(new, b"second\n")])
    assert store.claim(old.code, "new").journal == [b"first\n", b"second\n"]


def test_a_late_write_from_a_room_that_has_moved_leaves_its_successors_journal_alone(db):
    old = store.claim(store.create(Header("collector")).code, "one")
    new = store.claim(old.code, "one")
    late = entries(old, b"")
    late.snapshot = b"stale"
    store.write([entries(new, b"first\n")])
    assert store.write([late, entries(new, b"second\n")]) == {(new.code, new.epoch)}
    back = store.claim(old.code, "one")
    assert (back.snapshot, back.journal) == (old.snapshot, [b"first\n", b"second\n"])


def test_a_full_server_gives_up_only_old_rooms_that_nobody_is_in(db, settings):
    settings.MAX_ROOMS = 2
    _unused, seated = (store.create(Header("collector")).code for _ in range(2))
    with pytest.raises(Refused, match="SERVER_FULL"):
        store.create(Header("collector"))
    RoomRecord.objects.update(saved_at=timezone.now() - timedelta(hours=2))
    RoomRecord.objects.update(owner="crashed")
    RoomRecord.objects.filter(code=seated).update(players=3)
    fresh = store.create(Header("collector")).code
    assert set(RoomRecord.objects.values_list("code", flat=True)) == {seated, fresh}


def test_an_old_room_is_cleared_away_only_if_no_process_has_it(db):
    Lease.objects.create(process="other", expires_at=time.time() + 60)
    on_show, _ = (store.create(Header("collector"), owner).code for owner in ("other", "crashed"))
    RoomRecord.objects.update(saved_at=timezone.now() - timedelta(days=8))
    store.purge()
    assert [room.code for room in RoomRecord.objects.all()] == [on_show]


@pytest.mark.parametrize("part", ["take", "written"])
async def test_a_room_that_fails_while_being_saved_reopens_and_the_others_are_saved(stage, party, part):
    broken, other = [await party(stage, "trainheist") for _ in range(2)]
    ada = await broken.player("Ada")
    journal = stage.registry.rooms[broken.code].journal
    setattr(journal, part, lambda: 1 / 0)
    journal.snapshot()
    await ada.until(lambda: ada.closed)
    assert "saved" not in (await other.player("Bo")).joined
    assert (await broken.back(ada)).seat == ada.seat


async def test_a_socket_that_reaches_a_stopping_process_is_sent_on_at_once(stage, party):
    late = await (await party(stage, "trainheist")).socket()
    await stage.registry.shutdown()
    with pytest.raises(ConnectionError):
        await late.request("join", name="Ada")
    assert late.socket.close_code == CLOSE_RETRY


DAMAGE = {
    "a newer format": lambda snapshot: snapshot.update(version=99),
    "another kind of state": lambda snapshot: snapshot["match"].update(state=[1]),
    "another kind of header": lambda snapshot: snapshot.update(
        version=99, header=snapshot["header"] | {"locked": "very"}
    ),
    "another kind of entry": lambda snapshot: b'{"type":"Teleported"}\n',
}


@pytest.mark.parametrize("damage", DAMAGE)
async def test_a_checkpoint_that_cannot_be_read_gives_the_lobby_its_seats_and_standings(stage, party, damage):
    room = await party(stage, "collector", seconds=5, seats=5)
    ada = await room.player("Ada", host_token=room.host_token)
    await room.player("Bo")
    await ada.ok("start_match")
    stage.clock.advance(9000)
    await ada.phase("over")
    await ada.ok("start_match")
    standings = stage.registry.rooms[room.code].header.night.standings
    registry.release(stage.registry.rooms[room.code])
    await stage.registry.writer.idle()

    record = await JournalBatch.objects.aget(room=room.code)
    snapshot = json.loads(bytes(record.entries))
    snapshot["header"]["settings"]["seconds"] = "no longer allowed"
    if line := DAMAGE[damage](snapshot):
        await JournalBatch.objects.acreate(room_id=room.code, entries=line)
    record.entries = json.dumps(snapshot).encode()
    await record.asave()

    ada = await room.back(ada)
    assert (ada.room["phase"], ada.me["host"], ada.room["settings"]["seats"]) == ("lobby", True, 5)
    assert [seat["name"] for seat in ada.room["seats"]] == ["Ada", "Bo"]
    assert stage.registry.rooms[room.code].header.night.standings == standings != {}
    await ada.ok("start_match")


async def test_the_admin_lists_open_rooms_and_closes_live_and_dormant_ones(stage, party, admin_client):
    live, dormant, spared = [await party(stage, "collector") for _ in range(3)]
    ada = await live.player("Ada")
    page = "/admin/rooms/roomrecord/"

    async def listing():
        return (await sync_to_async(admin_client.get)(page)).text

    async def shows_owner():
        return stage.registry.tenancy.process in await listing()

    await eventually(shows_owner)
    assert '<td class="field-players">1</td>' in await listing()
    await sync_to_async(admin_client.post)(
        page, {"action": "close", "_selected_action": [live.code, dormant.code]}
    )
    assert (await closes(ada), ada.bye["reason"]) == (4000, "GAME_NOT_ACTIVE")
    assert (await (await dormant.socket()).request("join", name="Bo"))["reason"] == "GAME_NOT_ACTIVE"
    listed = await listing()
    assert [room.code in listed for room in (live, dormant, spared)] == [False, False, True]


def test_a_failed_request_is_logged_without_its_secret_link(caplog):
    request = RequestFactory().get("/sets/open/a-secret-link/")
    request.resolver_match = resolve(request.path)
    caplog.handler.addFilter(logs.hide_path)
    try:
        logger = logging.getLogger("django.request")
        log_response(
            "%s: %s",
            "Broken",
            request.path,
            response=HttpResponse(status=500),
            request=request,
            logger=logger,
        )
    finally:
        caplog.handler.removeFilter(logs.hide_path)
    assert caplog.messages == ["Broken: /sets/open/<slug:secret>/"]
