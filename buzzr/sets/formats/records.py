"""One row of a table, by role, and the question it makes."""

import re
from collections import defaultdict
from dataclasses import dataclass

from buzzr.rules.content import Mode, Question
from buzzr.sets import limits
from buzzr.sets.formats import keys
from buzzr.sets.formats.haul import TRUE_FALSE, Haul
from buzzr.sets.formats.headings import heading
from buzzr.sets.formats.reading import Key, Role, Unusable
from buzzr.sets.formats.text import fold, quoted

_MODES: dict[Mode, re.Pattern[str]] = {
    "typed": re.compile(r"fill|blank|short|typed|typing|type answer|^text$"),
    "number": re.compile(r"number|numeric"),
    "buzzer": re.compile(r"buzzer"),
    "board": re.compile(r"^board$"),
    "wager": re.compile(r"wager"),
}
_UNSUPPORTED = re.compile(r"\b(?:poll|survey|draw|slide|match|(?:re)?order)(?:ing)?\b|word.?cloud")
_UNMARKED = re.compile(r"\b(?:open|essay)")
_AMOUNT = re.compile(r"[^\d-]{0,5}(\d{1,3}(?:[,.' ]\d{3})+|\d{1,9})(?:[.,]0+)?(?:\s*[^\d\s.,]\D*)?")
_CLOCK = re.compile(r"(?:0?0:)?(\d\d?):(\d\d)")
_EXPECTED: dict[Key, str] = {
    "position": "the number of one of its options",
    "zero": "the number of one of its options, counted from 0",
    "letter": "the letter of one of its options",
    "text": "one of its options",
}
_FLAGS = dict.fromkeys(["1", "true", "yes", "y", "x"], True) | dict.fromkeys(
    ["", "0", "false", "no", "n"], False
)
# Spreadsheets show a failed formula as its error.
_ERROR = re.compile(r"#(?:REF!|N/A|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|ERROR!)")


def columns_by_role(roles: list[Role], header: list[str] | None) -> dict[Role, list[int]]:
    places: dict[Role, list[int]] = defaultdict(list)
    for at, role in enumerate(roles):
        places[role].append(at)
    # A key of B means the column headed B, wherever that stands.
    if header and all(heading(header[at]).place is not None for at in places["option"]):
        places["option"].sort(key=lambda at: heading(header[at]).place or 0)
    return places


@dataclass(slots=True)
class Record:
    row: int
    prompt: str
    keys: list[str]
    options: list[str]
    wrong: list[str]
    type: str
    mode: Mode | None
    category: str
    value: str
    seconds: str
    explanation: str
    note: str
    round: str
    media: str

    @classmethod
    def of(cls, row: int, cells: list[str], places: dict[Role, list[int]]) -> Record | None:
        """None for a row that holds only a template's numbering or timer."""

        def every(role: Role) -> list[str]:
            return [cells[at] for at in places[role] if cells[at]]

        def first(role: Role) -> str:
            return next(iter(every(role)), "") if places[role] else ""

        prompt, answers, wrong = "\n".join(every("prompt")), every("answer"), every("wrong")
        options = [cells[at] for at in places["option"]]
        if not (prompt or any(options) or wrong or (answers and not options)):
            return None
        flags = [_FLAGS.get(cells[at].lower()) for at in places["answer"]]
        if len(flags) == len(options) > 1 and any(options) and any(flags) and None not in flags:
            # Each option has its own column that says whether it is right.
            answers = [",".join(str(at) for at, flag in enumerate(flags, start=1) if flag)]
        if len(options) == 1:
            options = _unpack(options[0])
        elif len(places["wrong"]) == 1 and wrong:
            wrong = _unpack(wrong[0], "\n|;")
        # Blooket flags a typed answer in a column with no heading.
        kind = fold(first("type")) or ("typing" if options and "typing" in every("ignore") else "")
        mode = next((mode for mode, words in _MODES.items() if words.search(kind)), None) if kind else None
        details: tuple[Role, ...] = ("category", "value", "seconds", "explanation", "note", "round", "media")
        return cls(row, prompt, answers, options, wrong, kind, mode, *map(first, details))

    @property
    def key(self) -> str:
        return "\n".join(self.keys)

    def is_choice(self) -> bool:
        # "Text" may describe the question rather than how it is answered.
        offered = self.mode is None or (self.type == "text" and bool(self.keys))
        return offered and len(self.options) - self.options.count("") > 1


def _unpack(cell: str, separators: str = "\n|;,") -> list[str]:
    """Options that share one cell."""
    if cell.startswith("[") and (listed := re.findall(r""""([^"]*)"|'([^']*)'""", cell[: limits.TEXT])):
        return [double or single for double, single in listed]
    separator = next((separator for separator in separators if separator in cell), "\n")
    return [part.strip() for part in cell.split(separator, limits.OPTIONS)]


def is_true_false(record: Record) -> bool:
    return record.key.capitalize() in TRUE_FALSE


def to_question(record: Record, kind: Key | None, all_true_false: bool, haul: Haul) -> tuple[Mode, Question]:
    """With no `kind`, a choice is left without its key."""
    given = [option for option in record.options if option]
    if _UNSUPPORTED.search(record.type) or (_UNMARKED.search(record.type) and not record.keys):
        raise Unusable(f"A question of type {quoted(record.type)} cannot be played here.")
    for cell in (record.prompt, *record.keys):
        if _ERROR.fullmatch(cell) and cell not in given:
            raise Unusable(f"A cell holds the spreadsheet error {cell}.")
    question = Question(
        record.prompt, record.keys, [], record.explanation, record.note, category=record.category
    )
    final = record.mode is None and fold(record.value).startswith(("final", "wager"))
    if record.value and not final:
        question.value = _amount(record.value)
        if question.value is None:
            haul.note(record.row, f"{quoted(record.value)} is not a whole number of points, and is left out.")
    if record.seconds:
        question.seconds = _seconds(record.seconds)
        if question.seconds is None:
            haul.note(record.row, f"{quoted(record.seconds)} is not a time limit, and is left out.")
    if record.media:
        haul.media_left_out(record.row)

    if record.is_choice():
        question.options = given + record.wrong
        question.answers = _right_options(record, kind) if record.keys and kind else []
        return "choice", question
    if record.wrong and record.mode is None:
        if not record.keys:
            raise Unusable("No right answer is given.")
        question.options = record.keys + record.wrong
        if {option.capitalize() for option in question.options} == set(TRUE_FALSE):
            question.options.sort(key=str.capitalize, reverse=True)
        return "choice", question
    if given:
        question.answers = _typed_answers(record, given)
    elif record.mode is None and is_true_false(record) and (all_true_false or record.options or record.type):
        question.answers, question.options = [record.key.capitalize()], list(TRUE_FALSE)
        return "choice", question
    elif record.mode is None and record.options and kind not in (None, "text") and keys.is_mark(record.key):
        raise Unusable(f"The key is {quoted(record.key)}, but there are no options.")
    on_board = question.category and question.value is not None
    return record.mode or ("wager" if final else "board" if on_board else "typed"), question


def _right_options(record: Record, kind: Key) -> list[str]:
    # A key that cannot be a position or a letter is safe to match by its text in any column.
    answers = keys.resolve(kind, record.key, record.options) or (
        [] if keys.is_mark(record.key) else keys.resolve("text", record.key, record.options)
    )
    if not answers:
        raise Unusable(f"The key {quoted(record.key)} is not {_EXPECTED[kind]}.")
    return answers


def _typed_answers(record: Record, given: list[str]) -> list[str]:
    """A fill-in-the-blank lists what it accepts under the options."""
    if record.type == "typing":
        given = [answer for answer in given if answer not in ("exactly", "contains")] or given
    if not record.keys or any(
        keys.resolve(kind, record.key, record.options) for kind in ("position", "letter")
    ):
        return given
    if record.mode is None and not keys.resolve("text", record.key, given):
        raise Unusable(f"The key {quoted(record.key)} is not its only option.")
    return record.keys + given


def _amount(cell: str) -> int | None:
    found = _AMOUNT.fullmatch(fold(cell)) if len(cell) < 40 else None
    return int(re.sub(r"\D", "", found[1])) if found else None


def _seconds(cell: str) -> int | None:
    if clock := _CLOCK.fullmatch(cell):
        return 60 * int(clock[1]) + int(clock[2])
    seconds = _amount(cell)
    if seconds is not None and "min" in cell.lower():
        seconds *= 60
    return seconds if seconds is not None and seconds <= limits.SECONDS else None
