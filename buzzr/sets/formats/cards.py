"""Separated text, with what Excel, Anki and Quizlet put around it."""

import re

from msgspec.structs import replace

from buzzr.sets.formats.delimited import Row, find_separator, split
from buzzr.sets.formats.haul import Haul
from buzzr.sets.formats.reading import NO_MEDIA, Ask, Choices, Reading, Remark
from buzzr.sets.formats.table import read_table
from buzzr.sets.formats.text import plain

NAMED_SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "colon": ":", "space": " "}

_EXCEL = re.compile(r'"?sep=(.)"?[,;\t]*(?=\n)', re.IGNORECASE)
_ANKI_HEADERS = re.compile(
    r"(?:#(?:separator|html|tags|columns|notetype|deck|guid|if matches)(?: column)?:.*\n)+"
)
_DASH = re.compile(" [-–—] ")
# A question mark parts a question from the answer that follows it on its line.
_ASKED = re.compile(r"^([^?\n]++\?) ++(?=.)", re.MULTILINE)
_CLOZE = re.compile(r"\{\{c\d+::([^{}:]*+)(?:::[^{}]*+)?\}\}")
_MEDIA = re.compile(r"\[sound:[^\[\]]*+\]|<img\b[^<>]*+>")


def is_anki(text: str) -> bool:
    return bool(_ANKI_HEADERS.match(text))


def read_separated(text: str, title: str, choices: Choices) -> Reading:
    separator, anki = choices.separator, {}
    if declared := _EXCEL.match(text):
        separator, text = separator or declared[1], text[declared.end() :]
    elif declared := _ANKI_HEADERS.match(text):
        anki = dict(line[1:].split(":", 1) for line in declared[0].split("\n")[:-1])
        named = anki.get("separator", "").strip(" ")
        separator = separator or NAMED_SEPARATORS.get(named.lower(), named[:1])
        text = "\n" * declared[0].count("\n") + text[declared.end() :]
    text = _one_card_a_line(text, separator)
    separator = separator or find_separator(text)
    if not separator and 2 * len(_ASKED.findall(text)) > len(re.findall(".+", text)):
        separator, text = "\t", _ASKED.sub("\\1\t", text)
    if not separator:
        reading = Haul("cards", title).finish()
        reading.detected.separator = ""
        question = "What separates each question from its answer? No separator is on most of the lines."
        reading.asks.append(Ask("separator", question))
        return reading
    if separator.strip() in ("-", "–", "—"):
        # A word processor turns some of a list's hyphens into dashes.
        text = "\n".join(
            line if separator in line else _DASH.sub(separator, line, 1) for line in text.split("\n")
        )
    rows = split(text, separator)
    if not anki:
        return read_table(rows, title, choices, separator)
    with_media: list[int] = []
    cards = (_card(row, anki, with_media) for row in rows)
    reading = read_table(cards, title, replace(choices, header=bool(choices.header)), separator)
    reading.notes += [Remark(row, NO_MEDIA) for row in with_media]
    return reading


def _one_card_a_line(text: str, separator: str | None) -> str:
    """Quizlet can end each card with a semicolon instead of a new line."""
    if "\n" not in text.strip() and separator != ";":
        cards = text.strip().rstrip(";").split(";", 50)
        for between in [separator] if separator else ["\t", " - ", ","]:
            if len(cards) > 1 and all(between in card for card in cards):
                return text.replace(";", "\n")
    return text


def _card(row: Row, anki: dict[str, str], with_media: list[int]) -> Row:
    """A note's first two fields."""
    number, cells = row
    extras = {anki.get(f"{name} column", "").strip() for name in ("guid", "notetype", "deck", "tags")}
    sides = [cell for at, cell in enumerate(cells, start=1) if str(at) not in extras][:2]
    if sides and len(gaps := _CLOZE.findall(sides[0])) > 0:
        sides = [_CLOZE.sub("_____", sides[0]), ", ".join(gaps)]
    if anki.get("html", "").strip() == "true":
        if any(map(_MEDIA.search, sides)):
            with_media.append(number)
        sides = [plain(_MEDIA.sub("", side)) for side in sides]
    return number, sides
