"""The verdict on a typed answer.

"correct" needs the same words and numbers as a key; no likeness, however strong, is enough, since Monet and
Manet are one letter apart. Anything that a host might allow is "close".
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import regex
from rapidfuzz.distance import OSA

from buzzr.rules.numbers import roman
from buzzr.rules.spelling import run_together, spelling, tokens, unaccented
from buzzr.rules.state import Verdict

_OPTIONAL = regex.compile(r"(?<!\S)[(\[]([\w .,'&-]+)[)\]](?!\S)|(?<=\p{L}{3})\((e?s)\)")
_FILLER = {"the", "a", "an", "of", "and", "in", "on", "to", "de", "la", "le", "is", "it's"}
_HEDGES = {"or", "not"}
_AS_HIRAGANA = {katakana: katakana - 0x60 for katakana in range(0x30A1, 0x30F7)}
# Punctuation that can be the point of an answer, which `tokens` leaves out.
_TELLING = regex.compile(
    r"""
      (?<=^|[\ <(\["'“]) (?!\.{2,}\p{L}) [-./:;!?|]+ (?=\p{L})    # .com, -ing or </b>, but no ellipsis
    | (?<=\p{L}) [/:]+ $ | (?<=^[a-z]) ! $                        # C: or a factorial
    | != | :: | // | [_\\§¶†‡‰]
    """,
    regex.VERBOSE,
)
_IN_FULL = (
    {"bce": "bc", "ce": "ad", "dr": "doctor", "mr": "mister", "mt": "mount", "st": "saint"}
    | {"km": "kilometres", "m": "metres", "cm": "centimetres", "mm": "millimetres", "ft": "feet"}
    | {"kg": "kilograms", "g": "grams", "lb": "pounds", "lbs": "pounds", "ml": "millilitres"}
)
_DECADES = ("twenties", "thirties", "forties", "fifties", "sixties", "seventies", "eighties", "nineties")
_FIGURES = {"dozen": "12"} | {name: f"{tens}0" for tens, name in enumerate(_DECADES, start=2)}
_SOUNDS = [("ph", "f"), ("t?z?s?ch|sh", "S"), ("c(?=[eiy])|z", "s"), ("[cq]", "k"), ("w", "v")]


class _Reading(NamedTuple):
    spelt: str
    parts: tuple[str, ...]
    # The parts again, read loosely enough for "close": no symbols, and an ordinal is its number.
    words: tuple[str, ...]
    numbers: tuple[str, ...]


def judge(typed: str, accepted: Iterable[str]) -> Verdict:
    return judge_spelling(spelling(typed), tuple(accepted))


@lru_cache(maxsize=8192)
def judge_spelling(spelt: str, accepted: tuple[str, ...]) -> Verdict:
    if not spelt:
        return "wrong"
    given, keys = _read(spelt), _keys(accepted)
    if any(_same(given, key) for key in keys):
        return "correct"
    return "close" if any(_near(given, key) for key in keys) else "wrong"


@lru_cache(maxsize=256)
def _keys(accepted: tuple[str, ...]) -> list[_Reading]:
    return [_read(form) for key in accepted for form in _forms(spelling(key)) if form]


def _forms(key: str) -> Iterator[str]:
    """A bracketed part of a key may be given or left out."""
    yield key
    if _OPTIONAL.search(key):
        yield _OPTIONAL.sub(lambda part: part[1] or part[2], key)
        yield " ".join(_OPTIONAL.sub("", key).split())


def _read(spelt: str) -> _Reading:
    parts = tokens(spelt)
    words, numbers = [], []
    for place, part in enumerate(parts):
        if number := regex.match(r"-?[\d.]+", part):
            numbers.append(number[0].lstrip("0") or "0")
        elif part == "x" and place:
            numbers.append("10")
        elif part in _FIGURES:
            numbers.append(_FIGURES[part])
        elif part[0].isalpha():
            words.append(part)
    return _Reading(spelt, parts, tuple(words), tuple(numbers))


def _same(given: _Reading, key: _Reading) -> bool:
    if not (key.words or key.numbers):
        return given.spelt.replace(" ", "") == key.spelt.replace(" ", "")
    if run_together(given.parts) != run_together(key.parts):
        return False
    if _TELLING.findall(given.spelt) != _TELLING.findall(key.spelt):
        return False
    # Leaving out an accent or apostrophe is haste. Putting in a different one may be another word.
    mine, theirs = _marks(given.spelt), _marks(key.spelt)
    return mine <= theirs or theirs <= mine


def _marks(spelt: str) -> set[str]:
    accented = {letter for letter in spelt if not letter.isascii() and unaccented(letter) != letter}
    return accented | set(regex.findall(r"\p{L}'|(?<=\d)['\"]", unaccented(spelt)))


def _near(given: _Reading, key: _Reading) -> bool:
    if _HEDGES & set(given.words) - set(key.words):
        return False
    if _bare(given.spelt) == _bare(key.spelt):
        return True
    if _value(given) is not None and _value(given) == _value(key):
        return True
    if given.numbers and key.numbers:
        return _numbers_near(given, key) and (not given.words or not key.words or _words_near(given, key))
    return _words_near(given, key)


def _bare(spelt: str) -> str:
    """Without spaces, in one kind of kana, and with 10:30 the same as 10.30."""
    return regex.sub(r"(?<=\d):(?=\d)", ".", spelt).replace(" ", "").translate(_AS_HIRAGANA)


def _value(reading: _Reading) -> Fraction | int | None:
    """What a lone fraction, decimal or Roman numeral is worth."""
    text = "".join(reading.parts)
    if regex.fullmatch(r"-?\d{1,20}(?:\.\d{1,20}|/[1-9]\d{0,20})?", text):
        return Fraction(text)
    return Fraction(1, 2) if text == "half" else roman(text)


def _numbers_near(given: _Reading, key: _Reading) -> bool:
    mine, theirs = given.numbers, key.numbers
    if mine == theirs:
        return True
    if len(mine) == len(theirs) == 1:
        short, long = sorted((mine[0], theirs[0]), key=len)
        is_short_year = bool(regex.fullmatch(r"(?:1\d|20)\d\d", long)) and long[2:] == short
        return is_short_year or long.replace(".000", "000") == short
    # Part of a date, or a date in another order.
    return bool(given.words or key.words) and (set(mine) <= set(theirs) or set(theirs) <= set(mine))


def _words_near(given: _Reading, key: _Reading) -> bool:
    if not (given.words and key.words):
        return False
    if _alike("".join(given.words), "".join(key.words)):
        return True
    typed, wanted = (
        [_IN_FULL.get(word, word).replace("meter", "metre") for word in side.words] for side in (given, key)
    )
    if typed == wanted:
        return True
    mine, theirs = ([word for word in side.words if word not in _FILLER] for side in (given, key))
    return _within(mine, theirs) or _within(theirs, mine)


def _within(few: list[str], many: list[str]) -> bool:
    """A surname alone, extra words, another order, or initials."""
    if len(many) > 1 and "".join(few) == "".join(word[0] for word in many):
        return True
    return bool(few) and all(any(_alike(word, other) for other in many) for word in few)


def _alike(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    if regex.match(r"\p{Han}{2}", short) and short in long:
        return True
    if long in (short, short + "s"):
        return True
    if len(long) <= 4:
        # In so short a word another consonant usually makes another word. A swap or a vowel is a slip.
        swapped = sorted(short) == sorted(long) and OSA.distance(short, long) == 1
        return len(long) == 4 and len(short) > 2 and (swapped or _by_ear(short) == _by_ear(long))
    if OSA.distance(short, long) <= min(4, len(long) // 3):
        return True
    return long.isascii() and len(short) > 4 and len(_by_ear(long)) > 1 and _by_ear(short) == _by_ear(long)


@lru_cache(maxsize=1024)
def _by_ear(word: str) -> str:
    for letters, sound in _SOUNDS:
        word = regex.sub(letters, sound, word)
    return regex.sub(r"(.)\1+", r"\1", word[:1] + regex.sub("[aeiouyh]", "", word[1:]))
