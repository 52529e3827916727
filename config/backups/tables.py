"""The database's tables, to and from a zip.

Their shapes come from migrations and not from today's models, since a database or a backup may be older.
"""

import contextlib
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import Any
from zipfile import ZipFile

import msgspec
from django.db import OperationalError, connection, connections, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import AutoField, JSONField, Model

from rooms.models import JournalBatch, Lease, RoomRecord, Ticket
from rooms.saving import sql

MANIFEST = "shindig-backup.json"
ROWS_A_BATCH = 1000
# Restoring adds to these and replaces nothing, so games in progress go on.
ROOM_TABLES = [model._meta.db_table for model in (RoomRecord, JournalBatch, Ticket)]

# An app's label and a migration's name.
Migration = tuple[str, str]
Row = dict[str, Any]


class Manifest(msgspec.Struct):
    migrations: set[Migration]
    columns: dict[str, list[str]]


def manifest_of(archive: ZipFile) -> Manifest:
    return msgspec.json.decode(archive.read(MANIFEST), type=Manifest)


def applied() -> set[Migration]:
    """Without those of a game that has been removed, whose tables are in no backup."""
    return set(MigrationRecorder(connection).applied_migrations()) & set(MigrationLoader(None).graph.nodes)


def after(migrations: Collection[Migration]) -> dict[str, type[Model]]:
    """By name, the tables that these migrations leave. Those of a game that has been removed are ignored."""
    loader = MigrationLoader(None)
    state = loader.project_state([key for key in migrations if key in loader.graph.nodes])
    models = state.apps.get_models(include_auto_created=True)
    found = {model._meta.db_table: model for model in models if model._meta.managed and not model._meta.proxy}
    found.pop(Lease._meta.db_table, None)
    return found


def fields_of(model: type[Model]) -> dict[str, Any]:
    fields: list[Any] = model._meta.local_fields
    return {field.attname: field for field in fields if field.column and not field.generated}


def write(archive: ZipFile) -> None:
    with _one_moment():
        manifest = Manifest(applied(), {})
        if not manifest.migrations:
            raise OperationalError("it is empty")
        for table, model in after(manifest.migrations).items():
            columns = manifest.columns[table] = list(fields_of(model))
            rows = model._base_manager.order_by("pk").values_list(*columns)
            with archive.open(f"tables/{table}.jsonl", "w", force_zip64=True) as lines:
                for batch in _batches(rows.iterator(ROWS_A_BATCH)):
                    lines.write(msgspec.json.Encoder().encode_lines(batch))
    archive.writestr(MANIFEST, msgspec.json.encode(manifest))


def restore(archive: ZipFile) -> None:
    """Into a database that has had the same migrations."""
    models = after(manifest_of(archive).migrations)
    replaced = {table: model for table, model in models.items() if table not in ROOM_TABLES}
    names = [connection.ops.quote_name(table) for table in replaced]
    with transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(f"LOCK TABLE {', '.join(names)} IN EXCLUSIVE MODE")
        for name in names:
            cursor.execute(f"DELETE FROM {name}")
        for model in replaced.values():
            _insert(model, _rows(archive, model))
            if connection.vendor == "postgresql" and isinstance(model._meta.pk, AutoField):
                _pass_highest_id(model)
        _add_rooms(archive, *(models[table] for table in ROOM_TABLES))


def _pass_highest_id(model: type[Model]) -> None:
    """A rollback does not undo a change to a sequence, so this never moves one back."""
    table, column = connection.ops.quote_name(model._meta.db_table), model._meta.pk.attname
    highest = f"SELECT max({connection.ops.quote_name(column)}) FROM {table}"
    query = f"SELECT setval(s, GREATEST(nextval(s), ({highest}))) FROM pg_get_serial_sequence(%s, %s) AS s"
    sql.fetch(query, [table, column])


def _insert(model: type[Model], rows: Iterable[Row]) -> None:
    """Not `bulk_create`, which would stamp `auto_now` fields afresh."""
    fields, quote, database = fields_of(model).values(), connection.ops.quote_name, connections["default"]
    columns, marks = ", ".join(quote(field.column) for field in fields), ", ".join(["%s"] * len(fields))
    with connection.cursor() as cursor:
        for batch in _batches(rows):
            values = [[f.get_db_prep_save(row[f.attname], database) for f in fields] for row in batch]
            cursor.executemany(
                f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({marks})", values
            )


def _add_rooms(archive: ZipFile, room: Any, journal: Any, ticket: Any) -> None:
    present = set(room.objects.values_list("code", flat=True))
    _insert(room, (row | {"owner": ""} for row in _rows(archive, room) if row["code"] not in present))
    batches = (row | {"id": None} for row in _rows(archive, journal) if row["room_id"] not in present)
    journal.objects.bulk_create((journal(**row) for row in batches), ROWS_A_BATCH)
    tickets = (ticket(**row) for row in _rows(archive, ticket) if row["room_id"] not in present)
    ticket.objects.bulk_create(tickets, ROWS_A_BATCH, ignore_conflicts=True)


def _rows(archive: ZipFile, model: type[Model]) -> Iterator[Row]:
    table, by_name = model._meta.db_table, fields_of(model)
    fields = [by_name[name] for name in manifest_of(archive).columns[table]]
    with archive.open(f"tables/{table}.jsonl") as lines:
        for line in lines:
            yield {
                field.attname: value
                if value is None or isinstance(field, JSONField)
                else field.to_python(value)
                for field, value in zip(fields, msgspec.json.decode(line), strict=True)
            }


@contextlib.contextmanager
def _one_moment() -> Iterator[None]:
    """A consistent view that blocks no writer. On SQLite, `atomic` would take the write lock."""
    with connection.cursor() as cursor:
        cursor.execute("BEGIN" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _batches(rows: Iterable[Any]) -> Iterator[list[Any]]:
    rest = iter(rows)
    while batch := list(islice(rest, ROWS_A_BATCH)):
        yield batch
