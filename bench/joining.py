"""A hall scans one code: each phone fetches the page and its files, opens a socket and takes a seat."""

import asyncio
import re
from argparse import ArgumentParser, Namespace
from random import Random
from urllib.parse import urlsplit

from playwright.async_api import Request

from bench.browser import ENVIRONMENT, PHONE, SITE_NAME, launch
from bench.buzz_studio import Device, sleep_until
from bench.client import clock_ms
from bench.figures import Figures, fresh_server, medians, percentile
from bench.seat import GUEST
from bench.server import Server

# Long enough for the last broadcast to arrive.
SETTLE_SECONDS = 0.3
# As many as a browser opens to one host.
CONNECTIONS = 6


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--phones", type=int, default=500)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--runs", type=int, default=5)


async def run(args: Namespace) -> Figures:
    if args.quick:
        args.phones, args.seconds, args.runs = 20, 0.5, 1
    figures: Figures = {}
    with fresh_server(env=ENVIRONMENT) as server:
        visit = await _record(server)
        figures["requests_a_phone"] = len(visit[1])
        # At the same rate, so that the rooms differ only in size.
        for phones in (args.phones // 10, args.phones // 2, args.phones):
            seconds = args.seconds * phones / args.phones
            measured = medians([await _fill(server, visit, phones, seconds) for _ in range(args.runs)])
            figures |= {f"{name}_{phones}_phones": value for name, value in measured.items()}
    return figures


async def _record(server: Server) -> tuple[str, list[str]]:
    """A room's code, and every request that a new phone's Chromium makes on its way into that room."""
    code, _ = await asyncio.to_thread(server.new_room, "buzzr")
    made: list[Request] = []
    async with launch() as browser:
        page = await browser.new_page(**PHONE)
        page.on("request", lambda request: made.append(request))
        await page.goto(f"http://{SITE_NAME}:{server.port}/{code}")
        await page.evaluate(GUEST, "Ada")
        await page.wait_for_load_state("networkidle")
        # Playwright leaves the icon out.
        icon = await page.get_attribute("link[rel=icon]", "href")
        asked = [(urlsplit(request.url), await request.all_headers()) for request in made]
    requests = [
        f"GET {url._replace(scheme='', netloc='').geturl()} HTTP/1.1\r\n"
        + "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        + "\r\n"
        for url, headers in [*asked, (urlsplit(str(icon)), asked[-1][1])]
    ]
    return code, requests


async def _fill(server: Server, visit: tuple[str, list[str]], count: int, seconds: float) -> Figures:
    code, host_token = await asyncio.to_thread(server.new_room, "buzzr")
    screen = await (await Device.open(server, "buzzr", code)).join(role="screen", host_token=host_token)
    requests = [re.sub(rf"(?:(?<=/)|(?<=%2F)){visit[0]}\b", code, request).encode() for request in visit[1]]
    # The screen has been there first.
    await _browse(server, requests)
    random = Random(count)
    pages_ms: list[float] = []
    seats_ms: list[float] = []

    async def arrive(number: int, when_ms: float) -> Device:
        await sleep_until(when_ms)
        await _browse(server, requests)
        began_ms = clock_ms()
        pages_ms.append(began_ms - when_ms)
        phone = await Device.open(server, "buzzr", code, device=f"{code}{number}")
        await phone.ok("peek")
        await phone.join(name=f"{random.choice(('Ada', 'Émile', '美咲', 'Олег'))} {number}x")
        seats_ms.append(clock_ms() - began_ms)
        return phone

    start_ms, cpu_before = clock_ms(), server.cpu_seconds()
    phones = await asyncio.gather(
        *(arrive(number, start_ms + random.uniform(0, seconds * 1000)) for number in range(count))
    )
    await asyncio.sleep(SETTLE_SECONDS)
    figures = {
        **{
            f"{name}_ms_p{percent}": percentile(times_ms, percent)
            for name, times_ms in (("page_and_files", pages_ms), ("socket_to_seated", seats_ms))
            for percent in (50, 99)
        },
        "bytes_a_phone": sum(phone.payload_bytes for phone in phones) // count,
        "screen_bytes_a_phone": screen.payload_bytes // count,
        "cpu_ms_a_phone": round((server.cpu_seconds() - cpu_before) * 1000 / count, 1),
    }
    await asyncio.gather(*(device.close() for device in (screen, *phones)))
    return figures


async def _browse(server: Server, requests: list[bytes]) -> None:
    """The page, and then the rest side by side. A client library would cost more than the server does."""
    page, *files = requests
    first = await asyncio.open_connection("127.0.0.1", server.port)
    await _fetch(*first, page)

    async def fetch_share(number: int) -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", server.port) if number else first
        for request in files[number::CONNECTIONS]:
            await _fetch(reader, writer, request)
        writer.close()

    await asyncio.gather(*map(fetch_share, range(CONNECTIONS)))


async def _fetch(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, request: bytes) -> None:
    writer.write(request)
    head = await reader.readuntil(b"\r\n\r\n")
    if not (found := re.match(rb"HTTP/1.1 200 .*content-length: (\d+)", head, re.DOTALL | re.IGNORECASE)):
        raise RuntimeError(f"{request!r} was answered with {head!r}")
    await reader.readexactly(int(found[1]))
