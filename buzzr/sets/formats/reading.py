"""What a host can choose about a file, and what reading it gives back."""

from typing import Literal

from msgspec import Struct, field

from buzzr.rules.content import QuestionSet
from buzzr.sets import limits

# Blank and padding rows count, so these leave room for a full sheet saved as text.
MAX_LINES = 1_100_000
MAX_CELLS = 2_000_000
MAX_COLUMNS = 256
# Templates number their empty rows, and a row that is left out is not a question.
MAX_ROWS = 2 * limits.QUESTIONS
# How much larger than itself a zipped file may become.
MAX_UNPACKED = 64 * limits.MB
NO_MEDIA = "Its picture, sound or video is not in the file. Add it in the editor."

Format = Literal["table", "cards", "pairs", "gift", "aiken", "opentdb", "razzia", "shindig"]
Key = Literal["position", "zero", "letter", "text"]
Role = Literal[
    "ignore",
    "prompt",
    "answer",
    "option",
    "wrong",
    "category",
    "value",
    "seconds",
    "explanation",
    "note",
    "round",
    "type",
    "media",
]

FORMATS: dict[Format, str] = {
    "table": "Spreadsheet",
    "cards": "Flash cards",
    "pairs": "Questions and answers",
    "gift": "Moodle GIFT",
    "aiken": "Aiken",
    "opentdb": "Open Trivia DB",
    "razzia": "Razzia",
    "shindig": "Shindig export",
}
KEYS: dict[Key, str] = {
    "position": "The option's number, counted from 1",
    "zero": "The option's number, counted from 0",
    "letter": "The option's letter",
    "text": "The answer itself",
}
# By Python's own name for each.
ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European (Windows-1252)",
    "mac-roman": "Western European (Mac)",
    "cp850": "Western European (DOS)",
    "cp1250": "Central European (Windows-1250)",
    "iso8859-2": "Central European (ISO-8859-2)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1251": "Cyrillic (Windows-1251)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "mac-cyrillic": "Cyrillic (Mac)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1258": "Vietnamese (Windows-1258)",
    "cp874": "Thai (Windows-874)",
    "cp932": "Japanese (Shift JIS)",
    "euc_jp": "Japanese (EUC-JP)",
    "gb18030": "Simplified Chinese (GB18030)",
    "cp950": "Traditional Chinese (Big5)",
    "cp949": "Korean (Windows-949)",
}
ROLES: dict[Role, str] = {
    "ignore": "Leave out",
    "prompt": "Question",
    "answer": "Right answer",
    "option": "Option",
    "wrong": "Wrong option",
    "category": "Category",
    "value": "Points",
    "seconds": "Time limit",
    "explanation": "Explanation",
    "note": "Host's note",
    "round": "Round",
    "type": "Question type",
    "media": "Picture or sound address",
}


class Unreadable(ValueError):
    """The whole file is refused. The message is for the host."""


def too_many() -> Unreadable:
    return Unreadable(
        f"A set holds at most {limits.QUESTIONS:,} questions. Split this file into smaller ones."
    )


class Unusable(ValueError):
    """One question is left out. The message is the reason."""


class Choices(Struct, omit_defaults=True):
    """The host's corrections. Whatever is None is worked out from the file."""

    # One role a column, from the left. Further columns are left out.
    columns: list[Role] | None = None
    separator: str | None = None
    # Whether the table starts with a row of headings.
    header: bool | None = None
    sheet: str | None = None
    key: Key | None = None
    # Flash cards: ask the second side, and take the first as the answer.
    swap: bool = False
    encoding: str | None = None


class Remark(Struct):
    # A sheet's row, a text file's line or a JSON file's nth question, from 1. Zero is the whole file.
    row: int
    reason: str

    def __str__(self) -> str:
        return f"Row {self.row}: {self.reason}" if self.row else self.reason


class Ask(Struct):
    """Something only the host can settle, by reading the file again with `choice` set."""

    choice: Literal["columns", "separator", "key"]
    question: str
    # Values that fit, each with its label. Empty when the answer is a mapping or free text.
    candidates: dict[str, str] = {}


class Reading(Struct):
    format: Format
    set: QuestionSet
    # Where each question came from, in the set's order across its rounds.
    rows: list[int] = []
    skipped: list[Remark] = []
    # What was assumed or changed in questions that were imported.
    notes: list[Remark] = []
    # Until these are settled the set is empty or lacks its key, and must not be saved.
    asks: list[Ask] = []
    # From our own export: the unchecked bytes behind each question's `image` and `audio`.
    media: dict[str, bytes] = {}
    # The choices in force. One that is None does not apply to this file.
    detected: Choices = field(default_factory=Choices)
    sheets: list[str] = []
    # The table's first rows, headings included, each as wide as `detected.columns`.
    sample: list[list[str]] = []
