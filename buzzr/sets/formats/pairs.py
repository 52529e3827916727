"""A typed list with each answer on the line below its question."""

import re

from buzzr.rules.content import Question
from buzzr.sets import limits
from buzzr.sets.formats.cells import asks, share
from buzzr.sets.formats.delimited import USUAL
from buzzr.sets.formats.haul import Haul
from buzzr.sets.formats.headings import heading
from buzzr.sets.formats.paragraphs import last_paragraph, leave_out
from buzzr.sets.formats.reading import Reading, Role
from buzzr.sets.formats.text import clean

_LABEL = re.compile(r"([^\W\d_]{1,12}) ?\d{0,5} ?[:：.)]\s*(?=\S)")


def _labelled(line: str) -> tuple[Role | None, str]:
    if found := _LABEL.match(line):
        role = "answer" if found[1] in ("A", "R") else heading(found[1]).role
        if role in ("prompt", "answer", "explanation"):
            return role, line[found.end() :]
    return None, line


def _label_share(lines: list[str]) -> float:
    return share(lambda line: _labelled(line)[0] == "answer", lines)


def is_pairs(lines: list[str]) -> bool:
    lines = [line.strip() for line in lines]
    if any(share(re.compile(re.escape(separator) + "(?! )").search, lines) > 0.6 for separator in USUAL):
        return False
    alternate = len(lines) >= 4 and all(map(asks, lines[::2])) and not any(map(asks, lines[1::2]))
    return alternate or 0.25 <= _label_share(lines) <= 0.55


def read_pairs(text: str, title: str) -> Reading:
    haul = Haul("pairs", title)
    lines = [(number, line) for number, line in enumerate(map(clean, text.split("\n")), start=1) if line]
    labelled = _label_share([line for _, line in lines[:300]]) >= 0.25
    loose: list[tuple[int, str]] = []
    question = None
    for number, line in lines:
        role, words = _labelled(line) if labelled else (None, line)
        if loose and (role == "answer" if labelled else not asks(line)):
            row, prompt = last_paragraph(loose, haul, "answer")
            question, loose = Question(prompt, [words]), []
            haul.add(row, "typed", question)
        elif role == "explanation" and question and not loose:
            question.explanation = words[: limits.TEXT]
        else:
            if loose and (role == "prompt" or not labelled):
                leave_out(loose[0], haul, "answer")
                loose = []
            loose.append((number, words))
    if loose:
        leave_out(loose[0], haul, "answer")
    return haul.finish()
