"""Plain SQL for work on many rows. The ORM's time on each value would keep the interpreter from the games."""

from collections.abc import Collection, Sequence
from itertools import chain
from typing import Any

from django.db import connection
from django.db.models import Model

# A statement may have 32,766 values in SQLite.
ROWS_A_STATEMENT = 500

Row = tuple[Any, ...]


def fetch(query: str, values: Sequence[Any]) -> list[Row]:
    with connection.cursor() as cursor:
        cursor.execute(query, values)
        return list(cursor.fetchall())


def select(model: type[Model], columns: Sequence[str], where: str, among: Collection[object]) -> list[Row]:
    """The rows whose column `where` holds one of these values."""
    query = f"SELECT {_listed(columns)} FROM {model._meta.db_table} WHERE {where} IN {blanks(among)}"
    return fetch(query, list(among)) if among else []


def insert(
    model: type[Model], columns: Sequence[str], rows: Sequence[Sequence[Any]], on_conflict: str = ""
) -> None:
    head = f"INSERT INTO {model._meta.db_table} ({_listed(columns)}) VALUES"
    tail = on_conflict and f"ON CONFLICT {on_conflict}"
    for start in range(0, len(rows), ROWS_A_STATEMENT):
        batch = rows[start : start + ROWS_A_STATEMENT]
        values = ", ".join([blanks(columns)] * len(batch))
        with connection.cursor() as cursor:
            cursor.execute(f"{head} {values} {tail}", list(chain.from_iterable(batch)))


def _listed(columns: Sequence[str]) -> str:
    return ", ".join(map(connection.ops.quote_name, columns))


def blanks(values: Collection[object]) -> str:
    return f"({', '.join(['%s'] * len(values))})"
