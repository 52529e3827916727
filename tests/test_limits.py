"""Input past the limits in docs/limits.md, on a server that has little memory. Each app tests its own too."""

import asyncio
import contextlib
import http.client
import socket

import psutil
import pytest

from config import bodies
from config.bodies import MB
from config.gate import Gate
from rooms import admission, pairing
from tests.buzzr.sets.formats.test_bad_input import FILES, TOO_BIG
from tests.rooms.test_bad_input import refusals
from tests.rooms.test_joining import reason

CAP_BYTES = 512 * MB
CSRF = {"Cookie": f"csrftoken={'a' * 32}", "X-CSRFToken": "a" * 32}
FORM, JSON = "application/x-www-form-urlencoded", "application/json"
PARTS = "multipart/form-data; boundary=B"
FILE = b'--B\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n'
GET = b"GET / HTTP/1.1\r\nHost: localhost\r\n"
CHUNKED = b"POST /sets/new/ HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n"


@pytest.fixture(scope="module")
def capped(make_server):
    with make_server() as server:
        server.process.rlimit(psutil.RLIMIT_DATA, (CAP_BYTES, CAP_BYTES))
        yield server
        assert server.fetch("/healthz")[0] == 200
    assert "Traceback" not in server.log.read_text()


def post(server, path, content_type, body, headers=()):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=30)) as connection:
        connection.request("POST", path, body, CSRF | {"Content-Type": content_type} | dict(headers))
        answer = connection.getresponse()
        return answer.status, answer.read().decode()


BODIES = {
    "a large API call": ("/api/rooms/", JSON, b" " * 70_000, 413, "64 KB"),
    "deep JSON": ("/api/rooms/", JSON, b'{"game": ' + b"[" * 30_000, 400, "cannot be read"),
    "JSON a level too deep": (
        "/api/rooms/",
        JSON,
        b'{"game": %s}' % (b"[" * 32 + b"]" * 32),
        400,
        "32 levels",
    ),
    "deep JSON from curl": ("/api/rooms/", FORM, b'{"game": ' + b"[" * 30_000, 400, "cannot be read"),
    "half a character": ("/api/rooms/", JSON, rb'{"game": "buzzr", "settings": {"\ud800": 1}}', 400, "JSON"),
    "many fields": ("/sets/new/", FORM, b"a=1&" * 1001, 400, "1,000 fields"),
    "many fields in a query": ("/api/rooms/?" + "a=1&" * 1001, JSON, b"{}", 400, "1,000 fields"),
    "many files": ("/sets/new/", PARTS, (FILE + b"x\r\n") * 101 + b"--B--", 400, "100 files"),
    "much text": ("/sets/new/", FORM, b"a=" + b"1" * 3 * MB, 400, "2.5 MB"),
    "a long address": ("/sets/new/?" + "a" * 33_000, FORM, b"", 431, "32 KB"),
}


@pytest.mark.parametrize("case", BODIES)
def test_a_request_past_a_limit_is_told_which(capped, case):
    *request, status, cause = BODIES[case]
    answer = post(capped, *request)
    assert (answer[0], cause in answer[1]) == (status, True), answer


@pytest.mark.parametrize(("path", "limit"), [("/sets/new/", "20 MB"), ("/sets/import/", "200 MB")])
def test_a_huge_body_is_refused_before_it_is_sent(capped, path, limit):
    status, text = post(capped, path, PARTS, b"", {"Content-Length": str(10**12)})
    assert (status, limit in text) == (413, True)


def test_a_chunked_body_is_counted(capped):
    assert post(capped, "/sets/new/", PARTS, iter([bytes(MB)] * 22))[0] == 413


@pytest.mark.parametrize(
    ("start", "again"),
    [(b"GET /", b"a"), (GET + b"X: ", b"a"), (GET, b"X: a\r\n"), (CHUNKED + b"0\r\n", b"X: a\r\n")],
    ids=["address", "header", "headers", "trailers"],
)
def test_an_endless_head_is_cut_off(capped, start, again):
    with socket.create_connection(("127.0.0.1", capped.port), 30) as client, pytest.raises(ConnectionError):
        client.sendall(start)
        for _ in range(50):
            client.sendall(again * MB)


async def test_uploads_together_have_a_limit_that_small_requests_pass(monkeypatch):
    monkeypatch.setattr(bodies, "IN_HAND_BYTES", MB)
    counter = bodies.Bodies()

    def sending(size):
        message = {"type": "http.request", "body": bytes(size)}
        return counter.counting("/sets/import/", "", lambda: asyncio.sleep(0, message))

    with sending(MB) as first:
        await first()
        with sending(MB) as second, pytest.raises(bodies.Excess, match="busy"):
            await second()
        with sending(100) as small:
            await small()
    with sending(MB) as later:
        await later()


def test_requests_sent_ahead_of_their_answers_are_cut_off(capped):
    with socket.create_connection(("127.0.0.1", capped.port), 30) as client:
        client.sendall((GET + b"\r\n") * 100)
        assert client.recv(12) == b"HTTP/1.1 429"


IMPORTS = TOO_BIG | {"at most 10,000 questions": lambda: FILES["aiken"](10_001)}


@pytest.mark.parametrize("cause", IMPORTS)
def test_an_imported_file_past_a_limit_is_told_which(capped, cause):
    data = IMPORTS[cause]()
    body = FILE + (data.encode() if isinstance(data, str) else data) + b"\r\n--B--"
    assert cause in post(capped, "/sets/import/", PARTS, body)[1]


MESSAGES = {
    "a long name": ("join", {"name": "a" * 21}, "at most 20 characters"),
    "a name of many code points": ("join", {"name": "a" + "\u0301" * 200}, "at most 20 characters"),
    "a long token": ("join", {"token": "a" * 65}, "<= 64"),
    "a long once": ("peek", {"once": "a" * 33}, "<= 32"),
    "a long answer": ("answer", {"match": 1, "text": "a" * 201}, "<= 200"),
}


@pytest.mark.parametrize("case", MESSAGES)
async def test_a_message_past_a_limit_is_told_which(capped, party, case):
    kind, fields, cause = MESSAGES[case]
    client = await (await party(capped, "buzzr")).socket()
    assert cause in (await client.request(kind, **fields))["message"]


async def test_a_long_message_is_refused_and_a_huge_one_closes_its_socket(capped, party):
    client = await (await party(capped, "collector")).socket()
    await client.send("a" * 8193)
    await client.until(lambda: refusals(client) == ["TOO_LARGE"])
    await asyncio.gather(client.send("a" * (MB + 1)), return_exceptions=True)
    await client.until(lambda: client.closed)


@pytest.mark.parametrize(
    ("game", "setting", "most"),
    [
        ("collector", "seats", 32),
        ("collector", "seconds", 600),
        ("collector", "orbs_a_player", 200),
        ("buzzr", "team_count", 50),
        ("trainheist", "planning_seconds", 120),
        ("trainheist", "step_seconds", 30),
    ],
)
def test_a_setting_reaches_its_limit_and_no_further(capped, game, setting, most):
    capped.new_room(game, **{setting: most})
    status, answer = capped.fetch("/api/rooms/", {"game": game, "settings": {setting: most + 1}})
    assert (status, f"<= {most}" in answer.decode()) == (400, True)


async def test_sockets_from_all_addresses_together_have_a_limit(settings):
    settings.MAX_SOCKETS = 2
    stay, answers = asyncio.Event(), asyncio.Queue()
    gate = Gate(lambda *_: stay.wait())

    def connect(address):
        scope = {"type": "websocket", "path": "/ws/collector/", "headers": [(b"host", b"localhost")]}
        return asyncio.create_task(gate(scope | {"client": (address, 1)}, None, answers.put))

    sockets = [connect(f"198.51.100.{n}") for n in range(3)]
    assert await answers.get() == {"type": "websocket.close"}
    stay.set()
    await asyncio.gather(*sockets)
    await connect("198.51.100.9")
    assert answers.empty()


async def test_a_room_takes_only_so_many_spectators_and_phones_waiting_to_pair(capped, party):
    room = await party(capped, "collector")
    await asyncio.gather(*(room.screen() for _ in range(admission.MAX_WATCHERS)))
    assert await reason(await room.socket(), "join", role="screen") == "LOBBY_FULL"
    secret = (await (await room.host()).ok("pair_open"))["secret"]
    for _ in range(pairing.MAX_PHONES):
        await (await room.socket()).ok("pair", secret=secret)
    assert await reason(await room.socket(), "pair", secret=secret) == "PAIRING_CLOSED"
