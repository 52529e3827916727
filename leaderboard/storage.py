"""How every change to the leaderboard reaches the database."""

import contextlib
import itertools
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from django.db import connection, models, transaction

LOCK_NUMBER = 0x5348494E
# The least that a supported SQLite allows in a statement.
MAX_PARAMETERS = 999


# Replaced whenever this process commits a change.
version = object()


def _committed() -> None:
    global version
    version = object()


@contextlib.contextmanager
def exclusive(*, savepoint: bool = False) -> Iterator[None]:
    """One writer at a time, since all read totals before changing them. SQLite has only one anyway."""
    with transaction.atomic(savepoint=savepoint):
        if connection.vendor == "postgresql":
            fetch("SELECT pg_advisory_xact_lock(%s)", [LOCK_NUMBER])
        transaction.on_commit(_committed)
        yield


def fetch(sql: str, values: Sequence[Any]) -> list[tuple[Any, ...]]:
    """For the queries that every match makes, which the ORM takes longer to build than they take to run."""
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return list(cursor.fetchall())


def select(
    model: type[models.Model], columns: Sequence[str], where: str, among: Collection[Any]
) -> list[tuple[Any, ...]]:
    """The rows whose column `where` holds one of these values."""
    sql = f"SELECT {', '.join(columns)} FROM {model._meta.db_table} WHERE {where} IN {_blanks(among)}"
    return fetch(sql, list(among)) if among else []


def _blanks(values: Collection[Any]) -> str:
    return f"({', '.join(['%s'] * len(values))})"


def insert(
    model: type[models.Model], columns: Sequence[str], rows: Sequence[Sequence[Any]], on_conflict: str = ""
) -> None:
    """Like `bulk_create`, which spends many times as long in Python, where it holds up every room's tick."""
    head = f"INSERT INTO {model._meta.db_table} ({', '.join(map(connection.ops.quote_name, columns))})"
    tail = on_conflict and f"ON CONFLICT {on_conflict}"
    blanks, size = _blanks(columns), MAX_PARAMETERS // len(columns)
    with connection.cursor() as cursor:
        for start in range(0, len(rows), size):
            batch = rows[start : start + size]
            values = list(itertools.chain.from_iterable(batch))
            cursor.execute(f"{head} VALUES {', '.join([blanks] * len(batch))} {tail}", values)
