"""A remembered static file is the same answer that Django gave."""

import gzip
import re

import pytest


@pytest.fixture
def path(server):
    return re.search(r"/static/site\.bundle\.\w+\.css", server.fetch("/")[1].decode())[0]


def test_each_encoding_gets_its_own_copy_every_time(server, path):
    for _ in range(2):
        status, plain = server.fetch(path)
        assert status == 200
        assert b"font-face" in plain
        assert gzip.decompress(server.fetch(path, headers={"Accept-Encoding": "gzip"})[1]) == plain


def test_ranges_conditions_and_strange_hosts_are_still_answered_for_themselves(server, path):
    _, whole = server.fetch(path)
    assert server.fetch(path, headers={"Range": "bytes=0-9"}) == (206, whole[:10])
    assert server.fetch(path, headers={"If-Modified-Since": "Fri, 01 Jan 2100 00:00:00 GMT"})[0] == 304
    assert server.fetch(path, headers={"Host": "elsewhere.example"})[0] == 400
    assert server.fetch(path) == (200, whole)
