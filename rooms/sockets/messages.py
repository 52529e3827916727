"""The requests that every game's socket understands. docs/protocol.md describes them."""

from typing import Annotated, Any

from msgspec import Meta

from rooms.contract import Request, Role

Secret = Annotated[str, Meta(min_length=1, max_length=64)]


class _Open(Request):
    sender = "anyone"


class _FromHost(Request):
    sender = "host"


class Join(_Open):
    name: str | None = None
    token: Secret | None = None
    host_token: Secret | None = None
    role: Role = "player"
    key: Annotated[str, Meta(min_length=16, max_length=64)] | None = None
    reclaim: bool = False


class Peek(_Open):
    pass


class Probe(_Open):
    pass


class Pong(_Open):
    n: int
    clock: Annotated[float, Meta(ge=-1e15, le=1e15)] | None = None


class Leave(_Open):
    pass


class SetReady(Request):
    ready: bool = True


class StartMatch(_FromHost):
    pass


class EndMatch(_FromHost):
    match: int


class Configure(_FromHost):
    settings: dict[str, Any]


class Lock(_FromHost):
    locked: bool


class Kick(_FromHost):
    seat: int


class RenameSeat(_FromHost):
    seat: int
    name: str


class ReleaseSeat(_FromHost):
    seat: int


class AddBot(_FromHost):
    level: str | None = None


class StandIn(_FromHost):
    seat: int
    level: str | None = None


class ChooseGame(_FromHost):
    game: str


class OpenVote(_FromHost):
    pass


class Vote(Request):
    game: str


class CloseVote(_FromHost):
    pass


class EndNight(_FromHost):
    pass


class Lines(_FromHost):
    pass


class PairOpen(_FromHost):
    pass


class PairClose(_FromHost):
    pass


class Pair(_Open):
    secret: Secret


class PairConfirm(_FromHost):
    check: int
