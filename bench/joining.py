"""A hall scans one code: each phone fetches the page and its files, opens a socket and takes a seat."""

import asyncio
import re
from argparse import ArgumentParser, Namespace
from random import Random

from bench.buzz_studio import Device, sleep_until
from bench.client import clock_ms
from bench.figures import Figures, fresh_server, medians, percentile
from bench.server import Server
from bench.visitor import Visitor
from rooms.identity.devices import COOKIE

# Long enough for the last broadcast to arrive.
SETTLE_SECONDS = 0.3


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--phones", type=int, default=500)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--runs", type=int, default=5)


async def run(args: Namespace) -> Figures:
    if args.quick:
        args.phones, args.seconds, args.runs = 20, 0.5, 1
    figures: Figures = {}
    with fresh_server() as server:
        await _fill(server, 1, 0)
        # At the same rate, so that the rooms differ only in size.
        for phones in (args.phones // 10, args.phones // 2, args.phones):
            seconds = args.seconds * phones / args.phones
            measured = medians([await _fill(server, phones, seconds) for _ in range(args.runs)])
            figures |= {f"{name}_{phones}_phones": value for name, value in measured.items()}
    return figures


async def _fill(server: Server, count: int, seconds: float) -> Figures:
    code, host_token = await asyncio.to_thread(server.new_room, "buzzr")
    screen = await (await Device.open(server, "buzzr", code)).join(role="screen", host_token=host_token)
    page = (await asyncio.to_thread(Visitor(server).send, f"/{code}")).content.decode()
    files = re.findall(r'href="(/static/[^"]+)"', page)
    await _fetch(server, files, "")
    random = Random(count)
    pages_ms: list[float] = []
    seats_ms: list[float] = []

    async def arrive(number: int, when_ms: float) -> Device:
        await sleep_until(when_ms)
        device = f"{code}{number}"
        await _fetch(server, [f"/{code}", *files], device)
        began_ms = clock_ms()
        pages_ms.append(began_ms - when_ms)
        phone = await Device.open(server, "buzzr", code, device=device)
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


async def _fetch(server: Server, paths: list[str], device: str) -> None:
    """One after another on one connection. A client library would cost more than the server does."""
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    headers = f"Host: 127.0.0.1\r\nAccept-Encoding: gzip, deflate\r\nCookie: {COOKIE}={device}\r\n"
    for path in paths:
        writer.write(f"GET {path} HTTP/1.1\r\n{headers}\r\n".encode())
        head = await reader.readuntil(b"\r\n\r\n")
        if not (found := re.match(rb"HTTP/1.1 200 .*content-length: (\d+)", head, re.DOTALL | re.IGNORECASE)):
            raise RuntimeError(f"{path} answered {head!r}")
        await reader.readexactly(int(found[1]))
    writer.close()
