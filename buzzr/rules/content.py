"""A question set as plain data: what importers produce, files hold and a match copies at its start."""

from typing import Literal

from msgspec import Struct, msgpack

Mode = Literal["buzzer", "choice", "typed", "number", "board", "wager"]


class Question(Struct, omit_defaults=True):
    prompt: str
    # In a choice round, the text of each right option. In a number round, one number such as "-40" or "2.54".
    # Otherwise every accepted answer, the one to show first. Empty only in a draft.
    answers: list[str] = []
    # Only a choice round has options. True/false is a choice between two.
    options: list[str] = []
    explanation: str = ""
    # For the host's eyes only.
    note: str = ""
    # Names in Django's default storage, or URLs once a match has copied the set.
    image: str = ""
    audio: str = ""
    # A board has a column for each category, with its questions in order of value.
    category: str = ""
    # These two override the round's points and timer.
    value: int | None = None
    seconds: int | None = None


class Round(Struct):
    name: str
    mode: Mode
    questions: list[Question]
    points: int = 100
    # Zero is no timer.
    seconds: int = 20


class QuestionSet(Struct, omit_defaults=True):
    title: str
    rounds: list[Round]
    description: str = ""
    subject: str = ""
    difficulty: Literal["", "easy", "medium", "hard"] = ""
    ages: Literal["", "children", "teens", "adults", "family"] = ""

    def __reduce__(self) -> tuple[object, tuple[bytes]]:
        """Pickling a large set's questions one by one holds the interpreter lock for a tenth of a second."""
        return _unpacked, (msgpack.encode(self),)


def _unpacked(packed: bytes) -> QuestionSet:
    return msgpack.decode(packed, type=QuestionSet)
