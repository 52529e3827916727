"""The rooms that this process has in memory, and how a socket finds one.

A room belongs to the first process that a socket for it reaches. Asking any other raises `Elsewhere`, once
the owner has shown that it is running, and the consumer then relays the socket there.
"""

import asyncio
import contextlib
import logging
import sys
import time
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import TYPE_CHECKING, Any

import msgspec
from channels.db import database_sync_to_async
from django.conf import settings
from django.db import Error

from rooms import housekeeping, lobby, matchmaking, pacing, sweep
from rooms.clock import Clock, LoopClock, spawn
from rooms.cluster.leases import News, Tenancy
from rooms.cluster.metrics import Lateness, Reading
from rooms.cluster.peer import MAX_HOPS, hops_of
from rooms.cluster.placement import belongs_elsewhere
from rooms.contract import Refused
from rooms.games import Game
from rooms.identity import tokens
from rooms.moderation import name_filter
from rooms.room import Room
from rooms.saving import store
from rooms.saving.restore import restore
from rooms.saving.store import Elsewhere
from rooms.saving.writer import Writer
from rooms.sockets.intake import Intake
from rooms.sockets.messages import Join
from rooms.sockets.outbox import CLOSE_RETRY, Outbox

if TYPE_CHECKING:
    from rooms.cluster.relay import Relay

logger = logging.getLogger(__name__)

# Each step of shutting down gets this long, so that a stuck database or Redis cannot hold it up.
SAVING_SECONDS = 1.2
PARTING_SECONDS = 0.3
RETRY_SECONDS = 0.1
# Quick Play opens a room here if the process that has space does not answer this soon.
COMPANY_SECONDS = 1.0


class Registry:
    def __init__(self, clock: Clock | None = None) -> None:
        self.rooms: dict[str, Room] = {}
        self.writer = Writer(matchmaking.is_vacant)
        self.tenancy = Tenancy(lambda: msgspec.json.encode(self.reading()), self._learn, self._pause)
        self.relay: Relay | None = None
        if self.tenancy.shared:
            # Redis's client takes megabytes, which a lone server is spared.
            from rooms.cluster import relay

            self.relay = relay.Relay(self.tenancy)
        self.clock = clock = clock or LoopClock(self._before_timer)
        self._lateness = Lateness()
        # How many timers had fired by the last sweep.
        self._fired = 0
        # Elsewhere, every socket is read as its messages come.
        self.intake = Intake(clock) if sys.platform == "linux" else None
        self.stopping = False
        self._opening: dict[str, asyncio.Future[Room]] = {}
        self._patience: set[asyncio.Timeout] = set()
        self._matchmaking: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._timer = self.clock.call_at(clock.now_ms() + sweep.EVERY_MS, self._sweep)
        self._tidy_ms = clock.now_ms() + housekeeping.FIRST_MS

    async def open(self, code: str) -> Room:
        """The room with this code. The first socket to ask for one brings it out of the database."""
        while (room := self.rooms.get(code)) is None or room.evicted:
            if code not in self._opening:
                self._opening[code] = asyncio.ensure_future(self._load(code))
            await asyncio.shield(self._opening[code])
        return room

    @contextlib.asynccontextmanager
    async def quick_play(self, game: Game, request: Join, outbox: Outbox) -> AsyncIterator[Room]:
        """A public room for this player. Seat them inside the block, so that nobody can fill it first."""
        if not game.quick_play_seats:
            raise Refused("NO_QUICK_PLAY", f"{game.title} needs a room code.")
        secret = tokens.digest(raw) if (raw := request.token or request.key) else None
        async with self._patiently():
            ticketed = secret and await self._room_with_ticket(game, secret)
            async with self._matchmaking[game.label]:
                rooms = self.rooms.values()
                yield (
                    (secret and matchmaking.holding([ticketed] if ticketed else rooms, game, secret))
                    or matchmaking.fullest(rooms, game, request)
                    or await self._gather(game, here=hops_of(outbox) >= MAX_HOPS)
                )

    async def carry(self, owner: str, scope: Any, outbox: Outbox, message: Any, receive: Any) -> None:
        """Relay a socket until it closes, starting with the message that raised `Elsewhere`."""
        peer = self.relay and self.relay.peers.get(owner)
        if peer and hops_of(outbox) < MAX_HOPS:
            await peer.carry(scope, outbox, message, receive)
        else:
            outbox.close(CLOSE_RETRY)
            while (await receive())["type"] == "websocket.receive":
                pass

    async def shutdown(self) -> None:
        """Save every room and free it for others. Without this they come back from their journals."""
        if self.stopping:
            return
        self.stopping = True
        self._timer.cancel()
        for patience in self._patience:
            if not patience.expired():
                patience.reschedule(0)
        for room in self.rooms.values():
            release(room)
        if self.relay:
            self.relay.fall_silent()
        await _briefly(self.writer.idle(), SAVING_SECONDS)
        self.writer.stop()
        await _briefly(self.tenancy.release(), PARTING_SECONDS)
        if self.relay:
            await _briefly(self.relay.say_farewell(), PARTING_SECONDS)

    def reading(self) -> Reading:
        rooms, relay, now_ms = list(self.rooms.values()), self.relay, self.clock.now_ms()
        behind = [since for room in rooms if (since := room.journal.behind_since_ms) is not None]
        peers = list(relay.peers.values()) if relay else []
        return Reading(
            rooms=Counter(room.game.label for room in rooms if not (room.closed or room.evicted)),
            sockets=sum(len(room.connections) for room in rooms),
            relayed_sockets=sum(len(peer.guests) for peer in peers),
            relayed_messages_sent=relay.notes_sent if relay else 0,
            relayed_messages_received=relay.notes_received if relay else 0,
            redis_up=relay.connected if relay else None,
            checkpoint_age_seconds=(now_ms - min(behind, default=now_ms)) / 1000,
            checkpoint_cpu_seconds=self.writer.cpu_seconds,
            cpu_seconds=time.process_time(),
            lateness_counts=list(self._lateness.counts),
            lateness_seconds=self._lateness.total_ms / 1000,
        )

    async def _room_with_ticket(self, game: Game, secret: str) -> Room | None:
        # Without the database, the rooms in memory can still be searched and joined.
        with contextlib.suppress(Error, TimeoutError):
            code = await asyncio.wait_for(self.writer.call(store.room_with_ticket, secret, game.label), 1)
            return await self.open(code) if code else None
        return None

    async def _gather(self, game: Game, *, here: bool) -> Room:
        async def gather(own: str) -> store.Stored:
            if self.relay and self.relay.connected and not here:
                try:
                    return await self.writer.call(store.gather, game.label, own, here=False)
                except Elsewhere as there:
                    with contextlib.suppress(TimeoutError):
                        if await asyncio.wait_for(self.relay.reaches(there.process), COMPANY_SECONDS):
                            raise
            return await self.writer.call(store.gather, game.label, own, here=True)

        return await self._obtain(gather)

    async def _load(self, code: str) -> Room:
        async def claim(own: str) -> store.Stored | None:
            # Raising the epoch would shut out this process's own last write.
            while (old := self.rooms.get(code)) and not old.journal.clean:  # noqa: ASYNC110
                await asyncio.sleep(RETRY_SECONDS / 10)
            try:
                return await self.writer.call(store.claim, code, own)
            except Elsewhere as there:
                if self.relay is None:
                    await asyncio.sleep(RETRY_SECONDS)
                elif await self.relay.reaches(there.process):
                    raise
                return None

        try:
            async with self._patiently():
                return await self._obtain(claim)
        finally:
            del self._opening[code]

    async def _obtain(self, take: Callable[[str], Awaitable[store.Stored | None]]) -> Room:
        """Try until a room is taken under a lease that still runs."""
        has_failed = False
        while not self.stopping:
            await self.tenancy.held.wait()
            own = self.tenancy.process
            try:
                stored = await take(own)
            except Error:
                # The first failure may be only a connection that had been dropped.
                if has_failed:
                    raise
                has_failed = True
                continue
            self.tenancy.check()
            if stored and own == self.tenancy.process and not self.stopping:
                room = self.rooms[stored.code] = restore(stored, self.clock, self.writer)
                return room
        raise self._out_of_reach()

    @contextlib.asynccontextmanager
    async def _patiently(self) -> AsyncIterator[None]:
        """Long enough for an owner that does not answer to lose its lease. Shutting down cuts it short."""
        patience = asyncio.timeout(settings.LEASE_SECONDS + 5)
        self._patience.add(patience)
        try:
            async with patience:
                yield
        except Error as error:
            raise lobby.unavailable() from error
        except TimeoutError:
            raise self._out_of_reach() from None
        finally:
            self._patience.discard(patience)

    def _out_of_reach(self) -> Exception:
        # No socket is carried to this process, so it is closed as moving, and its client tries again at once.
        if self.stopping:
            return Elsewhere(self.tenancy.process)
        return Refused("UNAVAILABLE", "That room cannot be reached just now. Try again in a moment.")

    def _before_timer(self, due_ms: float) -> None:
        now_ms = self.clock.now_ms()
        self._lateness.add(now_ms - due_ms)
        self.tenancy.check()
        if self.intake:
            self.intake.catch_up(now_ms)

    def _learn(self, news: News) -> None:
        if self.relay:
            self.relay.learn(news)
        for code in news.closed:
            if (room := self.rooms.get(code)) and not (room.closed or room.evicted):
                room.close()

    def _pause(self) -> None:
        """The lease has lapsed. Whichever process is asked first resumes each room."""
        for room in self.rooms.values():
            release(room, on_time=False)
        if self.relay:
            self.relay.start_afresh()

    def _sweep(self) -> None:
        now_ms = self.clock.now_ms()
        self._timer = self.clock.call_at(now_ms + sweep.EVERY_MS, self._sweep)
        fired, self._fired = self._fired, sum(self._lateness.counts)
        pacing.games_are_busy = self._fired - fired > pacing.BUSY_TIMERS_A_SECOND * sweep.EVERY_MS / 1000
        for room in list(self.rooms.values()):
            if not (room.closed or room.evicted):
                room.journal.check_pace(now_ms)
                sweep.sweep(room)
                if self.relay and belongs_elsewhere(room):
                    release(room)
            elif room.journal.clean:
                del self.rooms[room.code]
        name_filter.keep_fresh()
        if now_ms >= self._tidy_ms:
            self._tidy_ms = now_ms + housekeeping.EVERY_MS
            spawn(self._tidy())

    async def _tidy(self) -> None:
        try:
            await database_sync_to_async(housekeeping.run, thread_sensitive=False)()
        except Error as error:
            logger.warning("Old rooms could not be cleared away: %s", error)


def release(room: Room, *, on_time: bool = True) -> None:
    """Stop a room and save it. A process that may have been frozen is not `on_time`, and charges no time."""
    if not (room.evicted or room.closed):
        if on_time and room.playing and not room.playing.real_time:
            room.playing.match.now_ms = room.playing.now_ms()
        room.evict()
        room.journal.snapshot()


async def _briefly(work: Awaitable[None], seconds: float) -> None:
    with contextlib.suppress(TimeoutError):
        await asyncio.wait_for(work, seconds)


_current: Registry | None = None


def game_in_memory(code: str) -> str | None:
    """The label of the game in a room that this process has open. Any thread may ask."""
    room = _current.rooms.get(code) if _current else None
    return room.game.label if room and not (room.closed or room.evicted) else None


def current() -> Registry:
    """This process's registry. Call it on the event loop."""
    global _current
    if _current is None:
        _current = Registry()
    return _current
