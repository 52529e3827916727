"""A room's page is rendered once, and each visitor still gets the right one."""

import gzip
import json
import re

import pytest
from django.test import Client

from rooms.identity.devices import COOKIE
from rooms.models import RoomRecord

pytestmark = pytest.mark.django_db


def new_room(game="buzzr"):
    return Client().post("/api/rooms/", {"game": game}, content_type="application/json").json()["code"]


def page_of(code, **headers):
    html = Client().get(f"/{code}", headers=headers).text
    return json.loads(re.search(r'<script id="page"[^>]*>(.*?)</script>', html)[1])


def test_a_second_guest_costs_no_rendering_and_gets_a_device_of_their_own():
    code = new_room()
    Client().get(f"/{code}")
    plain, packed = Client().get(f"/{code}"), Client().get(f"/{code}", headers={"Accept-Encoding": "gzip"})
    assert plain.templates == packed.templates == []
    assert code in plain.text
    assert gzip.decompress(packed.content) == plain.content
    assert (packed["Content-Encoding"], packed["Vary"]) == ("gzip", "Accept-Encoding")
    assert plain.cookies[COOKIE].value != packed.cookies[COOKIE].value


def test_the_page_follows_the_room_its_game_and_the_way_in():
    code, other = new_room(), new_room()
    assert [page_of(one)["code"] for one in (code, other)] == [code, other]
    for host in ("192.168.1.9:8000", "10.0.0.2"):
        assert page_of(code, Host=host)["origins"][0] == f"http://{host}"
    assert (page_of(code)["routed"], page_of(code, X_Routed_By_Code="1")["routed"]) == (False, True)
    RoomRecord.objects.filter(code=code).update(game="collector")
    assert page_of(code)["game"] == "collector"
