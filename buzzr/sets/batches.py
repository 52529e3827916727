"""SQLite has one writer and running games need it, so many rows are written or deleted a few at a time."""

import time
from collections.abc import Iterator, Sequence
from typing import Any

from django.db import connection
from django.db.models import Model, QuerySet

from rooms.saving import sql

SIZE = 250
# SQLite has no queue of writers: one that waits only retries now and then, so it needs a gap to land in.
PAUSE_SECONDS = 0.01


def of(rows: Sequence[Any]) -> Iterator[Sequence[Any]]:
    for start in range(0, len(rows), SIZE):
        if start and not connection.in_atomic_block:
            time.sleep(PAUSE_SECONDS)
        yield rows[start : start + SIZE]


def insert(model: type[Model], columns: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    for batch in of(rows):
        sql.insert(model, columns, batch)


def delete(rows: QuerySet[Any]) -> None:
    for batch in of(list(rows.order_by().values_list("pk", flat=True))):
        rows.model.objects.filter(pk__in=batch).delete()
