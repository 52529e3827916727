"""Bringing a room back from its snapshot and journal. What cannot be read costs only itself."""

import contextlib
import logging
from typing import Any

import msgspec

from rooms import games
from rooms.clock import Clock
from rooms.contract import Event, Resumed, Rules
from rooms.room import Room
from rooms.runner import Runner, play
from rooms.saving.checkpoint import VERSION, Counted, Ending, Entry, Freed, Header, Match, Played, Snapshot
from rooms.saving.store import Stored, room_ended
from rooms.saving.writer import Writer
from rooms.seats import Seat

logger = logging.getLogger(__name__)

# Stands for the version of a snapshot that is damaged.
UNREADABLE = -1

_entries = msgspec.json.Decoder(Entry)


def restore(stored: Stored, clock: Clock, writer: Writer) -> Room:
    """Everyone starts away, with a fresh grace period, and the match clock goes on from where it stopped."""
    if stored.game not in games.installed():
        raise room_ended()
    snapshot = _read_snapshot(stored)
    room = Room(stored.code, stored.epoch, snapshot, clock, writer)
    played = []
    for line in b"".join(stored.journal).splitlines():
        try:
            entry = _entries.decode(line)
        except msgspec.DecodeError, UnicodeError:
            snapshot.version = UNREADABLE
            continue
        match entry:
            case Seat():
                room.seats.put(entry)
            case Freed(seat) if room.seats.get(seat):
                room.seats.free(seat)
                room.counted.pop(seat, None)
            case Counted(seat, once):
                room.remember(seat, once)
            case Played():
                played.append(entry)
    room.seats.away_since_ms = {seat.number: clock.now_ms() for seat in room.seats if not seat.bot}

    if bytes(snapshot.match) != b"null":
        try:
            room.runner = Runner(room, _replay(room.game.rules, snapshot, played))
        except Exception as error:
            logger.error(
                "The match in room %s cannot be read, so it is back in its lobby: %r", room.code, error
            )
            room.header.ending = room.header.ending or Ending("FAILED", [])
        room.journal.snapshot()
    if runner := room.playing:
        runner.begin()
        room.take_places()
        runner.send(Resumed())
    return room


def _read_snapshot(stored: Stored) -> Snapshot:
    try:
        snapshot = msgspec.json.decode(stored.snapshot, type=Snapshot)
    except msgspec.DecodeError, UnicodeError:
        logger.error("The checkpoint of room %s cannot be read in full.", stored.code)
        snapshot = Snapshot(UNREADABLE, Header(stored.game))
        with contextlib.suppress(msgspec.DecodeError, UnicodeError):
            fields = msgspec.json.decode(stored.snapshot, type=dict[str, Any])
            match = msgspec.Raw(msgspec.json.encode(fields.pop("match", None)))
            snapshot = msgspec.structs.replace(_salvage(snapshot, fields), match=match)
    defaults = games.installed()[stored.game].settings()
    snapshot.header.settings = msgspec.to_builtins(_salvage(defaults, snapshot.header.settings))
    return snapshot


def _salvage[S: msgspec.Struct](defaults: S, stored: Any) -> S:
    """Keep each stored field that still fits its type."""
    kind = type(defaults)
    with contextlib.suppress(msgspec.ValidationError):
        return msgspec.convert(stored, kind, str_keys=True)
    values = msgspec.structs.asdict(defaults)
    for name, value in stored.items() if isinstance(stored, dict) else ():
        if isinstance(values.get(name), msgspec.Struct):
            value = _salvage(values[name], value)
        with contextlib.suppress(msgspec.ValidationError):
            defaults = msgspec.convert(values | {name: value}, kind, str_keys=True)
            values[name] = value
    return defaults


def _replay(rules: Rules[Any], snapshot: Snapshot, played: list[Played]) -> Match[Any]:
    if snapshot.version != VERSION:
        raise ValueError(f"checkpoint format {snapshot.version} is not {VERSION}")
    match_of: Any = Match
    event_of: Any = Event
    match: Match[Any] = msgspec.json.decode(snapshot.match, type=match_of[rules.state])
    events = msgspec.json.Decoder(event_of[rules.actions])
    for entry in played:
        play(rules, match, events.decode(entry.event), entry.at_ms)
    return match
