"""Probes of one socket. They keep it alive, notice its death, time its round trip and compare clocks."""

import secrets
import statistics

from django.conf import settings
from msgspec import Struct

from rooms.clock import Clock, Timer
from rooms.contract import Line
from rooms.sockets.outbox import CLOSE_SILENT, Outbox, Packet

SAMPLES = 10
BURST = 5
BURST_GAP_MS = 100
# Regular probes go out in this many groups, since waking for each one costs more than sending it.
GROUPS = 50


class Sample(Struct, order=True, gc=False):
    round_trip_ms: float
    # The server's clock minus the client's, if the two legs took equally long.
    offset_ms: float | None


class Heartbeat:
    __slots__ = (
        "_best",
        "_burst",
        "_clock",
        "_every_ms",
        "_outbox",
        "_samples",
        "_timer",
        "_unanswered",
        "heard_ms",
    )

    def __init__(self, clock: Clock, outbox: Outbox, every_ms: float) -> None:
        self.heard_ms = clock.now_ms()
        self._clock = clock
        self._outbox = outbox
        self._every_ms = every_ms
        self._samples: list[Sample] = []
        # The fastest of them that has an offset.
        self._best: Sample | None = None
        self._unanswered: dict[int, tuple[float, int]] = {}
        self._burst = 0
        self._timer: Timer | None = None

    def start(self) -> None:
        """Begin with a burst. A phone that wakes asks for another, since its clock may have stood still."""
        self.stop()
        self._burst = BURST
        self._beat()

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()

    def answered(self, n: int, client_ms: float | None, now_ms: float) -> None:
        if n not in self._unanswered:
            return
        sent_ms, self._outbox.read_bytes = self._unanswered.pop(n)
        sample = Sample(now_ms - sent_ms, None if client_ms is None else (sent_ms + now_ms) / 2 - client_ms)
        if self._best and _clock_jumped(self._best, sample):
            self._samples = [Sample(old.round_trip_ms, None) for old in self._samples]
            self._best = None
        self._samples.append(sample)
        if len(self._samples) > SAMPLES and self._samples.pop(0) is self._best:
            self._best = min((old for old in self._samples if old.offset_ms is not None), default=None)
        elif client_ms is not None and (self._best is None or sample < self._best):
            self._best = sample

    def line(self, began_ms: float) -> Line:
        best = self._best
        return Line(
            tuple(round(sample.round_trip_ms, 1) for sample in self._samples),
            None if best is None or best.offset_ms is None else round(best.offset_ms - began_ms, 1),
        )

    @property
    def round_trip_ms(self) -> int | None:
        return round(statistics.median(s.round_trip_ms for s in self._samples)) if self._samples else None

    def _beat(self) -> None:
        now_ms = self._clock.now_ms()
        # Counting probes as well as time spares everyone when it is the server that stood still.
        if len(self._unanswered) >= 2 and now_ms - self.heard_ms > settings.SILENCE_SECONDS * 1000:
            self._outbox.close(CLOSE_SILENT)
            return
        # An unguessable number, so that an answer proves the client has read this far.
        n = secrets.randbits(20)
        best = self._best
        offset = None if best is None or best.offset_ms is None else round(best.offset_ms, 1)
        self._outbox.send(Packet.of({"type": "ping", "n": n, "offset": offset}))
        self._unanswered[n] = (now_ms, self._outbox.sent_bytes)
        if len(self._unanswered) > SAMPLES:
            del self._unanswered[next(iter(self._unanswered))]
        self._burst -= 1
        when_ms = now_ms + self._every_ms - now_ms % (self._every_ms / GROUPS)
        self._timer = self._clock.call_at(now_ms + BURST_GAP_MS if self._burst > 0 else when_ms, self._beat)


def _clock_jumped(old: Sample, new: Sample) -> bool:
    """Each offset is right to within half its round trip, so two further apart than that cannot both be."""
    if old.offset_ms is None or new.offset_ms is None:
        return False
    return abs(old.offset_ms - new.offset_ms) > (old.round_trip_ms + new.round_trip_ms) / 2 + 5
