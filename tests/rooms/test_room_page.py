"""A room's page is rendered once, and each visitor still gets the right one."""

import gzip
import json
import re

import pytest
from django.test import Client
from playwright.async_api import expect

from rooms.identity.devices import COOKIE
from rooms.models import RoomRecord


def new_room(game="buzzr"):
    return Client().post("/api/rooms/", {"game": game}, content_type="application/json").json()["code"]


def page_of(code, **headers):
    html = Client().get(f"/{code}", headers=headers).text
    return json.loads(re.search(r'<script id="page"[^>]*>(.*?)</script>', html)[1])


@pytest.mark.django_db
def test_a_second_guest_costs_no_rendering_and_gets_a_device_of_their_own():
    code = new_room()
    Client().get(f"/{code}")
    plain, packed = Client().get(f"/{code}"), Client().get(f"/{code}", headers={"Accept-Encoding": "gzip"})
    assert plain.templates == packed.templates == []
    assert code in plain.text
    assert gzip.decompress(packed.content) == plain.content
    assert (packed["Content-Encoding"], packed["Vary"]) == ("gzip", "Accept-Encoding")
    assert plain.cookies[COOKIE].value != packed.cookies[COOKIE].value


@pytest.mark.django_db
def test_the_page_follows_the_room_its_game_and_the_way_in():
    code, other = new_room(), new_room()
    assert [page_of(one)["code"] for one in (code, other)] == [code, other]
    for host in ("192.168.1.9:8000", "10.0.0.2"):
        assert page_of(code, Host=host)["origins"][0] == f"http://{host}"
    assert (page_of(code)["routed"], page_of(code, X_Routed_By_Code="1")["routed"]) == (False, True)
    RoomRecord.objects.filter(code=code).update(game="collector")
    assert page_of(code)["game"] == "collector"


@pytest.mark.parametrize("upgraded", [False, True])
async def test_changing_game_reloads_the_page_only_if_the_server_has_new_scripts(
    devices, uvicorn_server, upgraded
):
    tv, code = await devices.host(uvicorn_server, "buzzr")
    await expect(tv.locator("#lobby")).to_be_visible()
    await tv.evaluate("window.sameVisit = true")
    if upgraded:
        await tv.evaluate("document.querySelector('script[type=importmap]').textContent += ' '")
    await tv.locator("#lobby").get_by_role("button", name="Change game").click()
    await tv.locator("#games").get_by_role("button", name="Collector").click()
    await expect(tv.get_by_role("heading", name="Collector lobby")).to_be_visible()
    await expect(tv.locator("#lobby [data-room-code]")).to_have_text(code)
    assert await tv.evaluate("!window.sameVisit") is upgraded
