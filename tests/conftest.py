import math
import os
from functools import partialmethod

import pytest
from django.test import RequestFactory

pytest_plugins = ["tests.support.servers", "tests.support.browser"]


@pytest.fixture(autouse=True)
def default_name_filter(monkeypatch):
    """A transactional test empties the table of blocked words, and the filter's cache outlives a test."""
    from rooms.moderation import defaults, name_filter

    monkeypatch.setattr(name_filter._Cache, "pattern", name_filter._compile(defaults.WORDS))
    monkeypatch.setattr(name_filter._Cache, "fresh_until", math.inf)


@pytest.fixture(autouse=True)
def requests_come_by_localhost(monkeypatch):
    """Over plain http, the admin opens by no other name."""
    monkeypatch.setattr(
        RequestFactory, "__init__", partialmethod(RequestFactory.__init__, SERVER_NAME="localhost")
    )


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("FAIL_ON_SKIP") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("A skipped test is a failure here.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
