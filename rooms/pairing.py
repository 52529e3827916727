"""Making a phone a second host.

The host's screen shows a secret link. Anyone who sees the TV can open it, so each phone that does is only
given a number to show, and the host picks the number on their own phone from those on the screen.
"""

import secrets
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from rooms.contract import Refused
from rooms.identity import tokens
from rooms.room import Room
from rooms.sockets import messages
from rooms.sockets.outbox import Packet

if TYPE_CHECKING:
    from rooms.sockets.connection import Connection

OPEN_FOR_MS = 180_000
MAX_PHONES = 12
MAX_HOSTS = 32


@dataclass
class Pairing:
    screen: Connection
    secret: str
    until_ms: float
    phones: dict[int, Connection] = field(default_factory=dict)


def begin(room: Room, connection: Connection, _: messages.PairOpen) -> dict[str, object]:
    if connection.seat and connection.seat.acting:
        raise Refused("NOT_HOST", "Only the room's own host can pair a phone.")
    secret = tokens.issue()
    room.pairing = Pairing(connection, tokens.digest(secret), room.clock.now_ms() + OPEN_FOR_MS)
    room.audience.changed()
    return {"secret": secret}


def close(room: Room, *_: object) -> None:
    room.pairing = None
    room.audience.changed()


def offer(room: Room, connection: Connection, request: messages.Pair) -> dict[str, object]:
    pairing = room.pairing
    if (
        pairing is None
        or pairing.secret != tokens.digest(request.secret)
        or len(pairing.phones) >= MAX_PHONES
    ):
        raise _closed()
    check = secrets.choice([number for number in range(100, 1000) if number not in pairing.phones])
    pairing.phones = {n: phone for n, phone in pairing.phones.items() if phone is not connection}
    pairing.phones[check] = connection
    room.audience.changed()
    return {"check": check}


def confirm(room: Room, connection: Connection, request: messages.PairConfirm) -> None:
    if (
        room.pairing is None
        or room.pairing.screen is not connection
        or request.check not in room.pairing.phones
    ):
        raise _closed()
    phone, token = room.pairing.phones[request.check], tokens.issue()
    room.header.host_tokens.append(tokens.digest(token))
    # The first token is the screen's own, so it is the oldest phone that makes way.
    del room.header.host_tokens[1:-MAX_HOSTS]
    close(room)
    room.header_changed()
    room.journal.when_saved(lambda _: phone.outbox.send(Packet.of({"type": "paired", "host_token": token})))


def _closed() -> Refused:
    return Refused("PAIRING_CLOSED", "That pairing code has run out. Show a new one on the screen.")
