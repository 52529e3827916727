"""Keeps offensive names out of public rooms and off the leaderboard."""

import contextlib
import time
import unicodedata
from collections.abc import Iterable
from typing import Any

import regex
from channels.db import database_sync_to_async
from django.db import Error, transaction
from django.db.models.signals import post_delete, post_save
from django.dispatch import Signal, receiver

from rooms.clock import spawn
from rooms.moderation import defaults
from rooms.moderation.models import BlockedWord

# How long another process takes to notice an admin's edit.
FRESH_SECONDS = 30
_DISGUISES = str.maketrans("013457@$!", "oieastasi")

# Sent once an admin's edit has been committed.
filter_changed = Signal()


def _words(text: str) -> list[str]:
    plain = regex.sub(r"\p{M}|\p{Cf}", "", unicodedata.normalize("NFKD", text))
    return [word.casefold() for word in regex.findall(r"\p{Lu}+(?!\p{Ll})|\p{Lu}?[^\P{L}\p{Lu}]+", plain)]


def _compile(blocked: Iterable[tuple[str, bool]]) -> regex.Pattern[str]:
    """Letters may be repeated, or all spaced out. The words of a phrase may be run together."""
    phrases = dict(blocked)
    spared = (name for name in defaults.NAMES if name not in map(str.casefold, phrases))
    # The search resumes after a real name, so another word beside one is still found.
    patterns = [rf"\b{name.replace(' ', ' ?')}\b(*SKIP)(*FAIL)" for name in spared]
    for phrase, anywhere in phrases.items():
        if words := _words(phrase):
            spelt = " ?".join("".join(f"{letter}+" for letter in word) for word in words)
            patterns += [spelt if anywhere else rf"\b{spelt}s?\b", rf"\b{' '.join(''.join(words))}\b"]
    return regex.compile("|".join(patterns) or "(?!)")


class _Cache:
    pattern = _compile(defaults.WORDS)
    fresh_until = 0.0


def _read() -> None:
    """While the database is down, the last list serves."""
    with contextlib.suppress(Error):
        _Cache.pattern = _compile(BlockedWord.objects.values_list("word", "anywhere"))
    _Cache.fresh_until = time.monotonic() + FRESH_SECONDS


def keep_fresh() -> None:
    """Call it on the event loop. A room's process may never be asked for a page, or see the edit made."""
    if time.monotonic() >= _Cache.fresh_until:
        _Cache.fresh_until = time.monotonic() + FRESH_SECONDS
        spawn(database_sync_to_async(_read, thread_sensitive=False)())


def is_known_offensive(name: str) -> bool:
    """By the list as last read. It makes no query, so the event loop may call it."""
    # Digits at the end are a number, as in Ana1, and not a disguise.
    undisguised = name.rstrip("0123456789!").casefold().translate(_DISGUISES)
    return any(_Cache.pattern.search(" ".join(_words(reading))) for reading in (name, undisguised))


def is_offensive(name: str) -> bool:
    if time.monotonic() >= _Cache.fresh_until:
        _read()
    return is_known_offensive(name)


@receiver([post_save, post_delete], sender=BlockedWord)
def _edited(**_: Any) -> None:
    def announce() -> None:
        _read()
        filter_changed.send(None)

    transaction.on_commit(announce)
