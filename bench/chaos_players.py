"""Players who reconnect as browsers do, and keep their own record of what the server said was saved."""

import asyncio
import contextlib
import secrets
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from random import Random

from websockets.exceptions import WebSocketException

from bench.client import Client, Message, clock_ms
from bench.server import Endpoint

# As in static/rooms/socket.js.
SOON_SECONDS, FIRST_RETRY_SECONDS, LAST_RETRY_SECONDS = 0.12, 0.4, 3
ANSWER_SECONDS = 4
PULSE_SECONDS = 0.1
DROPPED = (OSError, WebSocketException, TimeoutError)


@dataclass
class Ledger:
    doors: Sequence[Endpoint]
    random: Random
    players: list[Player] = field(default_factory=list)
    saved: Counter[str] = field(default_factory=Counter)
    unsaved: int = 0
    checks: int = 0
    # What was acknowledged as saved and later missing, or there twice.
    lost: list[str] = field(default_factory=list)
    repeated: list[str] = field(default_factory=list)
    rollbacks_ms: list[float] = field(default_factory=list)
    # By match id.
    started: set[str] = field(default_factory=set)
    finished: set[str] = field(default_factory=set)


class Quiet(Client):
    remembers = False

    async def send(self, message: Message | str | bytes) -> None:
        # A request then fails once, as its answer is awaited.
        if self.closed:
            raise ConnectionError
        with contextlib.suppress(WebSocketException):
            await super().send(message)


class Player:
    """One role in one room, on whichever socket it has at the moment."""

    def __init__(self, ledger: Ledger, game: str, code: str, **identity: object) -> None:
        self.ledger, self.game, self.code = ledger, game, code
        # Each is given the new socket after every return, and says whether what it stands for is still there.
        self.promises: dict[str, Callable[[Client], bool]] = {}
        self.answered_ms = clock_ms()
        self.longest_wait_ms = 0.0
        self._identity = identity | {"key": secrets.token_urlsafe()}
        self._present = asyncio.Event()
        self._failures = 0
        self._last_seen: tuple[str, float] | None = None
        ledger.players.append(self)

    async def stay(self) -> None:
        """Ask something ten times a second, to time every interruption."""
        while True:
            self._moved = False
            with contextlib.suppress(*DROPPED):
                await self._visit()
            wait = (SOON_SECONDS if self._moved else FIRST_RETRY_SECONDS) * 1.5**self._failures
            self._failures += 1
            await asyncio.sleep(min(wait, LAST_RETRY_SECONDS) * self.ledger.random.uniform(0.5, 1))

    async def here(self) -> Client:
        while not self._present.is_set() or self.client.closed:
            self._present.clear()
            await self._present.wait()
        return self.client

    async def ask(self, kind: str, **fields: object) -> Message:
        """Sent again after each dropped link. `kept` in the answer means carried out and saved."""
        once = secrets.token_urlsafe(12)
        while True:
            with contextlib.suppress(*DROPPED):
                ack = await (await self.here()).request(kind, once=once, **fields)
                return ack | {"kept": self._note(kind, ack)}

    def _note(self, kind: str, ack: Message) -> bool:
        kept = bool(ack["ok"] and ack.get("saved", True))
        self.ledger.saved[kind] += kept
        self.ledger.unsaved += ack["ok"] and not kept
        return kept

    async def _open(self) -> Client:
        """As through a load balancer, which tries the next process when one refuses."""
        for door in self.ledger.random.sample(self.ledger.doors, len(self.ledger.doors)):
            with contextlib.suppress(ConnectionError):
                return await Quiet.open(door, self.game, self.code)
        raise ConnectionError

    async def _visit(self) -> None:
        async with asyncio.timeout(ANSWER_SECONDS):
            client = await self._open()
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                if not await self._join(client):
                    return
            joined_ms = clock_ms()
            while True:
                self._see(client, client.joined["now"] + clock_ms() - joined_ms)
                await asyncio.sleep(PULSE_SECONDS)
                async with asyncio.timeout(ANSWER_SECONDS):
                    await client.request("peek")
        finally:
            self._present.clear()
            self._moved = client.socket.close_code in (4004, 1012)
            client.reset()

    async def _join(self, client: Client) -> bool:
        client.joined = ack = await client.request("join", **self._identity)
        if not ack["ok"]:
            if ack["reason"] != "UNAVAILABLE":
                self.ledger.lost.append(f"{self.code}: a return was refused as {ack['reason']}")
            return False
        await client.until(lambda: client.room)
        if "token" not in self._identity and self._note("join", ack) and ack["seat"] is not None:
            self._identity = {"token": ack["token"], "host_token": self._identity.get("host_token")}
            self.promises["seat"] = lambda back: back.seat == ack["seat"]
        for name, holds in list(self.promises.items()):
            self.ledger.checks += 1
            if not holds(client):
                self.ledger.lost.append(f"{self.code}: {self.game} {name}")
                del self.promises[name]
        match = client.room["phase"] == "playing" and client.room["match"]
        if self.game == "collector" and match and self._last_seen and self._last_seen[0] == match["id"]:
            self.ledger.rollbacks_ms.append(self._last_seen[1] - (ack["now"] - match["began"]))
        self.client, self._failures = client, 0
        self._present.set()
        return True

    def _see(self, client: Client, server_ms: float) -> None:
        self.longest_wait_ms = max(self.longest_wait_ms, clock_ms() - self.answered_ms)
        self.answered_ms = clock_ms()
        if match := client.room["match"]:
            self._last_seen = match["id"], server_ms - match["began"]
            self.ledger.started.add(match["id"])
        if client.room["outcome"] in ("FAILED", "ABANDONED"):
            self.ledger.lost.append(f"{self.code}: a {self.game} match {client.room['outcome']}")
