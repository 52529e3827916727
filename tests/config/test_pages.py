"""The handler that stands in for Django's own."""

import asyncio
import gc
import threading
import weakref

import pytest
from channels.testing import HttpCommunicator
from django.db import transaction
from django.http import HttpResponse, StreamingHttpResponse
from django.urls import path

from config.http import Pages
from rooms.saving import sql
from tests.support.waiting import eventually

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.urls(__name__)]

seen = []


def plain(request):
    response = HttpResponse("ok")
    seen.append((threading.current_thread(), weakref.ref(response)))
    return response


def stuck(request):
    seen.append(event := threading.Event())
    event.wait(20)
    return HttpResponse("late")


def endless(request):
    async def chunks():
        while True:
            yield await asyncio.sleep(0, b"more")

    seen.append(response := StreamingHttpResponse(chunks()))
    return response


def query(request):
    seen.append(sql.fetch("SELECT 1", []))
    with transaction.atomic():
        seen.append(sql.fetch("SELECT 2", []))
    return HttpResponse("ok")


urlpatterns = [path(view.__name__, view) for view in (plain, stuck, endless, query)]


@pytest.fixture
def ask():
    seen.clear()
    pages = Pages()
    return lambda name: HttpCommunicator(pages, "GET", f"/{name}", headers=[(b"host", b"localhost")])


async def answer(request):
    response = await request.get_response(timeout=20)
    await request.wait(timeout=20)
    return response["body"]


async def test_requests_share_a_thread_and_leave_no_answer_for_the_garbage_collector(ask):
    gc.disable()
    try:
        assert [await answer(ask("plain")) for _ in range(2)] == [b"ok", b"ok"]
        (first_thread, first_answer), (second_thread, _) = seen
        assert first_thread is second_thread
        assert first_answer() is None
    finally:
        gc.enable()


async def test_a_stuck_view_holds_up_no_other(ask):
    late = asyncio.create_task(answer(ask("stuck")))
    await eventually(lambda: seen)
    assert await answer(ask("plain")) == b"ok"
    seen[0].set()
    assert await late == b"late"


async def test_a_stream_is_closed_when_its_reader_goes(ask):
    request = ask("endless")
    await request.send_input({"type": "http.request"})
    assert (await request.receive_output(timeout=20))["status"] == 200
    await request.send_input({"type": "http.disconnect"})
    await eventually(lambda: seen[0].closed)


async def test_a_request_gives_way_to_the_games_at_each_query_outside_a_transaction(ask, monkeypatch):
    await answer(ask("query"))  # Connecting makes queries of its own.
    seen.clear()
    monkeypatch.setattr("config.http.give_way", lambda: seen.append("gave way"))
    await answer(ask("query"))
    assert seen == ["gave way", "gave way", [(1,)], [(2,)]]
