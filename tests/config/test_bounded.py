"""A client that stalls loses its connection, and one that waits for the server does not."""

import asyncio
import contextlib
from unittest.mock import Mock

import pytest
import uvicorn

from config import bounded
from config import server as serving
from tests.support.waiting import eventually

GET = b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n"
POST = b"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1000000\r\n\r\n"


class Site:
    """Reads a request, waits until `go` is set, and answers with `size` bytes."""

    def __init__(self):
        self.go, self.size, self.asked = asyncio.Event(), 2, False

    async def __call__(self, scope, receive, send):
        while (await receive()).get("more_body"):
            pass
        self.asked = True
        await self.go.wait()
        await send({"type": "http.response.start", "status": 200})
        await send({"type": "http.response.body", "body": bytes(self.size)})

    async def connect(self, said):
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        self.writers.append(writer)
        writer.write(said)
        return reader, writer


@pytest.fixture
async def site(monkeypatch):
    monkeypatch.setattr(bounded, "PATIENCE_SECONDS", 0.3)
    site, listener = Site(), serving.listen("127.0.0.1", 0)
    web = uvicorn.Server(uvicorn.Config(site, http=bounded.BoundedProtocol, lifespan="off", log_config=None))
    site.port, site.writers = listener.getsockname()[1], []
    site.connections = web.server_state.connections
    monkeypatch.setattr(web, "capture_signals", contextlib.nullcontext)
    serve = asyncio.create_task(web.serve([listener]))
    await eventually(lambda: web.started)
    yield site
    for writer in site.writers:
        writer.transport.abort()
    site.go.set()
    web.should_exit = True
    await serve


async def test_only_time_spent_waiting_for_the_client_counts(site):
    waiting, _ = await site.connect(GET)
    await eventually(lambda: site.asked)
    silent, half_head, half_body = [(await site.connect(said))[0] for said in (b"", GET[:20], POST + b"a")]
    assert await silent.read() == b""
    for stalled in (half_head, half_body):
        assert (await stalled.read()).startswith(b"HTTP/1.1 408")
    site.go.set()
    assert (await waiting.readline()).startswith(b"HTTP/1.1 200")


async def test_an_answer_that_is_not_read_is_let_go(site):
    site.size = 50_000_000
    site.go.set()
    await site.connect(GET)
    await eventually(lambda: site.asked and not site.connections)


@pytest.mark.parametrize(
    ("said", "statuses"),
    [
        (GET.replace(b"GET", b"HEAD") + GET.replace(b"1.1", b"1.0"), [b"200", b"200"]),
        (GET.replace(b"GET", b"HEAD").replace(b"1.1", b"1.0"), [b"200"]),
    ],
)
async def test_a_head_with_no_body_is_sent_in_its_turn(site, said, statuses):
    site.go.set()
    reader, _ = await site.connect(said)
    assert [answer[:3] for answer in (await reader.read()).split(b"HTTP/1.1 ")[1:]] == statuses


async def test_a_client_that_waits_to_continue_is_told_to(site):
    site.go.set()
    reader, writer = await site.connect(POST.replace(b"1000000", b"1\r\nExpect: 100-continue"))
    assert (await reader.readuntil(b"\r\n\r\n")).startswith(b"HTTP/1.1 100")
    writer.write(b"a")
    assert (await reader.readline()).startswith(b"HTTP/1.1 200")


async def test_a_head_and_its_body_are_one_write(site):
    site.go.set()
    reader, writer = await site.connect(b"")
    await eventually(lambda: site.connections)
    [connection] = site.connections
    connection.transport = Mock(wraps=connection.transport)
    writer.write(GET.replace(b"1.1", b"1.0"))
    answer = await reader.read()
    assert b"\0\0" in answer
    connection.transport.write.assert_called_once_with(answer)
