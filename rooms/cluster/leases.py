"""A process's lease, which is how the others know that its rooms are taken.

A process counts its lease from before it asked and the database from after, so the process always knows
first. One that shares rooms and lets its lease lapse gives them all up and starts again under a new name.
A name that has been seen dead therefore stays dead.
"""

import asyncio
import contextlib
import logging
import math
import secrets
import socket
import time
from collections.abc import Callable

from django.conf import settings
from django.db import Error, connection
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL
from msgspec import Struct

from rooms.clock import spawn
from rooms.identity import tokens
from rooms.models import Lease
from rooms.saving.database import DatabaseThread, trouble

logger = logging.getLogger(__name__)

RENEWALS_A_LEASE = 5
# The least time between two renewals, as when the last one failed.
RETRY_SECONDS = 0.05
LONE = "lone-"

# Every process pays for renewals however few players it has, and the ORM would make them four times as dear.
_NOW = {
    "postgresql": "date_part('epoch', statement_timestamp())",
    "sqlite": "(julianday('now') - 2440587.5) * 86400",
}
_TAKE = """
    INSERT INTO rooms_lease (expires_at, reading, process) VALUES ({now} + %s, %s, %s)
    ON CONFLICT (process) DO UPDATE SET expires_at = excluded.expires_at, reading = excluded.reading
"""
_EXTEND = (
    "UPDATE rooms_lease SET expires_at = {now} + %s, reading = %s WHERE process = %s AND expires_at > {now}"
)
_SURVEY = """
    SELECT process, expires_at - {now} FROM rooms_lease WHERE expires_at > {now}
    UNION ALL SELECT code, NULL FROM rooms_roomrecord WHERE ended AND owner = %s
"""


class News(Struct):
    """What a renewal learns."""

    # `time.monotonic()` from before any of it was read.
    asked_at: float
    # The seconds left of each lease that runs.
    alive: dict[str, float]
    # Rooms of this process that an admin has closed.
    closed: list[str]


def lone_address() -> str:
    """A server without Redis has its data folder to itself, so after a crash it need not wait for itself."""
    return LONE + tokens.digest(f"{socket.gethostname()} {settings.DATA_DIR}")[:12]


def address_of(process: str) -> str:
    """The part of a name that outlasts a lapse, or a lone server's restart."""
    return process.partition(".")[0]


def running() -> QuerySet[Lease]:
    return Lease.objects.filter(expires_at__gt=RawSQL(_NOW[connection.vendor], []))


def of_others(process: str) -> QuerySet[Lease]:
    """The running leases, less any under this process's present or earlier names."""
    return running().exclude(pk__startswith=address_of(process))


def _new_name(address: str) -> str:
    return f"{address}.{secrets.token_hex(4)}"


def _renew(process: str, reading: bytes, *, is_new: bool) -> News | None:
    asked_at = time.monotonic()
    # In no transaction, so that a process that freezes here holds no lock.
    with connection.cursor() as cursor:
        statement = (_TAKE if is_new else _EXTEND).format(now=_NOW[connection.vendor])
        cursor.execute(statement, [settings.LEASE_SECONDS, reading, process])
        if not cursor.rowcount:
            return None
    return _survey(process, asked_at)


def _release(process: str) -> News:
    Lease.objects.filter(pk=process).delete()
    return _survey(process, time.monotonic())


def _survey(process: str, asked_at: float) -> News:
    with connection.cursor() as cursor:
        cursor.execute(_SURVEY.format(now=_NOW[connection.vendor]), [process])
        rows = cursor.fetchall()
    alive = {name: left for name, left in rows if left is not None}
    return News(asked_at, alive, [code for code, left in rows if left is None])


class Tenancy:
    def __init__(
        self, read: Callable[[], bytes], on_news: Callable[[News], None], on_lapse: Callable[[], None]
    ) -> None:
        self.shared = bool(settings.REDIS_URL)
        self.process = _new_name(secrets.token_hex(6) if self.shared else lone_address())
        # Set while this process may take rooms. A lone one always may, since it plays on without a database.
        self.held = asyncio.Event()
        if not self.shared:
            self.held.set()
        self._read, self._on_news, self._on_lapse = read, on_news, on_lapse
        self._until = math.inf
        # Its own, so that a queue of checkpoints cannot cost the lease.
        self._thread = DatabaseThread("lease")
        self._task = spawn(self._keep())

    def check(self) -> None:
        """Call before acting for a room: the process may have been frozen since it last looked."""
        if time.monotonic() > self._until:
            self._lapse()

    async def release(self) -> None:
        self._task.cancel()
        self._until = math.inf
        self.held.clear()
        try:
            with contextlib.suppress(Error):
                self._on_news(await self._thread.call(_release, self.process))
        finally:
            self._thread.stop()

    def _lapse(self) -> None:
        logger.warning("This process could not renew its lease in time, and has paused its rooms.")
        self._until = math.inf
        self.held.clear()
        self.process = _new_name(address_of(self.process))
        self._on_lapse()

    async def _keep(self) -> None:
        failures = 0
        while True:
            usual = settings.LEASE_SECONDS / RENEWALS_A_LEASE
            try:
                news = await self._renew()
            except Error as error:
                # The first failure may be only a connection that had been dropped.
                if (failures := failures + 1) == 2:
                    logger.error(trouble(error))
                pause = usual if failures > 1 else 0
            else:
                # Looking again just as a lease runs out starts a failover as early as it can start.
                failures, pause = 0, min([usual, *news.alive.values()]) if news else 0
            await asyncio.sleep(max(pause, RETRY_SECONDS))

    async def _renew(self) -> News | None:
        self.check()
        process = self.process
        news = await self._thread.call(_renew, process, self._read(), is_new=self._until == math.inf)
        self.check()
        if process != self.process:
            return None
        if news is None:
            self._lapse()
            return None
        if self.shared:
            self._until = news.asked_at + settings.LEASE_SECONDS
            self.held.set()
            self.check()
        self._on_news(news)
        return news
