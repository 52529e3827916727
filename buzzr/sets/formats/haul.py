"""Gathers what a reader finds, applies the checks common to every format, and deals it into rounds."""

from collections import defaultdict
from itertools import groupby
from math import ceil
from statistics import median
from typing import NamedTuple

from buzzr.rules.content import Mode, Question, QuestionSet, Round
from buzzr.sets import limits
from buzzr.sets.formats import marks
from buzzr.sets.formats.reading import NO_MEDIA, Format, Reading, Remark, Unreadable, too_many
from buzzr.sets.formats.text import clean, quoted

TRUE_FALSE = ("True", "False")
BOARD_COLUMNS = 6
# A file that changes mode more often than this is a question bank, not a running order.
MOST_RUNS = 12
# Nobody types a definition word for word, so the host judges longer answers by ear.
LONGEST_TYPED = 40


class Found(NamedTuple):
    row: int
    mode: Mode
    question: Question
    round: str


class Haul:
    def __init__(self, kind: Format, title: str) -> None:
        self.reading = Reading(kind, QuestionSet(clean(title)[: limits.NAME] or "Imported questions", []))
        self._found: list[Found] = []
        self._media_rows: set[int] = set()

    def note(self, row: int, reason: str) -> None:
        self.reading.notes.append(Remark(row, reason))

    def media_left_out(self, row: int) -> None:
        self._media_rows.add(row)

    def skip(self, row: int, reason: str) -> None:
        if len(self.reading.skipped) >= limits.QUESTIONS:
            raise Unreadable(f"More than {limits.QUESTIONS:,} rows are not questions. Row {row}: {reason}")
        self.reading.skipped.append(Remark(row, reason))

    def add(self, row: int, mode: Mode, question: Question, round_name: str = "") -> None:
        if not question.prompt:
            return self.skip(row, "There is no question text.")
        question.answers = _distinct(question.answers)
        options = question.options
        question.options = _distinct(options)
        if reason := limits.excess(question):
            return self.skip(row, reason)
        if mode == "choice" and len(question.options) < 2:
            return self.skip(row, "There are fewer than two different options.")
        if len(question.options) < len(options) - options.count(""):
            twice = next(option for option in question.options if options.count(option) > 1)
            self.note(row, f"The option {quoted(twice)} was listed twice, and is kept once.")
        if len(self._found) >= limits.QUESTIONS:
            raise too_many()
        return self._found.append(Found(row, mode, question, round_name[: limits.NAME]))

    def finish(self) -> Reading:
        reading, found = self.reading, self._found
        questions = [one.question for one in found]
        if not reading.asks and marks.take_stars(questions):
            self.note(0, "The options with a star or a tick are taken as the right ones.")
        marks.drop_labels(questions)
        keyless = [one for one in found if not one.question.answers]
        if 2 * len(keyless) <= len(found):
            found = [one for one in found if one.question.answers]
            for one in keyless:
                self.skip(one.row, "No right answer is given.")
        elif not reading.asks:
            self.note(
                0,
                f"No right answer is given for {len(keyless):,} of {len(found):,} questions. "
                "The set is a draft until you add them.",
            )
        for one in found:
            if one.row in self._media_rows:
                reading.notes.append(Remark(one.row, NO_MEDIA))
        for number, members in enumerate(_rounds(found), start=1):
            name = members[0].round
            name = f"Round {name or number}" if name.isdecimal() or not name else name
            questions = [one.question for one in members]
            reading.set.rounds.append(Round(name[: limits.NAME], _mode(members), questions))
            reading.rows += [one.row for one in members]
        if len(reading.set.rounds) > limits.ROUNDS:
            raise Unreadable(
                f"A set holds at most {limits.ROUNDS:,} rounds. Split this file into smaller ones."
            )
        for remarks in (reading.skipped, reading.notes):
            remarks.sort(key=lambda remark: remark.row)
        return reading


def _distinct(texts: list[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, texts)))


def _rounds(found: list[Found]) -> list[list[Found]]:
    named: dict[str, list[Found]] = defaultdict(list)
    for one in found:
        named[one.round].append(one)
    rounds = []
    for members in named.values():
        if len(_runs(members)) > MOST_RUNS:
            modes = list(dict.fromkeys(one.mode for one in members))
            members = [one for mode in modes for one in members if one.mode == mode]
        for run in _runs(members):
            rounds += _boards(run) if run[0].mode == "board" else [run]
    return rounds


def _runs(found: list[Found]) -> list[list[Found]]:
    return [list(run) for _, run in groupby(found, lambda one: one.mode)]


def _boards(found: list[Found]) -> list[list[Found]]:
    """As few boards of even width as fit a screen."""
    categories = list(dict.fromkeys(one.question.category for one in found))
    count = ceil(len(categories) / BOARD_COLUMNS)
    boards: list[list[Found]] = [[] for _ in range(count)]
    board_of = {name: boards[place * count // len(categories)] for place, name in enumerate(categories)}
    for one in found:
        board_of[one.question.category].append(one)
    return boards


def _mode(members: list[Found]) -> Mode:
    mode = members[0].mode
    if mode == "typed" and median(len("".join(one.question.answers[:1])) for one in members) > LONGEST_TYPED:
        return "buzzer"
    return mode
