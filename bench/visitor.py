"""A browser's requests without the browser, and quizzes to send in them."""

import csv
import html
import io
import re
import urllib.request
from collections.abc import Mapping
from random import Random
from typing import NamedTuple

import xlsxwriter

from bench.client import clock_ms
from bench.server import Endpoint
from rooms.identity.devices import COOKIE

CSRF = "b" * 32
BOUNDARY = "shindig-bench-boundary"
HEADINGS = ["Question", "Answer 1", "Answer 2", "Answer 3", "Answer 4", "Correct answer", "Explanation"]


class Answer(NamedTuple):
    ms: float
    content: bytes
    # Where the answer points, or else where it came from.
    location: str


class Visitor:
    def __init__(self, server: Endpoint, device: str = "bench", session: str = "") -> None:
        self._server = server
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        self._headers = {
            "Cookie": f"csrftoken={CSRF}; {COOKIE}={device}" + (session and f"; sessionid={session}"),
            "X-CSRFToken": CSRF,
            "Accept-Encoding": "identity",
            "Content-Type": f"multipart/form-data; boundary={BOUNDARY}",
        }

    def send(self, path: str, fields: Mapping[str, bytes] | None = None) -> Answer:
        """GET, or POST when there are fields. It follows redirects, and raises on an error."""
        parts = [
            f'--{BOUNDARY}\r\nContent-Disposition: form-data; name="{name}"'.encode()
            + (b'; filename="questions"' if name == "file" else b"")
            + b"\r\n\r\n%b\r\n" % value
            for name, value in (fields or {}).items()
        ]
        body = b"".join([*parts, f"--{BOUNDARY}--".encode()]) if fields else None
        began_ms = clock_ms()
        with self._opener.open(urllib.request.Request(self._server.url + path, body, self._headers)) as got:
            content = got.read()
        return Answer(clock_ms() - began_ms, content, got.headers.get("Location", got.url))

    def import_file(self, data: bytes) -> tuple[float, float, str]:
        """The times to preview and to save, and the new set's id."""
        preview = self.send("/sets/import/", {"file": data})
        hidden = re.findall(r'hidden" name="(\w+)" value="(.*?)"', preview.content.decode())
        fields = {name: html.unescape(value).encode() for name, value in hidden}
        saved = self.send("/sets/import/", {"file": data, "save": b"", **fields})
        if not (found := re.fullmatch(r"/sets/(.+)/edit/", saved.location)):
            raise RuntimeError("The import was not saved.")
        return preview.ms, saved.ms, found[1]


class Author:
    """Writes quizzes in made-up words."""

    def __init__(self, seed: int = 1) -> None:
        self.random = random = Random(seed)
        self.words = [
            "".join(random.choices("etaoinshrdlucmfw", k=random.randint(3, 9))) for _ in range(20_000)
        ]

    def text(self, words: int) -> str:
        return " ".join(self.random.choices(self.words, k=words))

    def row(self) -> list[str]:
        options = [self.text(2) for _ in range(4)]
        return [f"{self.text(14)}?", *options, self.random.choice("1234"), self.text(10)]

    def csv(self, questions: int) -> bytes:
        csv.writer(text := io.StringIO()).writerows([HEADINGS, *(self.row() for _ in range(questions))])
        return text.getvalue().encode()

    def xlsx(self, questions: int) -> bytes:
        with xlsxwriter.Workbook(data := io.BytesIO()) as book:
            sheet = book.add_worksheet()
            for at in range(questions + 1):
                sheet.write_row(at, 0, self.row() if at else HEADINGS)
        return data.getvalue()
