"""Hourly clearing up, for any app that stores things which expire."""

from django.dispatch import Signal

from rooms.saving import store

# Sent off the event loop, a minute after the first socket opens and then every hour. SQLite has one
# writer, so delete in short batches.
tidy = Signal()

FIRST_MS = 60_000
EVERY_MS = 3_600_000


def run() -> None:
    tidy.send_robust(None)
    store.purge()
