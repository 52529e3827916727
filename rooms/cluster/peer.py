"""The sockets that this process shares with one other.

The process that holds a socket only passes bytes along. The room's owner runs the game's own consumer for it,
so the owner stamps every arrival and sends every probe, and the relay's delay counts as part of the line.
"""

import asyncio
import itertools
import logging
import time
from collections.abc import Callable
from functools import cache
from typing import Any

from channels.routing import URLRouter
from django.conf import settings

from rooms import games
from rooms.clock import spawn
from rooms.cluster.link import AnyNote, Batch, Closed, HungUp, Knock, Link, Opened, Said, Told
from rooms.identity import devices
from rooms.sockets import limits
from rooms.sockets.outbox import CLOSE_FLOOD, CLOSE_RETRY, Outbox, Packet

logger = logging.getLogger(__name__)

# The scope's key for the outbox of a relayed socket.
RELAYED = "shindig.relayed"
# Sent by a proxy that picks the process by the room's code.
ROUTED_HEADER = b"x-routed-by-code"
# A socket is passed on twice at most, in case Quick Play's first choice has just filled.
MAX_HOPS = 2
# Enough of an oversized message, in any script, for the owner to refuse it as one.
MAX_SAID_LENGTH = limits.MAX_MESSAGE_LENGTH + 1
STALLED_SECONDS = 1.0
# It answers no probe, and so only shows that the client is there.
SIGN_OF_LIFE = {"type": "websocket.receive", "text": '{"type":"pong","n":-1}'}


class Guest(Outbox):
    """A socket on another process, as its room's owner sees it."""

    def __init__(self, peer: Peer, opened: Opened) -> None:
        super().__init__()
        self.peer, self.routed, self.hops = peer, opened.routed, opened.hops
        self.inbox: asyncio.Queue[dict[str, Any]] = asyncio.Queue()
        self._number = opened.socket

    def hang_up(self) -> None:
        self.discard()
        self.inbox.put_nowait({"type": "websocket.disconnect", "code": CLOSE_RETRY})

    def _write(self, packet: Packet) -> None:
        self.peer.link.tell(self._number, packet.data, binary=packet.binary)
        self.peer.wake()

    def _close(self, code: int) -> None:
        self.peer.put(Closed(self._number, code))
        self.hang_up()


def hops_of(outbox: Outbox) -> int:
    return outbox.hops if isinstance(outbox, Guest) else 0


def is_routed(scope: Any) -> bool:
    guest = scope.get(RELAYED)
    return guest.routed if guest else any(name == ROUTED_HEADER for name, _ in scope["headers"])


@cache
def _consumers() -> Any:
    return URLRouter(games.socket_routes())


class Peer:
    def __init__(self, own_name: str, name: str, wake: Callable[[], None]) -> None:
        self.link = Link(own_name, name)
        self.wake = wake
        self.met_at = time.monotonic()
        # Sockets here whose rooms are there, and the reverse.
        self.sockets: dict[int, Outbox] = {}
        self.guests: dict[int, Guest] = {}
        self._numbers = itertools.count()
        self._knock: tuple[int, asyncio.Future[bool]] | None = None
        self._vouched_at = 0.0

    def put(self, note: AnyNote) -> None:
        self.link.put(note)
        self.wake()

    async def answers(self) -> bool:
        """Wait until the peer shows that it is running, or is known not to be."""
        if self._knock is None:
            self._knock = (self.link.next_number, asyncio.Future())
            self.put(Knock())
        return await asyncio.shield(self._knock[1])

    async def carry(self, scope: Any, outbox: Outbox, message: Any, receive: Any) -> None:
        """Pass on this message, and all that follow it until the socket closes."""
        number, flood = next(self._numbers), limits.Allowance(limits.FLOOD_A_SECOND)
        wanted = (devices.COOKIE, settings.SESSION_COOKIE_NAME)
        cookies = {name: value for name, value in scope.get("cookies", {}).items() if name in wanted}
        client, scheme = scope.get("client"), scope.get("scheme", "ws")
        self.put(
            Opened(number, scope["path"], scheme, client, cookies, is_routed(scope), hops_of(outbox) + 1)
        )
        self.sockets[number] = outbox
        try:
            while message["type"] == "websocket.receive":
                if outbox.closed:
                    # A server that is left holding a message never reads the client's half of the close.
                    pass
                elif not flood.take(time.monotonic() * 1000):
                    outbox.close(CLOSE_FLOOD)
                elif (text := message.get("text")) is None:
                    self.put(Said(number, message["bytes"][:MAX_SAID_LENGTH], True))
                else:
                    self.put(Said(number, text[:MAX_SAID_LENGTH].encode(), False))
                message = await receive()
        finally:
            if self.sockets.pop(number, None):
                self.put(HungUp(number))

    def receive(self, batch: Batch) -> None:
        notes, hole = self.link.receive(batch, time.monotonic())
        if hole:
            self.close_sockets()
        if self._knock and self.link.oldest > self._knock[0]:
            self._settle_knock(True)
        for note in notes:
            self._act_on(note)

    def review(self, now: float) -> None:
        if self.link.overflowing:
            logger.warning("Process %s is too far behind, so its sockets were closed.", self.link.peer)
            self.link.drop_backlog()
            self.close_sockets()
        since = self.link.waiting_since
        if since and now - max(since, self._vouched_at) > STALLED_SECONDS:
            # It is the relay that has gone quiet, which should cost no player their seat.
            self._vouched_at = now
            for guest in self.guests.values():
                guest.inbox.put_nowait(SIGN_OF_LIFE)

    def close_sockets(self) -> None:
        """Their clients reconnect, and get the whole state afresh."""
        for outbox in (*self.sockets.values(), *self.guests.values()):
            outbox.close(CLOSE_RETRY)
        self._settle_knock(False)

    def _settle_knock(self, answered: bool) -> None:
        if self._knock:
            self._knock[1].set_result(answered)
            self._knock = None

    def _act_on(self, note: AnyNote) -> None:
        match note:
            case Told(numbers, data, binary):
                packet = Packet(data, binary=binary)
                for number in numbers:
                    if outbox := self.sockets.get(number):
                        # The owner sees the answers to probes, so it is the one to bound what is unread.
                        outbox.read_bytes = outbox.sent_bytes
                        outbox.send(packet)
            case Said(number, data, binary) if guest := self.guests.get(number):
                body = {"bytes": data} if binary else {"text": data.decode()}
                guest.inbox.put_nowait({"type": "websocket.receive", **body})
            case Opened(number):
                self.guests[number] = Guest(self, note)
                self.guests[number].inbox.put_nowait({"type": "websocket.connect"})
                spawn(self._serve(note))
            case HungUp(number) if guest := self.guests.get(number):
                guest.hang_up()
            case Closed(number, code) if outbox := self.sockets.pop(number, None):
                outbox.close(code)

    async def _serve(self, opened: Opened) -> None:
        guest = self.guests[opened.socket]
        scope: dict[str, Any] = {
            "type": "websocket",
            "path": opened.path,
            "scheme": opened.scheme,
            "client": opened.client,
            "headers": [],
            "cookies": opened.cookies,
            RELAYED: guest,
        }

        async def send(message: Any) -> None:
            """The handshake is long over, and all else goes through the outbox."""

        try:
            await _consumers()(scope, guest.inbox.get, send)
        except Exception:
            logger.exception("A relayed socket failed")
            self.put(Closed(opened.socket, CLOSE_RETRY))
        finally:
            del self.guests[opened.socket]
