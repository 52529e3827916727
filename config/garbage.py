"""When to search all objects for cycles, which stops every game: for about 80 ms with 800 players.

Python does so whenever enough objects have lived a while, even if they have all been freed since, as a
match's or an import's are. A server does better to wait until memory has really grown.
"""

import asyncio
import gc
import sys
from collections import deque

GROWTH = 1.5
# A rise or a fall that lasts less than this is work in progress.
LASTING_SECONDS = 10
# A few objects can hold many bytes, which counting them does not show.
LONGEST_SECONDS = 300
NEVER = 2**30


class Growth:
    """Watches a count of allocations, a second at a time."""

    def __init__(self, blocks: int) -> None:
        self._least = blocks
        self._recent = deque([blocks], maxlen=LASTING_SECONDS)
        self._seconds = 0

    def is_due(self, blocks: int) -> bool:
        self._seconds += 1
        self._recent.append(blocks)
        self._least = min(self._least, max(self._recent))
        return min(self._recent) > self._least * GROWTH or self._seconds >= LONGEST_SECONDS


def collect_only_the_young() -> None:
    gc.set_threshold(*gc.get_threshold()[:2], NEVER)


async def collect_when_due() -> None:
    # What exists now lasts for ever, so no search need visit it.
    gc.freeze()
    collect_only_the_young()
    growth = Growth(sys.getallocatedblocks())
    while True:
        await asyncio.sleep(1)
        if growth.is_due(sys.getallocatedblocks()):
            gc.collect()
            growth = Growth(sys.getallocatedblocks())
