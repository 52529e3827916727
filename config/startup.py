"""What must hold before a process serves. Each failure is one sentence that says what to do."""

import contextlib
import sqlite3
import time
from collections.abc import Iterator
from functools import cache
from typing import Any

from django.conf import settings
from django.core.files.storage import storages
from django.core.management import CommandError, call_command
from django.db import Error, connection
from filelock import BaseFileLock, FileLock, Timeout
lazy import redis

from rooms.cluster import leases
from rooms.saving.database import lock_number, trouble

# Django's oldest. Its own refusal does not say what to do.
OLDEST_SQLITE = (3, 37)
SHARE = "stop it first, or set REDIS_URL on both so that they share the rooms."


@cache
def hold_data_folder() -> BaseFileLock | None:
    """Without Redis, for as long as this process lives. The system frees the lock however it ends."""
    if settings.REDIS_URL:
        return None
    lock = FileLock(settings.DATA_DIR / "serve.lock", thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise CommandError(f"Another Shindig server is using {settings.DATA_DIR}: {SHARE}") from None
    return lock


def check_redis() -> None:
    if settings.REDIS_URL:
        try:
            with redis.from_url(settings.REDIS_URL, socket_timeout=3, socket_connect_timeout=3) as client:
                client.ping()
        except (redis.RedisError, ValueError) as error:
            raise CommandError(
                f"Cannot reach Redis ({str(error).rstrip('.')}): start it, or correct REDIS_URL."
            ) from None


def check_media() -> None:
    """A backend that is not installed raises here, and not at the first upload."""
    storages["default"]


def migrate() -> None:
    """Processes that start together take turns."""
    wrapper: Any = connection
    if connection.vendor == "sqlite" and sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise CommandError(
            f"This Python has SQLite {sqlite3.sqlite_version}, which is too old to save rooms: "
            "use one with 3.37 or later, or set DATABASE_URL to a PostgreSQL database."
        )
    try:
        # Outside the pool, which would say only that it had no connection to give.
        with (
            contextlib.closing(wrapper.Database.connect(**wrapper.get_connection_params())) as own,
            _turn(own),
        ):
            call_command("migrate", interactive=False, verbosity=0)
    except (Error, wrapper.Database.Error) as error:
        raise CommandError(trouble(error)) from None


def check_company() -> None:
    """Servers on one database need Redis to reach each other. One that has just died is waited out."""
    others = leases.of_others(leases.lone_address())
    if settings.REDIS_URL:
        others = leases.running().filter(pk__startswith=leases.LONE)
    deadline = time.monotonic() + settings.LEASE_SECONDS + 0.5
    while others.exists():
        if time.monotonic() > deadline:
            raise CommandError(f"Another Shindig server is using this database: {SHARE}")
        time.sleep(0.1)


@contextlib.contextmanager
def _turn(own: Any) -> Iterator[None]:
    with FileLock(settings.DATA_DIR / "migrate.lock"):
        if connection.vendor == "postgresql":
            own.execute("SELECT pg_advisory_lock(%s)", [lock_number("migrate")])
        yield
