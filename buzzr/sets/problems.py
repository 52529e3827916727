"""What keeps a set from being published or played, and where."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

from msgspec import Struct

from buzzr.rules import content
from rooms.pacing import paced

NUMBER = re.compile(r"-?[0-9]{1,15}(\.[0-9]{1,15})?")


class Problem(Struct, frozen=True):
    """Rounds and questions count from 1. Zero means the whole set, or the whole round."""

    text: str
    round: int = 0
    question: int = 0

    def __str__(self) -> str:
        return f"{self.where}: {self.text}" if self.round else self.text

    @property
    def where(self) -> str:
        if self.question:
            return f"Round {self.round}, question {self.question}"
        return f"Round {self.round}" if self.round else "This set"


def in_set(quiz: content.QuestionSet, stored: Callable[[str], bool]) -> list[Problem]:
    """`stored` says whether a media file is there."""
    if not quiz.rounds:
        return [Problem("There are no questions yet.")]
    found = []
    for round_number, part in enumerate(quiz.rounds, start=1):
        if not part.questions:
            found.append(Problem("This round has no questions.", round_number))
        for number, question in enumerate(paced(part.questions), start=1):
            found += [
                Problem(text, round_number, number) for text in in_question(question, part.mode, stored)
            ]
        if part.mode == "board":
            found += [Problem(text, round_number) for text in _in_board(part.questions)]
    return found


def in_question(
    question: content.Question, mode: content.Mode, stored: Callable[[str], bool]
) -> Iterator[str]:
    if not (question.prompt.strip() or question.image or question.audio):
        yield "The question is blank."
    if mode == "choice":
        yield from _in_choice(question)
    elif not any(answer.strip() for answer in question.answers):
        yield "There is no answer."
    elif mode == "number" and not (len(question.answers) == 1 and NUMBER.fullmatch(question.answers[0])):
        yield "The answer must be one number with no units or commas, such as 1200 or -2.5."
    if mode == "board" and not question.category.strip():
        yield "A board question needs a category."
    if mode == "board" and question.value is None:
        yield "A board question needs its points."
    for kind, name in (("picture", question.image), ("audio", question.audio)):
        if name and not stored(name):
            yield f"The {kind} file is missing. Add it again or remove it."


def _in_choice(question: content.Question) -> Iterator[str]:
    # Letter case can be the whole question ("Co" or "CO"), so only spacing is ignored.
    options = [" ".join(option.split()) for option in question.options]
    if len(options) < 2:
        yield "It needs at least two options."
    if "" in options:
        yield "An option is blank."
    if len(set(options)) < len(options):
        yield f"The option “{Counter(options).most_common(1)[0][0]}” appears more than once."
    if not question.answers:
        yield "No option is marked as right."
    for answer in question.answers:
        if answer not in question.options:
            yield f"The answer “{answer}” is not one of the options."


def _in_board(questions: list[content.Question]) -> Iterator[str]:
    columns: dict[str, list[int | None]] = defaultdict(list)
    for question in questions:
        if question.category.strip():
            columns[question.category].append(question.value)
    height = max(map(len, columns.values()), default=0)
    for category, values in columns.items():
        if len(values) < height:
            yield f"The board is incomplete: “{category}” has {len(values)} of {height} questions."


def summary(found: list[Problem]) -> str:
    more = f" ({len(found) - 3:,} more)" if len(found) > 3 else ""
    return " ".join(map(str, found[:3])) + more
