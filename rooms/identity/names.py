"""Players' names: what is allowed, when two are the same, and made-up ones."""

import random
import unicodedata
from collections.abc import Container

import regex

from rooms.contract import Refused

MAX_LENGTH = 20
# No real name has more code points to a character than the longest emoji.
MAX_CODE_POINTS = MAX_LENGTH * 10

# Joiners and selectors are invisible, but emoji, Persian and the Indic scripts are misspelt without them.
_SPELLING = regex.compile(
    r"(?<=\p{Emoji})\ufe0f"
    r"|(?<=\p{Extended_Pictographic}[\ufe0f\p{Emoji_Modifier}]?)\u200d(?=\p{Extended_Pictographic})"
    r"|(?<=\p{Arabic}\p{M}*)\u200c(?=\p{Arabic})"
    r"|(?<=\p{Canonical_Combining_Class=Virama})[\u200c\u200d]"
    r"|(?<=\U0001f3f4)[\U000e0061-\U000e007a]{5}\U000e007f"
)
_INVISIBLE = regex.compile(r"[\p{C}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\u2800\U0001d159\ufffc]")
_STRAY_MARKS = regex.compile(r"(?:^| )\p{M}|\p{M}{6}")

ADJECTIVES = (
    "Amber Bold Brave Breezy Bright Calm Clever Cosmic Daring Dizzy Eager Fancy Fuzzy Gentle Golden Happy "
    "Jazzy Jolly Keen Lucky Merry Mighty Nimble Noble Plucky Quick Rapid Snappy Sunny Swift Witty Zippy"
)
ANIMALS = (
    "Alpaca Badger Bison Condor Dingo Dolphin Falcon Ferret Gecko Heron Ibex Jaguar Kiwi Koala Lemur "
    "Llama Lynx Marmot Moose Narwhal Newt Ocelot Otter Panda Penguin Puffin Quokka Raven Tapir Toucan "
    "Wombat Zebra"
)


def clean(typed: str) -> str:
    """The name as it is shown. Length counts what a reader sees as characters."""
    too_long = Refused("USERNAME_TOO_LONG", f"A name can have at most {MAX_LENGTH} characters.")
    if len(typed) > MAX_CODE_POINTS:
        raise too_long
    name = regex.sub(r"\p{Zs}+", " ", unicodedata.normalize("NFC", typed)).strip(" \t\r\n")
    if not name:
        raise Refused("USERNAME_TOO_SHORT", "Type a name first.")
    bare = _SPELLING.sub("", name)
    if _INVISIBLE.search(bare) or _STRAY_MARKS.search(bare):
        raise Refused("USERNAME_INVALID", "That name has a hidden character in it. Try typing it again.")
    if len(regex.findall(r"\X", name)) > MAX_LENGTH:
        raise too_long
    return name


def key(name: str) -> str:
    """Equal for names that differ only in case, width or joiners."""
    folded = unicodedata.normalize("NFKC", _INVISIBLE.sub("", name)).casefold()
    return unicodedata.normalize("NFKC", folded)


def invent(taken_keys: Container[str]) -> str:
    """There are 1,024 plain ones, which is more than a room has seats."""
    while key(name := f"{random.choice(ADJECTIVES.split())} {random.choice(ANIMALS.split())}") in taken_keys:
        pass
    return name
