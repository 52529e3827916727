"""Finding players by the start of any word in their name, whatever its case or accents."""

import unicodedata
from collections.abc import Mapping
from typing import Any

import regex
from django.db.models import QuerySet

from leaderboard.models import NameStart, Stat
from rooms.identity import names
from rooms.saving import sql

# Up to this many matches are sorted. More are so common that walking the board soon fills a page.
FEW = 2000
MAX_LENGTH = 60

_ACCENTS = regex.compile(r"[\u0300-\u036f]")
# Chinese and Japanese have no spaces, so each of their characters starts a word.
_WORD = regex.compile(r"[[\p{L}\p{M}]--[\p{Han}\p{Hiragana}\p{Katakana}]]+|\p{N}+|\S", regex.V1)


def words(name: str) -> str:
    """Each word with a space before it."""
    plain = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", names.key(name))))
    return "".join(f" {word}" for word in _WORD.findall(plain))[:MAX_LENGTH]


def index(words_of: Mapping[int, str]) -> None:
    rows = [
        (player, text[at:].encode())
        for player, text in words_of.items()
        for at, character in enumerate(text)
        if character == " "
    ]
    sql.insert(NameStart, ["player_id", "text"], rows, "DO NOTHING")


def matching(typed: str) -> QuerySet[NameStart, Any]:
    """The ids of players, hidden ones included."""
    prefix = words(typed).encode()
    # No UTF-8 holds this byte.
    return NameStart.objects.filter(text__gte=prefix, text__lt=prefix + b"\xff").values("player")


def on_board(board: str, typed: str) -> QuerySet[Stat]:
    if not typed:
        return Stat.objects.filter(board=board)
    if matching(typed)[FEW:].exists():
        return Stat.objects.filter(board=board, words__contains=words(typed))
    # Naming the board would tempt SQLite to walk its index, to save the sort.
    return Stat.objects.filter(player__in=matching(typed), game=board).exclude(board=None)
