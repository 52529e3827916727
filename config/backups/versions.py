"""Backups from other releases. An older one is migrated in a scratch database, not in the one in use."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZipFile

from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django.core.management import CommandError, call_command
from django.db import connection, connections
from django.db.migrations.executor import MigrationExecutor
from django.db.utils import ConnectionHandler

from config.backups import tables


def check(archive: ZipFile) -> None:
    """Call it on a database that has had every migration."""
    manifest = tables.manifest_of(archive)
    expected = {name: set(tables.fields_of(m)) for name, m in tables.after(manifest.migrations).items()}
    found = {name: set(columns) for name, columns in manifest.columns.items()}
    if found != expected or not manifest.migrations <= tables.applied():
        raise CommandError(
            "That backup is from a newer Shindig, or one with a game that this one lacks: "
            "upgrade, or install that game. Nothing was changed."
        )


@contextlib.contextmanager
def up_to_date(archive: ZipFile) -> Iterator[ZipFile]:
    """A zip of the same tables, as this release would have them."""
    had = tables.manifest_of(archive).migrations
    if had == tables.applied():
        yield archive
        return
    # The data folder is private, and unlike /tmp is meant to hold this much.
    with (
        tempfile.TemporaryDirectory(dir=settings.DATA_DIR) as folder,
        ZipFile(Path(folder, "tables.zip"), "w") as current,
    ):
        with _scratch_database(Path(folder, "tables.sqlite3")):
            executor = MigrationExecutor(connection)
            whole = executor.migration_plan(executor.loader.graph.leaf_nodes())
            executor.migrate(None, [step for step in whole if (step[0].app_label, step[0].name) in had])
            tables.restore(archive)
            call_command("migrate", interactive=False, verbosity=0)
            tables.write(current)
        yield current


@contextlib.contextmanager
def _scratch_database(path: Path) -> Iterator[None]:
    """It stands in as the default, because that is the one that migrations and their listeners query."""
    real = connections["default"]
    scratch = ConnectionHandler({"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": path}})[
        "default"
    ]
    connections["default"] = scratch
    try:
        yield
    finally:
        scratch.close()
        connections["default"] = real
        ContentType.objects.clear_cache()
