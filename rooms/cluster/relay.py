"""Carries batches between processes over the Channels layer. Rooms only ever add to a link's backlog."""

import asyncio
import contextlib
import logging
import time

import msgspec
from channels.layers import channel_layers
from redis import RedisError

from rooms.clock import spawn
from rooms.cluster.leases import News, Tenancy, address_of
from rooms.cluster.link import Batch, Knock
from rooms.cluster.peer import Peer

logger = logging.getLogger(__name__)

# A publication costs as much as dozens of notes, so a busy process lets them gather for this long.
GAP_SECONDS = 0.004
REVIEW_SECONDS = 0.05
# A process writes to itself to learn whether it is still subscribed.
ECHO_SECONDS = 1.0
# Counting echoes rather than seconds spares a process that was itself frozen.
MAX_UNHEARD = 3
TROUBLE = (RedisError, OSError)

_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(Batch).decode


def _channel(process: str) -> str:
    return f"shindig.{address_of(process)}"


class Relay:
    def __init__(self, tenancy: Tenancy) -> None:
        self.peers: dict[str, Peer] = {}
        self.notes_sent = self.notes_received = 0
        self.connected = True
        self._tenancy = tenancy
        self._layer = channel_layers.make_backend("default")
        self._alive: set[str] = set()
        self._dead: set[str] = set()
        self._news = asyncio.Event()
        self._unsettled = asyncio.Event()
        self._due: set[Peer] = set()
        self._unheard = 0
        self._listening = spawn(self._listen())
        self._tasks = [spawn(self._publish()), spawn(self._review()), spawn(self._watch())]

    async def reaches(self, name: str) -> bool:
        """Wait until that process shows that it is running, or is known not to be."""
        if name in self._dead:
            # It has only just gone, or it said farewell and could not give up its lease.
            await asyncio.sleep(REVIEW_SECONDS)
            return False
        return await self._peer(name).answers()

    def _peer(self, name: str) -> Peer:
        if name not in self.peers:
            self.peers[name] = Peer(self._tenancy.process, name, self._wake)
        return self.peers[name]

    def _wake(self) -> None:
        self._news.set()
        self._unsettled.set()

    def learn(self, news: News) -> None:
        met = {name for name, peer in self.peers.items() if peer.met_at < news.asked_at}
        for name in (self._alive | met) - news.alive.keys():
            self._part_from(name)
        self._alive = set(news.alive)

    def start_afresh(self) -> None:
        """This process has a new name, and its peers will give the old one up."""
        while self.peers:
            self.peers.popitem()[1].close_sockets()

    def fall_silent(self) -> None:
        for task in (self._listening, *self._tasks):
            task.cancel()
        self._alive |= self.peers.keys()
        self.start_afresh()

    async def say_farewell(self) -> None:
        """Spares the others the wait until they next read the leases."""
        with contextlib.suppress(*TROUBLE):
            for name in self._alive - {self._tenancy.process}:
                await self._send(Batch(self._tenancy.process, name, farewell=True))

    def _part_from(self, name: str) -> None:
        self._dead.add(name)
        if peer := self.peers.pop(name, None):
            peer.close_sockets()

    async def _send(self, batch: Batch) -> None:
        await self._layer.send(_channel(batch.receiver), {"type": "batch", "batch": _encode(batch)})

    async def _listen(self) -> None:
        # Only subscribing can fail, and then `_watch` tries again.
        with contextlib.suppress(*TROUBLE):
            while True:
                message = await self._layer.receive(_channel(self._tenancy.process))
                self._unheard = 0
                try:
                    self._receive(_decode(message["batch"]))
                except Exception:
                    logger.exception("A relayed message could not be handled")

    def _receive(self, batch: Batch) -> None:
        if not self.connected:
            logger.warning("Redis is back.")
            self.connected = True
        self._tenancy.check()
        own = self._tenancy.process
        if batch.receiver != own or batch.sender == own or batch.sender in self._dead:
            return
        if batch.farewell:
            self._part_from(batch.sender)
            return
        peer = self._peer(batch.sender)
        self.notes_received += len(batch.notes)
        peer.receive(batch)
        self._unsettled.set()
        # Other confirmations wait for a batch that is going anyway, but a knock has a player waiting on it.
        if any(type(note) is Knock for note in batch.notes):
            self._due.add(peer)
            self._news.set()

    async def _publish(self) -> None:
        while True:
            await self._news.wait()
            self._news.clear()
            due, self._due = self._due, set()
            for peer in list(self.peers.values()):
                if peer.link.has_news or peer in due:
                    batch = peer.link.take(time.monotonic())
                    self.notes_sent += len(batch.notes)
                    # The link sends again whatever goes unconfirmed.
                    with contextlib.suppress(*TROUBLE):
                        await self._send(batch)
            await asyncio.sleep(GAP_SECONDS)

    async def _review(self) -> None:
        while True:
            await self._unsettled.wait()
            await asyncio.sleep(REVIEW_SECONDS)
            if all(peer.link.settled for peer in self.peers.values()):
                self._unsettled.clear()
            now = time.monotonic()
            for peer in self.peers.values():
                peer.review(now)
                if peer.link.is_due(now):
                    self._due.add(peer)
                    self._news.set()

    async def _watch(self) -> None:
        while True:
            self._unheard += 1
            with contextlib.suppress(*TROUBLE):
                await self._send(Batch(self._tenancy.process, self._tenancy.process))
            await asyncio.sleep(ECHO_SECONDS)
            if self._unheard >= MAX_UNHEARD or self._listening.done():
                if self.connected:
                    logger.error(
                        "Cannot reach Redis, so players whose rooms are on another process must wait: "
                        "start it, or correct REDIS_URL."
                    )
                self.connected = False
                self._listening.cancel()
                await asyncio.wait([self._listening])
                with contextlib.suppress(*TROUBLE):
                    await self._layer.flush()
                self._unheard = 0
                self._listening = spawn(self._listen())
