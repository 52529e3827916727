"""When to search all objects for cycles, which stops every game: for about 60 ms a thousand players.

Python does so whenever enough objects have lived a while, even if they have all been freed since, as a
match's or an import's are. A server does better to wait until memory has grown by more than its
players account for.
"""

import asyncio
import gc
import sys
from collections import deque
from collections.abc import Sized

GROWTH = 1.5
# A player's socket, seat and share of a match take about 270.
BLOCKS_A_SOCKET = 300
# A rise or a fall that lasts less than this is work in progress.
LASTING_SECONDS = 10
# A few objects can hold many bytes, which counting them does not show.
LONGEST_SECONDS = 300
# A crowd would notice the pause, so that search waits for it to leave.
CROWD, LONGEST_CROWDED_SECONDS = 200, 3600
NEVER = 2**30


class Growth:
    """Watches a count of allocations, a second at a time."""

    def __init__(self, blocks: int) -> None:
        self._least = blocks
        self._recent = deque([blocks], maxlen=LASTING_SECONDS)
        self._seconds = self._crowded_until = 0

    def is_due(self, blocks: int, sockets: int) -> bool:
        self._seconds += 1
        self._recent.append(blocks)
        self._least = min(self._least, max(self._recent))
        grown = min(self._recent) > self._least * GROWTH + sockets * BLOCKS_A_SOCKET
        if sockets >= CROWD:
            # A crowd that has only been cut off is about to come back.
            self._crowded_until = self._seconds + LASTING_SECONDS
        crowded = self._seconds < self._crowded_until
        return grown or self._seconds >= (LONGEST_CROWDED_SECONDS if crowded else LONGEST_SECONDS)


def collect_only_the_young() -> None:
    gc.set_threshold(*gc.get_threshold()[:2], NEVER)


async def collect_when_due(sockets: Sized) -> None:
    # What exists now lasts for ever, so no search need visit it.
    gc.freeze()
    collect_only_the_young()
    growth = Growth(sys.getallocatedblocks())
    while True:
        await asyncio.sleep(1)
        if growth.is_due(sys.getallocatedblocks(), len(sockets)):
            gc.collect()
            growth = Growth(sys.getallocatedblocks())
