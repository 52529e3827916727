"""One client's conversation with a room: who it is, what it may ask, and its answers."""

from collections.abc import Awaitable, Callable, Mapping
from functools import cache, partial
from typing import Any, Union

import msgspec
from django.conf import settings

from rooms import admission, commands, lobby, pairing
from rooms.contract import NO_SEAT, Acted, Action, Refused, Request, Role
from rooms.games import Game, Starter
from rooms.registry import Registry
from rooms.room import Room
from rooms.runner import Runner
from rooms.saving.store import room_ended
from rooms.seats import Seat
from rooms.sockets import limits, messages
from rooms.sockets.heartbeat import Heartbeat
from rooms.sockets.outbox import CLOSE_FINAL, CLOSE_FLOOD, CLOSE_SILENT, Outbox, Packet

# How long a socket may stay open without joining.
DOORSTEP_MS = 5 * 60_000

AT_THE_DOOR = (messages.Join, messages.Peek, messages.Pair)
OWN = (*AT_THE_DOOR, messages.Pong, messages.Probe, messages.Leave, messages.StartMatch)


class Envelope(msgspec.Struct):
    id: int | None = None


@cache
def _decoder(game: Game) -> msgspec.json.Decoder[Request]:
    requests: Any = Union
    return msgspec.json.Decoder(requests[(*OWN, *commands.HANDLERS, game.rules.actions)])


class Connection:
    # With hundreds of sockets, a message costs what its objects take to fetch from memory. Slots save one.
    __slots__ = (
        *("_clock", "_registry", "_moves", "_read_movement", "_runner", "_seat_number"),
        *("outbox", "heartbeat", "_flood", "_decode", "_allowances", "room", "seat", "role", "device"),
        *("_every_ms", "_game", "_code", "_client", "_host", "_rates", "_movement", "_doorstep"),
    )

    def __init__(
        self,
        registry: Registry,
        outbox: Outbox,
        game: Game,
        code: str | None,
        client: Starter,
        rates: Mapping[type[Request], int],
        movement: type[Action] | None,
        read_movement: Callable[[bytes], Action | None],
    ) -> None:
        self.outbox = outbox
        self.device = client.device
        self.room: Room | None = None
        self.seat: Seat | None = None
        self.role: Role = "screen"
        self._clock = registry.clock
        self._every_ms = settings.PROBE_SECONDS * 1000 * game.probe_spacing
        self.heartbeat = Heartbeat(self._clock, outbox, self._every_ms)
        self._registry, self._game, self._code, self._client = registry, game, code, client
        self._host = False
        # The match that this socket was last found to have a seat in.
        self._runner: Runner | None = None
        self._seat_number = NO_SEAT
        self._decode = _decoder(game).decode
        self._rates, self._movement, self._read_movement = rates, movement, read_movement
        self._flood = limits.Allowance(limits.FLOOD_A_SECOND)
        self._allowances: dict[type[Request], limits.Allowance] = {}
        self._moves = self._allow(movement) if movement else None
        self._wait_on_doorstep()
        outbox.on_close = self.closed

    @property
    def is_host(self) -> bool:
        return self._host or bool(self.seat and self.seat.host)

    def attach(self, room: Room, seat: Seat | None, role: Role, *, host: bool) -> None:
        self.room, self.seat, self.role, self._host = room, seat, role, host
        self._doorstep.cancel()
        room.connections.add(self)

    def detach(self) -> None:
        if room := self.room:
            room.connections.discard(self)
            room.audience.remove(self)
        self.room, self.seat, self._runner, self._host = None, None, None, False
        self.heartbeat.stop()

    def dismiss(self, why: Refused) -> None:
        """Close with a final answer, after which the client must not try again."""
        self.detach()
        self.outbox.send(Packet.of({"type": "bye", "reason": why.reason, "message": why.message}))
        self.outbox.close(CLOSE_FINAL)

    def closed(self) -> None:
        room, seat = self.room, self.seat
        self._doorstep.cancel()
        self.detach()
        if room and seat:
            admission.drop(room, seat)

    def receive(self, message: str | bytes) -> Awaitable[None] | None:
        """Take JSON text, or a binary movement.

        Only what may need the database returns something to await, and that may raise `Elsewhere`.
        """
        now_ms = self._clock.now_ms()
        self._registry.tenancy.check()
        if type(message) is bytes and self._moves and self._moves.take(now_ms):
            self._move(message, now_ms)
            return None
        if self.outbox.closed:
            return None
        self.heartbeat.heard_ms = now_ms
        if not self._flood.take(now_ms):
            self.outbox.close(CLOSE_FLOOD)
            return None
        if not isinstance(message, str):
            if self._movement is None:
                self._refuse(None, Refused("BAD_MESSAGE", "Requests are JSON text."))
            return None
        if (request := self._read(message)) is None:
            return None
        try:
            return self._dispatch(request, now_ms)
        except Refused as refusal:
            if request.id is not None or type(request) is not self._movement:
                self._refuse(request.id, refusal)
            return None

    def _move(self, data: bytes, now_ms: float) -> None:
        """Most messages are these, and they need none of a request's bookkeeping."""
        if (action := self._read_movement(data)) is not None:
            try:
                runner = self._runner_for(action)
                runner.act(Acted(self._seat_number, action), now_ms)
            except Refused:
                pass

    def _read(self, text: str) -> Request | None:
        if len(text) > limits.MAX_MESSAGE_LENGTH:
            limit = limits.MAX_MESSAGE_LENGTH
            self._refuse(None, Refused("TOO_LARGE", f"A message can have at most {limit} characters."))
            return None
        try:
            return self._decode(text)
        except (msgspec.DecodeError, RecursionError) as error:
            try:
                request_id = msgspec.json.decode(text, type=Envelope).id
            except msgspec.DecodeError, RecursionError:
                request_id = None
            self._refuse(request_id, Refused("BAD_MESSAGE", f"That message was not understood: {error}"))
            return None

    def _dispatch(self, request: Request, now_ms: float) -> Awaitable[None] | None:
        kind = type(request)
        if not (self._allowances.get(kind) or self._allow(kind)).take(now_ms):
            raise Refused("RATE_LIMITED", "Too many requests. Slow down a little.")
        if request.once is None and isinstance(request, Action):
            self._act(request, now_ms)
            return None
        if isinstance(request, messages.Pong):
            self.heartbeat.answered(request.n, request.clock, now_ms)
            return None
        if kind in AT_THE_DOOR:
            return self._slowly(request)
        room = self._check_sender(request)
        sender = self.seat.number if self.seat else NO_SEAT
        if request.once and request.once in room.counted.get(sender, ()):
            self._accept(room, request)
        elif isinstance(request, Action):
            self._act(request, now_ms)
        elif kind is messages.StartMatch:
            return self._slowly(request)
        elif kind is messages.Probe:
            self.heartbeat.start()
            self._answer(request.id, None, saved=True)
        elif kind is messages.Leave:
            self._leave(room, request)
        else:
            self._carried_out(room, request, commands.HANDLERS[kind](room, self, request))
        return None

    def _allow(self, kind: type[Request]) -> limits.Allowance:
        self._allowances[kind] = limits.Allowance(self._rates.get(kind, limits.REQUESTS_A_SECOND))
        return self._allowances[kind]

    def _check_sender(self, request: Request) -> Room:
        if self.room is None:
            raise Refused("NOT_IN_GAME", "Join a room first.")
        sender = request.sender
        if sender == "host" and not self.is_host:
            raise Refused("NOT_HOST", "Only the host can do that.")
        if sender == "player" and self.seat is None:
            raise Refused("NOT_A_PLAYER", "Only a player can do that.")
        return self.room

    def _runner_for(self, action: Action) -> Runner:
        """The match, if this socket may send it that. Nobody ever leaves a match's cast."""
        runner = self._runner
        if runner and runner.running and action.match == runner.match.number and action.sender != "host":
            return runner
        runner = self._check_sender(action).playing
        if runner is None:
            raise Refused("GAME_NOT_ACTIVE", "No match is being played.")
        if action.match != runner.match.number:
            raise Refused("WRONG_MATCH", "That was meant for another match.")
        if action.sender != "host":
            if not (self.seat and self.seat.number in runner.match.cast):
                raise Refused("NOT_A_PLAYER", "You are watching this match, and will play in the next.")
            self._runner, self._seat_number = runner, self.seat.number
        return runner

    def _act(self, action: Action, now_ms: float) -> None:
        runner = self._runner_for(action)
        line = self.heartbeat.line(runner.began_ms) if action.timed else None
        runner.act(Acted(NO_SEAT if action.sender == "host" else self._seat_number, action, line), now_ms)
        if action.once or not runner.real_time:
            self._carried_out(runner.room, action)
        elif action.id is not None:
            self._answer(action.id, None, saved=True)

    def _leave(self, room: Room, request: Request) -> None:
        seat = self.seat
        self.detach()
        self._wait_on_doorstep()
        if seat:
            admission.leave(room, seat)
        self._accept(room, request)

    async def _slowly(self, request: Request) -> None:
        try:
            if self.room and not isinstance(request, AT_THE_DOOR):
                room = self.room
                await lobby.start(room, self._client)
                self._carried_out(room, request)
            elif isinstance(request, messages.Join):
                await self._join(request)
            elif isinstance(request, messages.Pair):
                self._answer(request.id, pairing.offer(await self._find_room(), self, request), saved=True)
            else:
                self._answer(request.id, admission.describe(await self._find_room(), self.device), saved=True)
        except Refused as refusal:
            self._refuse(request.id, refusal)

    async def _find_room(self) -> Room:
        if self._code is None:
            raise Refused("LOBBY_NOT_FOUND", "That needs the room's code.")
        room = await self._registry.open(self._code)
        if room.closed:
            raise room_ended()
        if room.game is not self._game:
            raise Refused("WRONG_GAME", f"That room is playing {room.game.title}.", game=room.game.label)
        return room

    async def _join(self, request: messages.Join) -> None:
        if self.room:
            raise Refused("ALREADY_IN_GAME", "You are already in a room. Leave it first.")
        if self._code is None:
            async with self._registry.quick_play(self._game, request, self.outbox) as room:
                self._enter(room, request)
        else:
            self._enter(await self._find_room(), request)

    def _enter(self, room: Room, request: messages.Join) -> None:
        if self.outbox.closed:
            return
        answer = admission.admit(room, self, request)

        def welcome(saved: bool) -> None:
            self._answer(request.id, answer | {"now": self._clock.now_ms(), "probe": self._every_ms}, saved)
            if self.room is room:
                room.audience.add(self)
                self.heartbeat.start()

        room.journal.when_saved(welcome)

    def _wait_on_doorstep(self) -> None:
        closing = partial(self.outbox.close, CLOSE_SILENT)
        # Even a cancelled timer lasts until it is due, so the sockets of one second share one.
        self._doorstep = self._clock.call_at(round(self._clock.now_ms() + DOORSTEP_MS, -3), closing)

    def _carried_out(self, room: Room, request: Request, answer: commands.Answer = None) -> None:
        # Asking again for an answer is harmless, and a repeat could not be given one from memory.
        if request.once and answer is None:
            room.count(self.seat.number if self.seat else NO_SEAT, request.once)
        self._accept(room, request, answer)

    def _accept(self, room: Room, request: Request, answer: commands.Answer = None) -> None:
        if request.id is not None:
            room.journal.when_saved(partial(self._answer, request.id, answer))

    def _answer(self, request_id: int | None, answer: commands.Answer, saved: bool) -> None:
        if request_id is not None or answer:
            unsaved = {} if saved else {"saved": False}
            self.outbox.send(
                Packet.of({"type": "ack", "id": request_id, "ok": True, **(answer or {}), **unsaved})
            )

    def _refuse(self, request_id: int | None, why: Refused) -> None:
        refusal = {"ok": False, "reason": why.reason, "message": why.message, **why.details}
        self.outbox.send(Packet.of({"type": "ack", "id": request_id, **refusal}))
