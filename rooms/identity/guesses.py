"""Room codes are short, so each address gets only so many wrong ones.

A whole school can share an address. When its allowance is spent, codes that it has already got right keep
working, so one prankster cannot shut a class out of its room.
"""

import asyncio
import time
from collections import deque
from dataclasses import dataclass, field
from functools import lru_cache

from channels.db import database_sync_to_async
from django.db import Error

from rooms import addresses, registry
from rooms.contract import Refused
from rooms.saving import store

WRONG_CODES = 100
SECONDS_TO_EARN_ONE = 6
REMEMBERED_ADDRESSES = 20_000
REMEMBERED_CODES = 1000
REMEMBERED_UNCHECKED = 20


@dataclass
class Guesser:
    known: dict[str, None] = field(default_factory=dict)
    # Tried while the database was down. Each costs one guess, however often a class tries it again.
    unchecked: deque[str] = field(default_factory=lambda: deque(maxlen=REMEMBERED_UNCHECKED))
    # When every wrong code so far will have been forgiven.
    forgiven_at: float = 0
    # One look-up at a time, so that guesses sent together cannot all slip through.
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)

    @property
    def spent(self) -> bool:
        return self.forgiven_at - time.monotonic() > (WRONG_CODES - 1) * SECONDS_TO_EARN_ONE

    def charge(self) -> None:
        self.forgiven_at = max(self.forgiven_at, time.monotonic()) + SECONDS_TO_EARN_ONE

    def learn(self, code: str) -> None:
        self.known[code] = None
        if len(self.known) > REMEMBERED_CODES:
            del self.known[next(iter(self.known))]


@lru_cache(REMEMBERED_ADDRESSES)
def _guesser(network: str) -> Guesser:
    return Guesser()


def guesser(address: str) -> Guesser:
    return _guesser(addresses.network_of(address))


async def may_try(address: str, code: str) -> bool:
    who = guesser(address)
    if code in who.known:
        return True
    async with who.turn:
        if code in who.known:
            return True
        if who.spent:
            return False
        try:
            if await _exists(code):
                who.learn(code)
            else:
                who.charge()
        except Error:
            if code not in who.unchecked:
                who.unchecked.append(code)
                who.charge()
    return True


async def _exists(code: str) -> bool:
    try:
        return bool(registry.game_in_memory(code) or await _game_of(code))
    except Refused as refusal:
        return refusal.reason != "LOBBY_NOT_FOUND"


_game_of = database_sync_to_async(store.game_of, thread_sensitive=False)
