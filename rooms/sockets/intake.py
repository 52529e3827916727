"""Reading real-time games' sockets together, just ahead of their ticks.

Waking for one message costs several times what applying it does, and nobody sees an input before the next
tick anyway. Other games' sockets are read at once, since a buzzer is judged by when it arrives.
"""

import asyncio
import select
import sys
from typing import Protocol

from rooms.clock import BEAT_MS, Clock

# With fewer sockets than this, messages are rarer than beats, and each is read as it comes.
CROWD = 64
# During a run of ticks it looks again this often, so that the last of them misses no more than the first.
FRESH_MS = 0.3


class Reader(Protocol):
    def read(self, descriptor: int) -> None: ...


class Intake:
    def __init__(self, clock: Clock) -> None:
        assert sys.platform == "linux"
        self._clock = clock
        self._loop = asyncio.get_running_loop()
        self._poller = select.epoll()
        self._readers: dict[int, Reader] = {}
        self._on_the_beat = False
        self._fresh_until_ms = 0.0

    def add(self, descriptor: int, reader: Reader) -> None:
        self._poller.register(descriptor, select.EPOLLIN)
        self._readers[descriptor] = reader
        if self._on_the_beat:
            return
        if len(self._readers) == 1:
            self._loop.add_reader(self._poller, self._read)
        elif len(self._readers) == CROWD:
            self._loop.remove_reader(self._poller)
            self._on_the_beat = True
            self._beat()

    def remove(self, descriptor: int) -> None:
        self._poller.unregister(descriptor)
        del self._readers[descriptor]
        if not (self._readers or self._on_the_beat):
            self._loop.remove_reader(self._poller)

    def catch_up(self, now_ms: float) -> None:
        if self._on_the_beat and now_ms > self._fresh_until_ms:
            self._read()
            self._fresh_until_ms = self._clock.now_ms() + FRESH_MS

    def _beat(self) -> None:
        now_ms = self._clock.now_ms()
        if len(self._readers) >= CROWD:
            self._clock.call_at(now_ms - now_ms % BEAT_MS + BEAT_MS, self._beat)
            self.catch_up(now_ms)
        else:
            self._on_the_beat = False
            if self._readers:
                self._loop.add_reader(self._poller, self._read)

    def _read(self) -> None:
        readers = self._readers
        for descriptor, _ in self._poller.poll(0):
            readers[descriptor].read(descriptor)
