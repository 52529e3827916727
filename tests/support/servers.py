"""Fixtures for real servers, and for parties of scripted clients on them."""

import asyncio
import contextlib
import shutil

import pytest
import uvicorn
from channels.routing import ProtocolTypeRouter

from bench.browser import ENVIRONMENT
from bench.browser import SITE_NAME as SITE_NAME
from bench.client import Client, clock_ms
from bench.server import Endpoint, Server
from config import server as serving
from config.protocol import DirectProtocol
from config.routing import requests, sockets
from rooms import registry
from rooms.testing import FakeClock
from tests.support.waiting import eventually


def require(program):
    return shutil.which(program) or pytest.skip(f"{program} is not installed")


@pytest.fixture(scope="session")
def prepared_data(tmp_path_factory):
    """A migrated database and collected static files, which take seconds to make and moments to copy."""
    with Server(tmp_path_factory.mktemp("prepared")) as first:
        pass
    first.log.unlink()
    return first.data_dir


@pytest.fixture(scope="session")
def make_server(prepared_data, tmp_path_factory):
    def make(env=None, **options):
        folder = shutil.copytree(prepared_data, tmp_path_factory.mktemp("server") / "data")
        return Server(folder, env=ENVIRONMENT | (env or {}), **options)

    return make


@pytest.fixture(scope="session")
def uvicorn_server(make_server):
    with make_server() as server:
        yield server


@pytest.fixture(scope="session")
def daphne_server(make_server):
    with make_server(daphne=True) as server:
        yield server


@pytest.fixture(params=["uvicorn", "daphne"])
def server(request):
    """Runs the test under both. They are shared between tests, and must log no exception."""
    server = request.getfixturevalue(f"{request.param}_server")
    logged = server.log.stat().st_size
    yield server
    assert b"Traceback" not in server.log.read_bytes()[logged:], server.log.read_text()


@pytest.fixture
def own_server(make_server):
    """A server that the test may stop, kill and start again."""
    with make_server() as server:
        yield server


class Stage(Endpoint):
    """A server in the test's own process. Its clock runs, and `clock.advance` jumps it forward."""

    def __init__(self, port):
        super().__init__(port)
        self.clock = FakeClock()
        self.registry = registry.Registry(self.clock)

    async def keep_time(self):
        while True:
            before = clock_ms()
            await asyncio.sleep(0.002)
            # A slow test machine is not time passing in the game.
            self.clock.advance(min(clock_ms() - before, 10))


@pytest.fixture
async def stage(transactional_db, settings, monkeypatch):
    # Clients cannot answer probes during a jump.
    settings.SILENCE_SECONDS = 1e9
    listener = serving.listen("127.0.0.1", 0)
    stage = Stage(listener.getsockname()[1])
    monkeypatch.setattr(registry, "_current", stage.registry)
    application = ProtocolTypeRouter({"http": requests(), "websocket": sockets()})
    web = uvicorn.Server(uvicorn.Config(application, ws=DirectProtocol, lifespan="off", log_config=None))
    monkeypatch.setattr(web, "capture_signals", contextlib.nullcontext)
    serve, time = asyncio.create_task(web.serve([listener])), asyncio.create_task(stage.keep_time())
    await eventually(lambda: web.started)
    yield stage
    web.should_exit = True
    await serve
    await stage.registry.shutdown()
    time.cancel()


class Party:
    """One private room on a server, and the clients opened on it."""

    def __init__(self, server, game, code, host_token, opened):
        self.server, self.game, self.code, self.host_token, self._opened = (
            server,
            game,
            code,
            host_token,
            opened,
        )

    async def socket(self, **options):
        self._opened.append(client := await Client.open(self.server, self.game, self.code, **options))
        return client

    async def player(self, name, *, device="", **fields):
        return await (await self.socket(device=device)).join(name=name, **fields)

    async def players(self, *names):
        return [await self.player(name) for name in names]

    async def host(self, role="host"):
        return await (await self.socket()).join(role=role, host_token=self.host_token)

    async def screen(self):
        return await (await self.socket()).join(role="screen")

    async def back(self, client):
        """The same player on a new socket."""
        return await (await self.socket()).join(token=client.token)


@pytest.fixture
async def party():
    """`await party(server, "collector", seats=4)` opens a room; `quick=True` gives Quick Play instead."""
    opened = []

    async def open_room(server, game, *, quick=False, **settings):
        code, host_token = ("", "") if quick else await asyncio.to_thread(server.new_room, game, **settings)
        return Party(server, game, code, host_token, opened)

    yield open_room
    await asyncio.gather(*(client.close() for client in opened))
