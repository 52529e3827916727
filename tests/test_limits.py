"""Input past the limits in docs/limits.md, on a server that has little memory. Each app tests its own too."""

import asyncio
import contextlib
import http.client
import io
import re
import socket
import sqlite3
import struct
from urllib.parse import urlencode

import psutil
import pytest
from PIL import Image
from websockets.exceptions import InvalidStatus

from config import bodies
from config.bodies import MB
from rooms import admission, pairing
from rooms.identity.devices import COOKIE
from tests.buzzr.sets.formats.test_bad_input import FILES, TOO_BIG
from tests.buzzr.sets.making import picture, sound
from tests.rooms.test_bad_input import refusals
from tests.rooms.test_joining import reason

CAP_BYTES = 512 * MB
CSRF = {"Cookie": f"csrftoken={'a' * 32}", "X-CSRFToken": "a" * 32}
FORM, JSON = "application/x-www-form-urlencoded", "application/json"
PARTS = "multipart/form-data; boundary=B"
FILE = b'--B\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n'
GET = b"GET / HTTP/1.1\r\nHost: localhost\r\n"
CHUNKED = b"POST /sets/new/ HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n"

# The limits that have a variable are lowered, so that reaching them is quick.
SOCKETS, SOCKETS_AN_ADDRESS = 550, 510
ROOMS, NEW_ROOMS, READS = 60, 40, 20
LOWERED = {
    "SHINDIG_MAX_SOCKETS": SOCKETS,
    "SHINDIG_MAX_SOCKETS_AN_ADDRESS": SOCKETS_AN_ADDRESS,
    "SHINDIG_MAX_ROOMS": ROOMS,
    "SHINDIG_NEW_ROOMS_AN_HOUR": NEW_ROOMS,
    "SHINDIG_API_READS_A_MINUTE": READS,
    "SHINDIG_HOST_QUOTA_MB": 2,
    "SHINDIG_ALL_HOSTS_QUOTA_MB": 2.5,
}


@pytest.fixture(scope="module")
def capped(make_server):
    lowered = {name: str(value) for name, value in LOWERED.items()}
    with make_server(lowered | {"SHINDIG_TRUSTED_PROXIES": "127.0.0.1"}) as server:
        server.process.rlimit(psutil.RLIMIT_DATA, (CAP_BYTES, CAP_BYTES))
        yield server
        assert server.fetch("/healthz")[0] == 200
    assert "Traceback" not in server.log.read_text()


def post(server, path, content_type, body, headers=()):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=30)) as connection:
        connection.request("POST", path, body, CSRF | {"Content-Type": content_type} | dict(headers))
        answer = connection.getresponse()
        return answer.status, answer.read().decode()


def with_file(data):
    return FILE + data + b"\r\n--B--"


def address(number):
    """A test that spends an address's allowance takes an address of its own."""
    return {"X-Forwarded-For": f"198.51.100.{number}"}


def sql(server, statement, *values):
    with (
        contextlib.closing(sqlite3.connect(server.data_dir / "shindig.sqlite3", timeout=30)) as database,
        database,
    ):
        return database.execute(statement, values).fetchall()


DEEP = b'{"game": ' + b"[" * 30_000 + b"]" * 30_000 + b"}"
BODIES = {
    "a large API call": ("/api/rooms/", JSON, b" " * 70_000, 413, "64 KB"),
    "deep JSON": ("/api/rooms/", JSON, DEEP, 400, "over 32 levels"),
    "JSON a level too deep": (
        "/api/rooms/",
        JSON,
        b'{"game": %s}' % (b"[" * 32 + b"]" * 32),
        400,
        "32 levels",
    ),
    "deep JSON from curl": ("/api/rooms/", FORM, DEEP, 400, "over 32 levels"),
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
    body = with_file(data.encode() if isinstance(data, str) else data)
    assert cause in post(capped, "/sets/import/", PARTS, body)[1]


class Author:
    """A host's browser, with a new set of one question."""

    def __init__(self, server, device):
        self.server = server
        self.headers = {"Cookie": f"{CSRF['Cookie']}; {COOKIE}={device}", "Accept": "text/plain"}
        assert self.new_set()[0] == 302
        self.set_id = re.search(r"/sets/([\w-]+)/edit/", self.page("/sets/"))[1]
        self.question = re.search(r"/sets/questions/\d+/", self.page(f"/sets/{self.set_id}/edit/"))[0]

    def page(self, path):
        return self.server.fetch(path, headers=self.headers)[1].decode()

    def new_set(self):
        return post(self.server, "/sets/new/", FORM, b"", self.headers)

    def upload(self, kind, data):
        return post(self.server, f"{self.question}{kind}/", PARTS, with_file(data), self.headers)


def blank_png(width, height):
    Image.new("1", (width, height)).save(encoded := io.BytesIO(), "PNG")
    return encoded.getvalue()


def jpeg_claiming(width, height):
    return picture((40, 30), "JPEG").replace(struct.pack(">HH", 30, 40), struct.pack(">HH", height, width), 1)


MEDIA = {
    "a picture's bytes": ("image", lambda: picture().ljust(20 * MB + 1), "over the limit of 20 MB"),
    "a sound's bytes": ("audio", lambda: sound().ljust(20 * MB + 1), "over the limit of 20 MB"),
    "a PNG's pixels": ("image", lambda: blank_png(8001, 8000), "megapixels"),
    "a JPEG's pixels": ("image", lambda: jpeg_claiming(13_400, 13_400), "megapixels"),
}


@pytest.mark.parametrize("case", MEDIA)
def test_a_picture_or_sound_past_a_limit_is_told_which_and_is_not_kept(capped, case):
    kind, make, cause = MEDIA[case]
    author = Author(capped, "photographer")
    status, text = author.upload(kind, make())
    assert (status, cause in text) == (413, True), text
    assert "/media/sets/" not in author.page(f"/sets/{author.set_id}/edit/")


def test_each_host_has_a_quota_and_so_have_all_together(capped):
    ada, bo, song = Author(capped, "ada"), Author(capped, "bo"), sound().ljust(3 * MB // 2)
    assert ada.upload("audio", song)[0] == 200
    for author, cause in ((ada, "past their 2 MB"), (bo, "no room left")):
        status, text = author.upload("audio", song)
        assert (status, cause in text) == (413, True), text
    assert bo.upload("audio", sound())[0] == 200
    assert "/media/sets/" in ada.page(f"/sets/{ada.set_id}/edit/")


def test_a_host_has_500_sets_and_no_more(capped):
    author = Author(capped, "hoarder")
    # Making each by a request would take seconds.
    columns = sql(capped, "SELECT name FROM pragma_table_info('sets_questionset') WHERE name != 'id'")
    others = ", ".join(f'"{name}"' for (name,) in columns)
    sql(
        capped,
        "WITH RECURSIVE copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < 498) "
        f"INSERT INTO sets_questionset (id, {others}) "
        f"SELECT id || n, {others} FROM sets_questionset, copies WHERE id = ?",
        author.set_id,
    )
    assert author.new_set()[0] == 302
    assert author.new_set() == (413, "You have 500 sets, which is the limit. Delete one first.")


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


@pytest.mark.parametrize(
    ("path", "body", "allowed"),
    [("/api/games/", None, READS), ("/api/rooms/", {}, NEW_ROOMS)],
    ids=["API reads", "new rooms"],
)
def test_an_address_has_a_rate_that_leaves_others_theirs(capped, path, body, allowed):
    # The count starts afresh on the minute or the hour, which may come once during the test.
    answers = [capped.fetch(path, body, address(1)) for _ in range(2 * allowed + 1)]
    statuses = [status for status, _ in answers]
    assert statuses.index(429) >= allowed
    assert b"available in" in answers[statuses.index(429)][1]
    assert capped.fetch(path, body, address(2))[0] == statuses[0]


def test_wrong_room_codes_run_out(capped):
    code, _ = capped.new_room("collector")
    taken = {row[0] for row in sql(capped, "SELECT code FROM rooms_roomrecord")}
    wrong = min({"KKKK", "KKKX"} - taken)
    answers = [capped.fetch(f"/{wrong}", headers=address(3)) for _ in range(110)]
    assert {status for status, _ in answers[:100]} == {404}
    assert (429, b"Too many wrong room codes from this network. Try again in a minute.\n") in answers[100:]
    assert capped.fetch(f"/{code}", headers=address(4))[0] == 200


def test_wrong_passwords_run_out(capped):
    guess = urlencode({"username": "ada", "password": "wrong"})
    answers = [post(capped, "/admin/login/", FORM, guess) for _ in range(5)]
    assert [status for status, _ in answers] == [200] * 4 + [429]
    assert "15 minutes" in answers[-1][1]


def test_a_full_server_opens_no_room_until_an_unused_one_is_old(capped):
    def open_room(number):
        return capped.fetch("/api/rooms/", {"game": "collector"}, address(100 + number))

    status, text = [open_room(number) for number in range(ROOMS + 1)][-1]
    still_open = sql(capped, "SELECT count(*) FROM rooms_roomrecord WHERE NOT ended")
    sql(capped, "UPDATE rooms_roomrecord SET saved_at = datetime('now', '-61 minutes')")
    assert (status, b"too many rooms" in text, still_open) == (503, True, [(ROOMS,)])
    assert open_room(0)[0] == 201


async def test_sockets_have_a_limit_for_an_address_and_for_all_together(capped, party):
    room = await party(capped, "collector")
    for number, allowed in ((5, SOCKETS_AN_ADDRESS), (6, SOCKETS - SOCKETS_AN_ADDRESS)):
        clients = [await room.socket(additional_headers=address(number)) for _ in range(allowed)]
        with pytest.raises(InvalidStatus):
            await room.socket(additional_headers=address(number))
    await clients[0].join(name="Ada")


@pytest.mark.parametrize(
    ("game", "kind", "fields", "allowed"),
    [
        ("trainheist", "set_ready", {"ready": False}, 30),
        ("collector", "collect", {"match": 1, "orb": 0}, 25),
        ("buzzr", "buzz", {"match": 1, "opening": 1}, 15),
        ("buzzr", "answer", {"match": 1, "play": 0, "text": "a"}, 10),
    ],
)
async def test_requests_of_one_type_have_a_rate(capped, party, game, kind, fields, allowed):
    client = await (await party(capped, game)).player("Ada")
    acks = await asyncio.gather(*(client.request(kind, **fields) for _ in range(3 * allowed)))
    assert [ack.get("reason") for ack in acks].index("RATE_LIMITED") >= allowed
    await client.ok("probe")


async def test_a_flood_of_messages_closes_its_socket(capped, party):
    client = await (await party(capped, "collector")).player("Ada")
    await asyncio.gather(*(client.send({"type": "probe"}) for _ in range(3000)), return_exceptions=True)
    await client.until(lambda: client.closed)
    assert client.socket.close_code == 4003


@pytest.mark.parametrize(
    ("game", "settings", "seats"),
    [("collector", {"seats": 32}, 32), ("buzzr", {}, 500), ("trainheist", {}, 8)],
)
async def test_a_room_has_only_so_many_seats(capped, party, game, settings, seats):
    room = await party(capped, game, **settings)
    await room.players(*(f"Guest {n}" for n in range(seats)))
    assert await reason(await room.socket(), "join", name="Ada") == "LOBBY_FULL"


async def test_a_room_takes_only_so_many_spectators_and_phones_waiting_to_pair(capped, party):
    room = await party(capped, "collector")
    await asyncio.gather(*(room.screen() for _ in range(admission.MAX_WATCHERS)))
    assert await reason(await room.socket(), "join", role="screen") == "LOBBY_FULL"
    secret = (await (await room.host()).ok("pair_open"))["secret"]
    for _ in range(pairing.MAX_PHONES):
        await (await room.socket()).ok("pair", secret=secret)
    assert await reason(await room.socket(), "pair", secret=secret) == "PAIRING_CLOSED"
