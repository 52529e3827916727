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
from datetime import timedelta

from django.conf import settings
from django.db import Error
from django.db.models import QuerySet
from django.db.models.functions import Now
from msgspec import Struct

from rooms.clock import spawn
from rooms.identity import tokens
from rooms.models import Lease, RoomRecord
from rooms.saving.database import DatabaseThread

logger = logging.getLogger(__name__)

RENEWALS_A_LEASE = 8
LONE = "lone-"


class News(Struct):
    """What a renewal learns."""

    # `time.monotonic()` from before any of it was read.
    asked_at: float
    alive: set[str]
    # Rooms of this process that an admin has closed.
    closed: list[str]


def lone_name() -> str:
    """A server without Redis has its data folder to itself, so after a crash it need not wait for itself."""
    return LONE + tokens.digest(f"{socket.gethostname()} {settings.DATA_DIR}")[:12]


def address_of(process: str) -> str:
    """The part of a name that outlasts a lapse."""
    return process.partition(".")[0]


def running() -> QuerySet[Lease]:
    return Lease.objects.filter(expires_at__gt=Now())


def _renew(process: str, reading: bytes, *, is_new: bool) -> News | None:
    asked_at = time.monotonic()
    fields = {"expires_at": Now() + timedelta(seconds=settings.LEASE_SECONDS), "reading": reading}
    # One statement each, so that a process that freezes here holds no lock.
    if is_new:
        Lease.objects.bulk_create(
            [Lease(process, **fields)],
            update_conflicts=True,
            unique_fields=["pk"],
            update_fields=list(fields),
        )
    elif not running().filter(pk=process).update(**fields):
        return None
    closed = RoomRecord.objects.filter(ended=True, owner=process).values_list("code", flat=True)
    return News(asked_at, set(running().values_list("pk", flat=True)), list(closed))


def _release(process: str) -> None:
    Lease.objects.filter(pk=process).delete()


class Tenancy:
    def __init__(
        self, read: Callable[[], bytes], on_news: Callable[[News], None], on_lapse: Callable[[], None]
    ) -> None:
        self.shared = bool(settings.REDIS_URL)
        self.process = f"{secrets.token_hex(6)}.0" if self.shared else lone_name()
        # Set while this process may take rooms. A lone one always may, since it plays on without a database.
        self.held = asyncio.Event()
        if not self.shared:
            self.held.set()
        self._read, self._on_news, self._on_lapse = read, on_news, on_lapse
        self._until = math.inf
        self._lapses = 0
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
                await self._thread.call(_release, self.process)
        finally:
            self._thread.stop()

    def _lapse(self) -> None:
        logger.warning("This process could not renew its lease in time, and has paused its rooms.")
        self._until = math.inf
        self._lapses += 1
        self.held.clear()
        self.process = f"{address_of(self.process)}.{self._lapses}"
        self._on_lapse()

    async def _keep(self) -> None:
        while True:
            with contextlib.suppress(Error):
                await self._renew()
            await asyncio.sleep(settings.LEASE_SECONDS / RENEWALS_A_LEASE)

    async def _renew(self) -> None:
        self.check()
        process = self.process
        news = await self._thread.call(_renew, process, self._read(), is_new=self._until == math.inf)
        self.check()
        if process != self.process:
            return
        if news is None:
            self._lapse()
            return
        if self.shared:
            self._until = news.asked_at + settings.LEASE_SECONDS
            self.held.set()
            self.check()
        self._on_news(news)
