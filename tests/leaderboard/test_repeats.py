import json

import pytest
from asgiref.sync import async_to_sync
from channels.testing import HttpCommunicator

from config import routing
from leaderboard import changes
from leaderboard.models import Player
from tests.leaderboard.matches import play, player

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def get(monkeypatch):
    play({"Ada": 2, "Bo": 1})
    monkeypatch.setattr(routing, "monotonic", lambda: 0)
    application = routing.requests()

    @async_to_sync
    async def get(query="", **headers):
        pairs = [(name.encode(), value.encode()) for name, value in {"host": "localhost", **headers}.items()]
        request = HttpCommunicator(application, "GET", f"/api/leaderboard?{query}", headers=pairs)
        response = await request.get_response(timeout=20)
        await request.wait(timeout=20)
        return response

    return get


def names(response):
    return [row["name"] for row in json.loads(response["body"])["results"]]


def test_a_change_by_another_process_shows_within_a_second(get, monkeypatch):
    first = get()
    Player.objects.filter(name="Ada").update(name="Ida")
    assert get() == first
    monkeypatch.setattr(routing, "monotonic", lambda: 1)
    assert names(get()) == ["Ida", "Bo"]


def test_a_change_by_this_process_shows_at_once(get):
    assert names(get()) == ["Ada", "Bo"]
    changes.update([player("Ada").pk], hidden=True)
    assert names(get()) == ["Bo"]
    play({"Cy": 9})
    assert names(get()) == ["Cy", "Bo"]


def test_an_answer_is_repeated_only_for_the_same_question(get):
    tag = dict(get()["headers"])[b"ETag"].decode()
    assert get(**{"if-none-match": tag})["status"] == 304
    assert names(get("limit=1")) == ["Ada"]
    assert b"//127.0.0.1/" in get("limit=1", host="127.0.0.1")["body"]
    assert b"access-control-allow-origin" in dict(get(origin="http://localhost:1")["headers"])


def test_two_browsers_are_never_given_the_same_cookie(get):
    one, two = (set(get(accept="text/html")["headers"]) for _ in range(2))
    assert b"Set-Cookie" in dict(one)
    assert b"Set-Cookie" not in dict(one & two)
