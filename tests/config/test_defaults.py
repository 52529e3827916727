import json
import stat

import psutil
import pytest

from config.environment import env


def test_with_no_settings_the_defaults_are_safe(uvicorn_server):
    key = uvicorn_server.data_dir / "secret-key"
    assert len(key.read_text()) >= 50
    assert stat.S_IMODE(key.stat().st_mode) == 0o600
    status, page = uvicorn_server.fetch("/no/such/page")
    assert (status, b"URLconf" in page) == (404, False)
    assert "/first-admin/" in uvicorn_server.log.read_text()
    soft, hard = uvicorn_server.process.rlimit(psutil.RLIMIT_NOFILE)
    assert soft == hard


def test_serve_prints_the_address_and_its_qr_code_and_is_clean_behind_tls(make_server):
    tls = {"SHINDIG_PUBLIC_URL": "https://play.example.org", "SHINDIG_TRUSTED_PROXIES": "127.0.0.1"}
    with make_server(tls) as server:
        printed = server.log.read_text()
        assert "Shindig is on at https://play.example.org" in printed
        assert "█" in printed
        assert server.fetch("/")[0] == 301
        assert server.fetch("/", headers={"X-Forwarded-Proto": "https"})[0] == 200
        assert "no issues" in server.manage("check", "--deploy", "--fail-level", "WARNING")


def test_the_migrations_match_the_models(uvicorn_server):
    assert "No changes" in uvicorn_server.manage("makemigrations", "--check", "--dry-run")


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({}, "game"),
        ({"game": "chess"}, "game"),
        ({"game": "collector", "seats": 4}, "seats"),
        ({"game": "collector", "settings": {"seats": 99}}, "settings"),
    ],
)
def test_a_bad_room_is_refused_by_field(server, body, field):
    status, answer = server.fetch("/api/rooms/", body)
    assert (status, list(json.loads(answer))) == (400, [field])


def test_an_unknown_endpoint_answers_in_json(uvicorn_server):
    status, answer = uvicorn_server.fetch("/api/nothing")
    assert (status, list(json.loads(answer))) == (404, ["detail"])


def test_a_qr_code_is_drawn_only_for_this_servers_links(uvicorn_server):
    here = {"Host": "192.168.1.9:8000"}
    assert uvicorn_server.fetch("/qr.svg?link=http://192.168.1.9:8000/KXRT", headers=here)[0] == 200
    assert uvicorn_server.fetch("/qr.svg?link=http://elsewhere.example/KXRT", headers=here)[0] == 400


@pytest.mark.parametrize(
    ("read", "typed", "meant"),
    [
        (env.networks, "10.0.0.1, 10.1.2.3/16", ["10.0.0.1/32", "10.1.0.0/16"]),
        (env.origin, "HTTPS://Play.Example.org:8443/", "https://play.example.org:8443"),
        (env.int, "0", 0),
    ],
)
def test_a_value_is_read_as_it_was_meant(monkeypatch, read, typed, meant):
    monkeypatch.setenv("SHINDIG_EXAMPLE", typed)
    assert read("SHINDIG_EXAMPLE") == meant


@pytest.mark.parametrize(
    ("read", "typed"),
    [
        (env.int, "lots"),
        (env.int, "-1"),
        (lambda var: env.seconds(var, 1), "0"),
        (env.networks, "nginx"),
        (env.networks, "*"),
        (env.origin, "play.example.org"),
        (env.origin, "https://example.org/play"),
        (env.origin, "https://example.org:x"),
        (env.origin, "http://["),
    ],
)
def test_a_bad_value_names_its_variable(monkeypatch, read, typed):
    monkeypatch.setenv("SHINDIG_EXAMPLE", typed)
    with pytest.raises(SystemExit, match="SHINDIG_EXAMPLE cannot be read"):
        read("SHINDIG_EXAMPLE")
