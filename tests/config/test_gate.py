import asyncio
import itertools
import json
import socket

import pytest
from django.db import OperationalError
from websockets.exceptions import InvalidStatus

from config import hosts
from rooms import addresses, views
from rooms.identity import codes, guesses
from rooms.saving import store
from tests.support.waiting import eventually


@pytest.mark.parametrize(
    "host", ["localhost:8000", "192.168.1.20:8000", "10.0.0.5", "[::1]:80", "[fd00::2]", socket.gethostname()]
)
def test_local_names_and_private_addresses_are_served(host):
    assert hosts.host_allowed(host)


@pytest.mark.parametrize(
    "host", ["rebound.example", "192.168.1.20.rebound.example", "93.184.216.34", "", "a b"]
)
def test_any_other_name_is_not(host):
    assert not hosts.host_allowed(host)


def test_an_unknown_name_is_told_the_setting(server):
    status, body = server.fetch("/", headers={"Host": "rebound.example"})
    assert (status, b"SHINDIG_HOST_NAMES" in body) == (400, True)


@pytest.mark.parametrize(
    ("bound_to", "public", "host", "expected"),
    [
        ("0.0.0.0", "", "localhost:8000", ["http://192.168.1.9:8000", "http://10.0.0.2:8000"]),
        ("0.0.0.0", "", "10.0.0.2:8000", ["http://10.0.0.2:8000", "http://192.168.1.9:8000"]),
        ("127.0.0.1", "", "127.0.0.1:8000", []),
        ("0.0.0.0", "https://play.example.org", "localhost:8000", ["https://play.example.org"]),
    ],
)
def test_phones_are_never_sent_to_localhost(monkeypatch, settings, bound_to, public, host, expected):
    monkeypatch.setattr(addresses, "of_machine", lambda: ["192.168.1.9", "10.0.0.2"])
    monkeypatch.setattr(addresses, "listening_on", bound_to)
    settings.PUBLIC_URL = public
    assert addresses.origins("http", host) == expected


async def test_wrong_codes_run_out_but_a_schools_own_room_keeps_working(make_server, party):
    with make_server({"SHINDIG_TRUSTED_PROXIES": "127.0.0.1"}) as server:
        school, elsewhere = {"X-Forwarded-For": "198.51.100.7"}, {"X-Forwarded-For": "198.51.100.8"}
        ours, theirs = await party(server, "collector"), await party(server, "collector")
        assert server.fetch(f"/{ours.code}", headers=school)[0] == 200
        wrong = (f"/KKK{letter}" for letter in itertools.cycle(codes.ALPHABET))
        statuses = [server.fetch(path, headers=school)[0] for path in itertools.islice(wrong, 130)]
        assert statuses[: guesses.WRONG_CODES] == [404] * guesses.WRONG_CODES
        assert statuses.count(429) > 20
        with pytest.raises(InvalidStatus):
            for _ in range(5):
                server.fetch("/KKKK", headers=school)
                await theirs.socket(additional_headers=school)
        assert server.fetch("//ws/collector/%C5%BFBCD/", headers=school)[0] in (404, 429)
        assert server.fetch("//ws/collector/%C5%BFBCD/", headers=school)[0] == 429
        page = server.fetch("/KKKK", headers=school | {"Accept": "text/html"})[1]
        assert b"<h1>" in page
        await (await ours.socket(additional_headers=school)).join(name="Pupil")
        assert server.fetch(f"/{theirs.code}", headers=elsewhere)[0] == 200
        own = json.loads(server.fetch("/api/rooms/", {"game": "collector"}, school)[1])
        assert server.fetch(f"/{own['code']}", headers=school)[0] == 200


async def test_while_the_database_is_down_a_code_costs_one_guess_and_its_page_says_why(monkeypatch, rf):
    def fail(code):
        raise OperationalError

    monkeypatch.setattr(store, "game_of", fail)
    monkeypatch.setattr(guesses, "_game_of", fail)
    assert views.room(rf.get("/KXRT"), "KXRT").status_code == 503
    assert all([await guesses.may_try("198.51.100.1", "KXRT") for _ in range(200)])
    assert not all([await guesses.may_try("198.51.100.1", codes.draw()) for _ in range(200)])


async def test_sockets_are_limited_and_forwarded_addresses_count_only_from_a_named_proxy(make_server, party):
    with make_server({"SHINDIG_MAX_SOCKETS_AN_ADDRESS": "2"}) as server:
        room = await party(server, "collector")
        first, _ = await room.socket(), await room.socket()
        with pytest.raises(InvalidStatus):
            await room.socket(additional_headers={"X-Forwarded-For": "198.51.100.7"})
        await first.close()

        async def gets_in():
            return not isinstance((await asyncio.gather(room.socket(), return_exceptions=True))[0], Exception)

        await eventually(gets_in)
