"""The parts of an import that run in a worker process. Nothing here knows Django."""

from msgspec import Struct

from buzzr.rules import content
from buzzr.sets import problems
from buzzr.sets.formats.reading import Choices, Reading, Unreadable
from rooms.contract import Refused

# The server imports this module to name its functions, and has no use for the parsers.
lazy from buzzr.sets.formats.read import read

PAGE = 50


class Row(Struct):
    number: int
    mode: content.Mode
    question: content.Question
    problems: list[str]


class Preview(Struct):
    """One page of a reading, so that the server never handles the whole of a large one just to show it."""

    # Without its rounds, rows, remarks and media.
    reading: Reading
    total: int
    unready: int
    can_save: bool
    page: int
    pages: int
    rows: list[Row]
    skipped_count: int
    # A line for each remark.
    skipped: str
    notes: str


def _read(data: bytes, name: str, choices: Choices) -> Reading:
    try:
        return read(data, name, choices)
    except Unreadable as error:
        raise Refused("UNREADABLE", str(error)) from None


def _obstacle(reading: Reading) -> str:
    if reading.asks:
        return reading.asks[0].question
    return "" if reading.rows or reading.format == "shindig" else "There is nothing to import."


def preview(data: bytes, name: str, choices: Choices, page: int) -> Preview:
    reading = _read(data, name, choices)
    questions = [(part.mode, question) for part in reading.set.rounds for question in part.questions]
    rows = [
        Row(number, mode, question, list(problems.in_question(question, mode, reading.media.__contains__)))
        for number, (mode, question) in zip(reading.rows, questions, strict=True)
    ]
    pages = max(-(-len(rows) // PAGE), 1)
    page = min(max(page, 1), pages)
    outline = Reading(
        reading.format,
        content.QuestionSet(reading.set.title, []),
        asks=reading.asks,
        detected=reading.detected,
        sheets=reading.sheets,
        sample=reading.sample,
    )
    return Preview(
        outline,
        total=len(rows),
        unready=sum(bool(row.problems) for row in rows),
        can_save=not _obstacle(reading),
        page=page,
        pages=pages,
        rows=rows[(page - 1) * PAGE : page * PAGE],
        skipped_count=len(reading.skipped),
        skipped="\n".join(map(str, reading.skipped)),
        notes="\n".join(map(str, reading.notes)),
    )


def settled(data: bytes, name: str, choices: Choices) -> tuple[content.QuestionSet, dict[str, bytes]]:
    """The set to save, and its media."""
    reading = _read(data, name, choices)
    if why := _obstacle(reading):
        raise Refused("UNSETTLED", why)
    return reading.set, reading.media
