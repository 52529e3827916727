"""Whatever stops a server from starting gives one sentence that says what to do."""

import socket

import pytest
from django.core.management import CommandError

from bench.server import Server
from config import startup
from tests.cluster.parties import complaint, refusal


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def test_a_port_in_use(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "try another --port" in refusal(tmp_path, "--port", str(taken.getsockname()[1]))


def test_a_data_folder_that_cannot_be_made(tmp_path):
    (tmp_path / "file").touch()
    assert "set SHINDIG_DATA_DIR" in refusal(tmp_path / "file" / "data")


def test_a_media_storage_that_is_not_installed(tmp_path):
    line = refusal(tmp_path, SHINDIG_MEDIA_STORAGE='{"BACKEND": "absent.Storage"}')
    assert "correct SHINDIG_MEDIA_STORAGE" in line


def test_no_redis(tmp_path, closed_port):
    line = refusal(tmp_path, REDIS_URL=f"redis://:hunter2@127.0.0.1:{closed_port}")
    assert "correct REDIS_URL" in line and "hunter2" not in line


def test_no_database(tmp_path, closed_port):
    line = refusal(tmp_path, DATABASE_URL=f"postgres://me:hunter2@127.0.0.1:{closed_port}/shindig")
    assert "correct DATABASE_URL" in line and "hunter2" not in line


def test_no_database_under_another_command(tmp_path, closed_port):
    url = f"postgres://me:hunter2@127.0.0.1:{closed_port}/shindig"
    assert "correct DATABASE_URL" in complaint(tmp_path, "migrate", DATABASE_URL=url)


def test_an_sqlite_that_is_too_old(monkeypatch):
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 36, 0))
    monkeypatch.setattr(startup.connection, "vendor", "sqlite")
    with pytest.raises(CommandError, match=r"3\.37 or later"):
        startup.migrate()


def test_a_damaged_database(tmp_path):
    (tmp_path / "shindig.sqlite3").write_text("not a database" * 100)
    assert "shindig.sqlite3 is a database" in refusal(tmp_path)
    for command in ("migrate", "createsuperuser", "rebuild_stats"):
        assert "shindig.sqlite3 is a database" in complaint(tmp_path, command)
    assert "Cannot read the database" in complaint(tmp_path, "backup", str(tmp_path))


def test_a_server_starts_without_the_libraries_that_it_seldom_needs(tmp_path):
    code = "import sys, config.asgi, config.urls; print(*sys.modules)"
    loaded = set(Server(tmp_path).manage("shell", "--no-imports", "-c", code).split())
    assert "config.monitoring" in loaded
    assert not loaded & {"PIL", "pillow_heif", "prometheus_client", "redis", "xlsxwriter"}
    assert "drf_spectacular.views" not in loaded


def test_workers_without_redis(tmp_path):
    assert "set REDIS_URL" in refusal(tmp_path, "--workers", "2")


def test_a_server_without_redis_on_a_database_that_others_share(cluster, tmp_path):
    assert "set REDIS_URL on both" in refusal(tmp_path, DATABASE_URL=cluster.env["DATABASE_URL"])
