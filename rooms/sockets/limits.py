"""How much one socket may send."""

import math

MAX_MESSAGE_LENGTH = 8192
# Of each kind of request, unless the game's consumer says otherwise.
REQUESTS_A_SECOND = 30
# Of everything together, apart from movement within its own limit. A socket past this is closed.
FLOOD_A_SECOND = 500


class Allowance:
    """A token bucket that holds one second's worth, kept as the moment at which it was or will be empty."""

    __slots__ = ("_each_ms", "_empty_ms")

    def __init__(self, per_second: int) -> None:
        self._each_ms = 1000 / per_second
        self._empty_ms = -math.inf

    def take(self, now_ms: float) -> bool:
        # The extra sliver keeps rounding from costing a full bucket its last token.
        full_ms = now_ms - 1000.001
        empty_ms = (self._empty_ms if self._empty_ms > full_ms else full_ms) + self._each_ms
        if empty_ms > now_ms:
            return False
        self._empty_ms = empty_ms
        return True
