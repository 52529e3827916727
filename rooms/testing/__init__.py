"""Tools for testing a game without sockets or real time."""

from rooms.testing.clock import FakeClock
from rooms.testing.conformance import check_rules
from rooms.testing.table import Table, entrants

__all__ = ["FakeClock", "Table", "check_rules", "entrants"]
