"""The transaction in which every change to the leaderboard is made."""

import contextlib
from collections.abc import Iterator

from django.db import connection, transaction

from rooms.saving import sql
from rooms.saving.database import lock_number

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
            sql.fetch("SELECT pg_advisory_xact_lock(%s)", [lock_number("leaderboard")])
        transaction.on_commit(_committed)
        yield
