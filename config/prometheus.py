"""Processes' readings, in Prometheus's format."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from django.http import HttpResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

from rooms import games
from rooms.cluster.metrics import LATENESS_BOUNDS_MS, Reading

# By the field of `Reading` that holds each.
GAUGES = {
    "sockets": "Sockets in this process's rooms.",
    "relayed_sockets": "Sockets that reach this process through another.",
    "redis_up": "Whether this process hears from Redis.",
    "checkpoint_age_seconds": "Age of the oldest change that is not yet saved.",
}
COUNTERS = {
    "relayed_messages_sent": "Messages sent to other processes, counting those sent again.",
    "relayed_messages_received": "Messages received from other processes.",
    "checkpoint_cpu_seconds": "Processor time spent saving rooms.",
    "cpu_seconds": "Processor time spent on everything.",
}


@dataclass
class Readings(Collector):
    by_process: dict[str, Reading]

    def collect(self) -> Iterator[Metric]:
        for kind, fields in ((GaugeMetricFamily, GAUGES), (CounterMetricFamily, COUNTERS)):
            for field, meaning in fields.items():
                family = kind(f"shindig_{field}", meaning, labels=["process"])
                for process, reading in self.by_process.items():
                    if (value := getattr(reading, field)) is not None:
                        family.add_metric([process], value)
                yield family
        rooms = GaugeMetricFamily("shindig_rooms", "Rooms in memory.", labels=["process", "game"])
        lateness = HistogramMetricFamily(
            "shindig_tick_lateness_seconds",
            "How late ticks and rooms' other timers fire.",
            labels=["process"],
        )
        bounds = [*(str(ms / 1000) for ms in LATENESS_BOUNDS_MS), "+Inf"]
        for process, reading in self.by_process.items():
            for game in games.installed():
                rooms.add_metric([process, game], reading.rooms.get(game, 0))
            buckets = list(zip(bounds, itertools.accumulate(reading.lateness_counts), strict=False))
            lateness.add_metric([process], buckets, reading.lateness_seconds)
        yield from (rooms, lateness)


def page(by_process: dict[str, Reading]) -> HttpResponse:
    return HttpResponse(generate_latest(Readings(by_process)), CONTENT_TYPE_LATEST)
