"""How live rooms reach the database."""

import asyncio
import contextlib
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

from django.conf import settings
from django.db import connection, connections, transaction


class DatabaseThread:
    """Not the thread that views and other consumers share, where one slow query would hold up every room."""

    def __init__(self, name: str) -> None:
        self.executor = ThreadPoolExecutor(1, name)

    async def call[**P, T](self, query: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        def run() -> T:
            try:
                return query(*args, **kwargs)
            except Exception:
                if connection.errors_occurred:
                    _reconnect()
                raise

        return await asyncio.get_running_loop().run_in_executor(self.executor, run)

    def stop(self) -> None:
        self.executor.submit(connections.close_all)
        self.executor.shutdown(wait=False)


def _reconnect() -> None:
    """The connection may be broken, so the next query opens another."""
    connection.close()
    # A restart breaks the spare ones too, and the pool would wait longer after finding each of them out.
    if pool := getattr(connection, "pool", None):
        pool.check()


def trouble(error: Exception) -> str:
    """One sentence that says what to do about a database that cannot be used."""
    advice = (
        "start it, or correct DATABASE_URL"
        if connection.vendor == "postgresql"
        else f"check that {connection.settings_dict['NAME']} is a database that you can write to"
    )
    gist = str(error).partition("\n")[0].rstrip(".")
    return f"Cannot use the database ({gist}): {advice}."


def lock_number(name: str) -> int:
    """For PostgreSQL's advisory locks."""
    return zlib.crc32(f"shindig {name}".encode())


@contextlib.contextmanager
def brief_transaction(lock: str = "") -> Iterator[None]:
    """PostgreSQL ends it if this process freezes, so its locks do not outlast the process's lease.

    Transactions that name the same lock take turns, as all of SQLite's do.
    """
    with transaction.atomic():
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute(
                    "SELECT set_config('idle_in_transaction_session_timeout', %s, true)",
                    [str(round(settings.LEASE_SECONDS * 1000))],
                )
                if lock:
                    cursor.execute("SELECT pg_advisory_xact_lock(%s)", [lock_number(lock)])
        yield
