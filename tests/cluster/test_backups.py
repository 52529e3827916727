import asyncio
import shutil
import zipfile
from unittest.mock import Mock

import pytest
from django.contrib.auth.models import Permission, User
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection
from django.db.migrations.recorder import MigrationRecorder

from bench.server import Server
from config.backups import tables
from rooms.models import RoomRecord
from tests.cluster.parties import PLAN, complaint, heist, plan, sqlite_of

OLDER_RELEASE = """
from django.core.management import call_command
from rooms.saving import checkpoint, store
call_command("migrate", verbosity=0)
User.objects.create_user("Zoë")
store.create(checkpoint.Header("collector"))
Permission.objects.filter(content_type__app_label="trainheist").delete()
call_command("migrate", "trainheist", "zero", verbosity=0)
call_command("migrate", "contenttypes", "0001", verbosity=0)
call_command("backup", {file!r})
"""
PUBLISH = "from tests.buzzr.library import publish; print(publish())"


async def test_a_backup_taken_in_mid_game_restores_under_it_and_on_a_new_postgresql(
    own_server, postgres, data_folder, party, tmp_path
):
    server, file = own_server, str(tmp_path / "backup.zip")
    await asyncio.to_thread(server.manage, "shell", "-v0", "-c", PUBLISH)
    media = [f"/media/sets/{path.name}" for path in (server.data_dir / "media/sets").iterdir()]
    site = [server.fetch(path) for path in ("/api/sets/", *media)]
    room = await party(server, "trainheist", planning_seconds=0, step_seconds=0)
    ada, bo = await heist(room, server)
    await plan(bo)
    await asyncio.to_thread(server.manage, "backup", file)

    await plan(ada)
    shutil.rmtree(server.data_dir / "media")
    sqlite_of(server).execute("UPDATE sets_questionset SET edition_id = NULL").connection.close()
    await asyncio.to_thread(server.manage, "restore", file, "--yes")
    assert [server.fetch(path) for path in ("/api/sets/", *media)] == site
    await asyncio.gather(ada.act("next", step=1), bo.act("next", step=1))
    await bo.until(lambda: bo.view["step"] == 2)

    moved = Server(data_folder(), env={"DATABASE_URL": postgres.new_database()})
    await asyncio.to_thread(moved.manage, "restore", file, "--yes")
    with moved:
        assert moved.json("/api/sets/")["results"] == server.json("/api/sets/")["results"]
        assert [moved.fetch(path) for path in media] == site[1:]
        room.server = moved
        assert (await room.back(bo)).private["plan"] == PLAN
        # New rows get new numbers.
        await asyncio.to_thread(moved.manage, "shell", "-v0", "-c", PUBLISH)


def test_restoring_puts_back_what_was_there_and_only_that(transactional_db, tmp_path):
    User.objects.create_user("Zoë", last_name="Before")
    before = list(User.objects.values())
    call_command("backup", tmp_path)
    [file] = tmp_path.iterdir()
    assert file.stat().st_mode & 0o077 == 0
    User.objects.update(last_name="After")
    User.objects.create_user("later")
    call_command("restore", file, yes=True)
    after = list(User.objects.values())
    assert after == before


def test_a_restore_that_fails_at_the_last_leaves_ids_counting_on(transactional_db, tmp_path, monkeypatch):
    call_command("backup", file := tmp_path / "backup.zip")
    since = User.objects.create_user("since")
    monkeypatch.setattr(tables, "_add_rooms", Mock(side_effect=OperationalError("the disk is full")))
    with pytest.raises(CommandError, match="as it was"):
        call_command("restore", file, yes=True)
    assert User.objects.create_user("next").pk > since.pk


def test_a_game_that_was_removed_is_not_needed_to_restore(transactional_db, tmp_path):
    recorder = MigrationRecorder(connection)
    recorder.record_applied("charades", "0001_initial")
    call_command("backup", file := tmp_path / "backup.zip")
    recorder.record_unapplied("charades", "0001_initial")
    User.objects.create_user("since")
    call_command("restore", file, yes=True)
    assert not User.objects.exists()


def test_a_backup_never_overwrites(transactional_db, tmp_path):
    (tmp_path / "kept").write_text("mine")
    with pytest.raises(CommandError, match="already exists"):
        call_command("backup", tmp_path / "kept")


def test_a_backup_from_an_older_release_is_migrated(transactional_db, tmp_path):
    """That release has no Train Heist, and a column that Django has since dropped."""
    file, old = str(tmp_path / "backup.zip"), Server(tmp_path / "old")
    old.manage("shell", "-v0", "-c", OLDER_RELEASE.format(file=file))
    User.objects.create_user("since")
    call_command("restore", file, yes=True)
    assert [user.username for user in User.objects.all()] == ["Zoë"]
    assert Permission.objects.filter(codename="view_replay", content_type__app_label="trainheist").exists()
    assert RoomRecord.objects.get().journal.count() == 1


def test_a_folder_without_a_database_is_not_backed_up(tmp_path):
    assert "SHINDIG_DATA_DIR" in complaint(tmp_path / "empty", "backup", str(tmp_path))
    assert not list(tmp_path.glob("*.zip"))


MANIFESTS = {
    "a newer release": '{"migrations": [["rooms", "9999_later"]], "columns": {}}',
    "other columns": '{"migrations": [["rooms", "0001_initial"]], "columns": {}}',
    "a damaged manifest": "{",
}


@pytest.mark.parametrize("fault", ["cut short", "another zip", "not confirmed", *MANIFESTS])
def test_a_restore_that_cannot_go_ahead_changes_nothing(transactional_db, tmp_path, monkeypatch, fault):
    file = tmp_path / "backup.zip"
    call_command("backup", file)
    User.objects.create_user("since")
    if fault == "cut short":
        file.write_bytes(file.read_bytes()[:-200])
    elif fault != "not confirmed":
        with zipfile.ZipFile(file, "w") as archive:
            for name in ("shindig-backup.json", "secret-key") if fault in MANIFESTS else ["holiday.jpg"]:
                archive.writestr(name, MANIFESTS.get(fault, ""))
    monkeypatch.setattr("builtins.input", lambda _: "no" if fault == "not confirmed" else "yes")
    with pytest.raises(CommandError, match=r"Nothing was changed|as it was"):
        call_command("restore", file)
    assert User.objects.filter(username="since").exists()
