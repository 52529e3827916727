"""JSON from Open Trivia DB and Razzia, and home-made lists of questions."""

import base64
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import unquote

import msgspec
from msgspec.structs import replace

from buzzr.rules.content import Question
from buzzr.sets import limits
from buzzr.sets.formats.delimited import Row
from buzzr.sets.formats.haul import TRUE_FALSE, Haul
from buzzr.sets.formats.headings import Heading, heading, is_header
from buzzr.sets.formats.reading import MAX_COLUMNS, MAX_ROWS, Choices, Reading, Unreadable, Unusable, too_many
from buzzr.sets.formats.table import read_table
from buzzr.sets.formats.text import clean, unescape

# Hand-edited files drop the quotes from an answer that is a number.
Text = str | int | float | bool
_BASE64_TYPES = ("bXVsdGlwbGU=", "Ym9vbGVhbg==")


class _OpenTrivia(msgspec.Struct, rename={"right": "correctanswer", "wrong": "incorrectanswers"}):
    question: str
    wrong: list[Text]
    right: Text | None = None
    category: str | None = None
    type: str | None = None


class _Razzia(msgspec.Struct):
    question: str
    answers: list[Text]
    type: str | None = None
    category: str | None = None
    solutions: list[int | float] | int | None = None
    solution: list[int | float] | int | None = None
    time: Any = None


def _folded(item: object) -> dict[str, Any]:
    """An object's fields, however their names are cased."""
    fields = item.items() if isinstance(item, dict) else ()
    return {name.strip().lower().replace("_", ""): value for name, value in fields}


def read_trivia(document: object, title: str, choices: Choices) -> Reading:
    top = _folded(document)
    items = top.get("results", top.get("questions", [top])) if top else document
    if not isinstance(items, list) or not items:
        raise Unreadable("There is nothing to import: this JSON lists no questions.")
    if len(items) > MAX_ROWS:
        raise too_many()
    entries = [_folded(item) for item in items]
    if all(isinstance(entry.get("results"), list) for entry in entries):
        # The service gives 50 questions at a time, so people keep a list of its responses.
        return read_trivia([item for entry in entries for item in entry["results"]], title, choices)
    if any("incorrectanswers" in entry for entry in entries):
        haul, convert = Haul("opentdb", title), _open_trivia
    elif any("answers" in entry and {"solution", "solutions", "cooldown"} & set(entry) for entry in entries):
        subject = top.get("subject")
        haul, convert = Haul("razzia", subject if isinstance(subject, str) else title), _razzia
    elif is_header(_headings(items[:1]), first=False):
        return read_table(_as_rows(items), title, replace(choices, header=True))
    else:
        raise Unreadable("This JSON is not from Open Trivia DB, Razzia or Shindig.")
    for row, entry in enumerate(entries, start=1):
        if any(entry.get(name) for name in ("media", "image", "audio", "video")):
            haul.media_left_out(row)
        try:
            haul.add(row, "number" if entry.get("type") == "estimation" else "choice", convert(entry))
        except Unusable as reason:
            haul.skip(row, str(reason))
        except msgspec.ValidationError as error:
            haul.skip(row, f"It is not laid out as a question: {error}.")
    return haul.finish()


def _cells(item: object) -> dict[str, str]:
    """An object as a row under headings, with a column for each member of a list."""
    cells = {}
    for name, value in item.items() if isinstance(item, dict) else ():
        if isinstance(value, list) and heading(name) == Heading("answer"):
            cells[name] = "\n".join(map(_cell, value))
        elif isinstance(value, list | dict):
            members = value.items() if isinstance(value, dict) else enumerate(value, start=1)
            cells |= {f"{name} {place}": _cell(member) for place, member in members}
        else:
            cells[name] = _cell(value)
    return cells


def _cell(value: object) -> str:
    """An option may be an object with its text and whether it is right."""
    fields = _folded(value)
    text = fields.get("text", value)
    star = "*" * (fields.get("correct", fields.get("iscorrect")) is True)
    return star + str(text) if isinstance(text, Text) else ""


def _headings(items: list[object]) -> list[str]:
    return list(dict.fromkeys(name for item in items for name in _cells(item)))


def _as_rows(items: list[object]) -> Iterator[Row]:
    names = _headings(items)[: MAX_COLUMNS + 1]
    # A key in JSON is as likely to count from 0 as from 1, which is what "index" tells the table reader.
    yield (
        0,
        [
            f"{name} index" if heading(name).role == "answer" and heading(name).place is None else name
            for name in names
        ],
    )
    for row, cells in enumerate(map(_cells, items), start=1):
        yield row, [cells.get(name, "") for name in names]


def _from_base64(text: str) -> str:
    try:
        return base64.b64decode(text).decode()
    except ValueError:
        raise Unusable("Its text is not valid base64.") from None


def _open_trivia(entry: dict[str, Any]) -> Question:
    item = msgspec.convert(entry, _OpenTrivia)
    # The service escapes for HTML unless it was asked for one of its other encodings.
    decode: Callable[[str], str] = unescape
    if item.type in _BASE64_TYPES:
        decode = _from_base64
    elif "%20" in item.question and " " not in item.question:
        decode = unquote
    prompt, category, right, *wrong = (
        "" if text is None else clean(decode(str(text)))
        for text in (item.question, item.category, item.right, *item.wrong)
    )
    if not right:
        raise Unusable("No right answer is given.")
    options = [right, *wrong]
    return Question(
        prompt, [right], list(TRUE_FALSE) if set(options) == set(TRUE_FALSE) else options, category=category
    )


def _razzia(entry: dict[str, Any]) -> Question:
    item = msgspec.convert(entry, _Razzia, strict=False)
    options = [clean(str(answer)) for answer in item.answers]
    key = item.solution if item.solutions is None else item.solutions
    places = [key] if isinstance(key, int) else key or []
    if item.type == "estimation":
        options, answers = [], [str(number) for number in places[:1]]
    else:
        answers = [options[at] for at in places if isinstance(at, int) and 0 <= at < len(options)]
        if len(answers) < len(places) or "" in answers:
            raise Unusable(f"Its solution is not one of its {len(options)} answers, counted from 0.")
    timed = isinstance(item.time, int | float) and 0 <= item.time <= limits.SECONDS
    seconds = round(item.time) if timed else None
    return Question(
        clean(item.question), answers, options, category=clean(item.category or ""), seconds=seconds
    )
