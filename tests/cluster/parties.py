"""One room, seen from several processes."""

import asyncio
import copy
import sqlite3
import subprocess

import psycopg
import pytest

from bench.buzz_studio import sees
from bench.server import Server
from tests.support.waiting import eventually

PLAN = ["turn", "move", "shoot"]


def via(room, server):
    other = copy.copy(room)
    other.server = server
    return other


async def heist(room, other):
    """Ada hosts from the first process, which so owns the room, and Bo plays from the second."""
    ada = await room.player("Ada", host_token=room.host_token)
    bo = await via(room, other).player("Bo")
    await ada.ok("start_match")
    await asyncio.gather(sees(ada, "schemin"), sees(bo, "schemin"))
    return ada, bo


async def quiz(room, other):
    host, ada, bo = await room.host(), await room.player("Ada"), await via(room, other).player("Bo")
    await host.ok("start_match")
    await asyncio.gather(*(sees(each, "warmup") for each in (host, ada, bo)))
    return host, ada, bo


async def plan(client):
    ack = await client.act("plan", round=client.view["position"]["round"], cards=PLAN)
    assert ack["ok"], ack
    return ack


async def saved(client, kind, **fields):
    """Wait until this request, and so all before it, is acknowledged as saved."""

    async def ask():
        ack = await client.request(kind, **fields)
        # Asking again and again can run into the limit on requests.
        assert ack["ok"] or ack["reason"] == "RATE_LIMITED", ack
        return ack["ok"] and ack.get("saved", True)

    await eventually(ask)


async def closes(client):
    await eventually(lambda: client.closed)
    return client.socket.close_code


def query(url, sql, *values):
    with psycopg.connect(url) as connection:
        return connection.execute(sql, values).fetchall()


def sqlite_of(server):
    return sqlite3.connect(server.data_dir / "shindig.sqlite3", isolation_level=None, timeout=30)


def refusal(data_dir, *options, **env):
    """The one line with which `shindig serve` declines to start."""
    return complaint(data_dir, "serve", "--host", "127.0.0.1", "--port", "0", *options, **env)


def complaint(data_dir, *command, **env):
    with pytest.raises(subprocess.CalledProcessError) as failure:
        Server(data_dir, env=env).manage(*command, stderr=subprocess.PIPE, timeout=60)
    [line] = failure.value.stderr.splitlines()
    return line
