"""What protects every page, and what a visitor's text can do to a header or the log."""

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    "path", ["/", "/play/collector/", "/sets/", "/admin/login/", "/api/docs/", "/no/page"]
)
def test_a_page_runs_only_its_own_scripts_and_cannot_be_framed(client, path):
    policy = client.get(path)["Content-Security-Policy"]
    for directive in ("default-src 'self'", "object-src 'none'", "base-uri 'none'", "frame-ancestors 'none'"):
        assert directive in policy
    assert "unsafe" not in policy


def views(patterns, prefix=""):
    for entry in patterns:
        route = prefix + str(entry.pattern).removeprefix("^")
        yield from views(entry.url_patterns, route) if isinstance(entry, URLResolver) else [(route, entry)]


def test_only_the_api_which_reads_no_cookie_goes_without_a_csrf_token():
    found = views(get_resolver().url_patterns)
    exempt = [route for route, entry in found if getattr(entry.callback, "csrf_exempt", False)]
    assert {route.partition("/")[0] for route in exempt} == {"api"}
    assert Client(enforce_csrf_checks=True).post("/sets/new/").status_code == 403


def test_a_title_cannot_add_a_header(client):
    client.get("/")
    set_id = client.post("/sets/new/")["Location"].split("/")[2]
    assert client.post(f"/sets/{set_id}/save/", {"title": 'a"\r\nX-Added: 1; ../b'}).status_code == 200
    answer = client.get(f"/sets/{set_id}/export.zip")
    name = answer["Content-Disposition"].removeprefix("attachment; filename=").strip('"')
    assert (answer.status_code, set(name) & set('"\r\n;/')) == (200, set())


def test_a_query_cannot_reach_a_header(client):
    answer = client.get("/api/schema/", {"version": 'a"; added=\0', "lang": "added"})
    assert (answer.status_code, "added" in str(answer.headers)) == (200, False)


def test_a_request_cannot_add_a_line_to_the_log(caplog):
    Client(enforce_csrf_checks=True).post("/sets/new/", HTTP_ORIGIN="http://a\n\x1b[2Jforged")
    assert "forged" in caplog.text
    assert all(record.getMessage().isprintable() for record in caplog.records)
