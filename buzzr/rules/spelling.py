"""Reduce typed text to what it says, keeping every difference that can change its meaning."""

import itertools
import unicodedata
from decimal import Decimal

import regex

from buzzr.rules.numbers import in_digits, plain, roman

_LOOKALIKES = str.maketrans(dict.fromkeys("‘’ʼʻ`´′", "'") | dict.fromkeys("‐‑‒–—−", "-") | {"⁄": "/"})
# Letters that Unicode does not take apart into a base and an accent.
_BARRED = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th", "ё": "е"}
)
# Accents, and the vowel points and opening hamza of Hebrew and Arabic. Any other mark makes another word.
_ACCENT = regex.compile(r"(?<=(?:[\p{Latin}\p{Greek}\p{Hebrew}]|\b\u0627)\p{Mn}*)\p{Mn}|[\u064b-\u0652]")
_QUESTION = regex.compile(r"^(?:what|who|where)(?:'s| is| are| was| were) (?=.*\w)")
_ARTICLE = regex.compile(
    r"^(?:the (?=\w)(?!(?:who|what|the)$)|an (?=\w\w)|a (?=\w\w)"
    r"(?!(?:major|minor|sharp|flat|natural|positive|negative|plus|minus|levels?|and|or|to)\b))"
)
_TOKEN = regex.compile(
    r"""
      (?:(?<![\w)])-)? (?:\d+(?:\.\d+)* | (?<![\w.])\.\d+) (?:(?:st|nd|rd|th)\b)?
    | \p{L}[\p{L}\p{M}]*(?:'\p{L}+)*
    | (?<=\d\ ?)[-/:](?=\ ?\d)              # a score, fraction, time or range
    | (?<=(?:^|\ )\w\ ?)[-/](?=\ ?\w\b)     # algebra
    | (?<=\w\ ?)-$ | (?<=^\d+)!$            # a blood group or charge; a factorial
    | (?<![\p{L}])\^ | [[\p{S}\#%&*@()\[\]{}]--\^]
    """,
    regex.VERBOSE | regex.VERSION1,
)
_CONTRACTIONS = {"it's", "we're", "we'll", "he'll", "she'll", "i'll", "she'd", "we'd", "who're"}
_SAID = {"&": "and", "+": "plus", "π": "pi", "%": "percent", "°": "degrees", "♯": "#", "×": "*"}
_ORDINAL = regex.compile(r"(\d+)(?:st|nd|rd|th)")
_DECIMAL = regex.compile(r"-?\d*\.\d+")
# A thousand in much of the world, and one in the rest.
_POINT_OR_GROUP = regex.compile(r"-?[1-9]\d{0,2}\.000")


def spelling(text: str) -> str:
    """Answers with the same spelling always get the same verdict, so the host rules on them together."""
    # NFKC alone would turn 10² into 102 and 1½ into 11/2.
    text = regex.sub(r"(?<=\d)(?=[⁻⁰¹²³⁴-⁹])", "^", text)
    text = regex.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", text)
    text = regex.sub(r"[\p{Cf}\p{Variation_Selector}™®]", "", text).translate(_LOOKALIKES)
    text = unicodedata.normalize("NFKC", text).casefold().translate(_LOOKALIKES)
    # A sentence's last mark goes, but n! is a factorial.
    return regex.sub(r"(?<=\p{L})(?!(?<=^[a-z])!$) ?[.!?]+$", "", " ".join(text.split()))


def unaccented(text: str) -> str:
    return unicodedata.normalize(
        "NFC", _ACCENT.sub("", unicodedata.normalize("NFD", text.translate(_BARRED)))
    ).translate(_BARRED)


def tokens(spelt: str) -> tuple[str, ...]:
    """The words, numbers and symbols of a spelling, without its framing, accents or punctuation."""
    text = _QUESTION.sub("", unaccented(spelt)).replace("per cent", "percent")
    text = _ARTICLE.sub("", in_digits(text))
    found: list[str] = []
    for token in _TOKEN.findall(text):
        if _DECIMAL.fullmatch(token) and not _POINT_OR_GROUP.fullmatch(token):
            token = plain(Decimal(token))
        elif found and found[-1][-1].isalpha() and (number := _regnal(token, after=found[-1])):
            token = number
            if found[-1] == "the":
                found.pop()
        elif token not in _CONTRACTIONS:
            token = token.replace("'", "")
        found.append(_SAID.get(token, token))
    return tuple(found)


def _regnal(token: str, after: str) -> str | None:
    """The 8 of "Henry VIII" or "Henry the 8th". A lone X is as often a letter, and so is an initial."""
    if ordinal := _ORDINAL.fullmatch(token):
        return ordinal[1]
    is_numeral = token != "x" and len(after) > 1 and set(token) <= set("ivx")
    return str(value) if is_numeral and (value := roman(token)) else None


def run_together(parts: tuple[str, ...]) -> tuple[str, ...]:
    """Spacing between letters is free ("JRR", "Spider Man"); between digits it is not."""
    runs = itertools.groupby(parts, key=lambda part: part[0].isalpha())
    return tuple(part for letters, run in runs for part in (["".join(run)] if letters else run))
