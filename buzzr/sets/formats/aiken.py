"""The Aiken format: a question, lettered options, then `ANSWER: B`."""

import re
from dataclasses import dataclass, field

from buzzr.rules.content import Question
from buzzr.sets.formats import keys
from buzzr.sets.formats.haul import Haul
from buzzr.sets.formats.headings import heading, letter_place
from buzzr.sets.formats.paragraphs import last_paragraph, leave_out
from buzzr.sets.formats.reading import Reading, Role
from buzzr.sets.formats.text import clean, fold, quoted

_OPTION = re.compile(r"(\*?)\(?([^\W\d_]) ?[.):．）、](?![^\W\d_]\.)\s*(.*)")
_SPOKEN_KEY = re.compile(r"(?i:(?:the )?(?:correct )?ans(?:wer)?(?: is)?)[ .=-]{1,3}([A-Z])\.?")
_GLOSSED_KEY = re.compile(r"([A-Za-z]) (?:\((.*)\)|[-–—] (.*))")
# Text copied from a chat has its questions and keys in bold.
_BOLD = re.compile(r"\A\*\*([^*]++)\*\*")
_FIELD = re.compile(r"([^:：]{2,25})[:：]\s*(.*)")


@dataclass
class _Draft:
    row: int
    prompt: str
    options: list[str] = field(default_factory=list)
    key: str | None = None
    explanation: str = ""
    fault: str = ""


def _option(line: str) -> tuple[int, str]:
    """Its place from 1, or 0 for any other line."""
    found = _OPTION.match(line)
    return (letter_place(fold(found[2])) or 0, found[1] + found[3]) if found else (0, line)


def _initialled(line: str, place: int) -> bool:
    """Among options, "C.J.K. Rowling" is option C."""
    return line[1:2] == "." and letter_place(fold(line[0])) == place


def _field(line: str) -> tuple[Role | None, str]:
    if spoken := _SPOKEN_KEY.fullmatch(line):
        return "answer", spoken[1]
    found = _FIELD.match(line)
    return (heading(found[1]).role, found[2]) if found else (None, line)


def is_aiken(lines: list[str]) -> bool:
    places = [_option(line.strip())[0] for line in lines]
    lettered = sum(map(bool, places))
    keyed = any(_field(line.strip())[0] == "answer" for line in lines)
    return 1 in places[1:] and 2 in places and (3 if keyed else 1.6) * lettered >= len(lines)


def read_aiken(text: str, title: str) -> Reading:
    haul = Haul("aiken", title)
    draft: _Draft | None = None
    # Lines that are no option or key. What follows shows whether they end an option or start a question.
    loose: list[tuple[int, str]] = []
    for number, line in enumerate(map(clean, text.split("\n")), start=1):
        if not line:
            continue
        line = _BOLD.sub(r"\1", line)
        place, option = _option(line)
        if not place and draft and draft.key is None and _initialled(line, len(draft.options) + 1):
            place, option = len(draft.options) + 1, line[2:]
        role, value = _field(line)
        if place == 1 and loose:
            _finish(draft, haul)
            draft, loose = _Draft(*last_paragraph(loose, haul, "options")), []
            draft.options.append(option)
        elif draft and draft.key is None and (place or role == "answer"):
            if role != "answer" and place > len(draft.options) + 2:
                loose.append((number, line))
                continue
            if not draft.fault:
                draft.options[-1] = "\n".join([draft.options[-1], *(line for _, line in loose)])
            loose = []
            if not place:
                draft.key = value
            elif place == len(draft.options) + 1:
                draft.options.append(option)
            else:
                draft.fault = "Its options are not lettered A, B, C in order."
        elif draft and role == "explanation" and not loose:
            draft.explanation = value
        elif role == "answer" and loose and keys.is_mark(value):
            haul.skip(loose[0][0], "It has no options starting with A. or A).")
            loose = []
        else:
            loose.append((number, line))
    _finish(draft, haul)
    if loose:
        leave_out(loose[0], haul, "options")
    return haul.finish()


def _finish(draft: _Draft | None, haul: Haul) -> None:
    if draft is None:
        return
    answers: list[str] = []
    if key := draft.key:
        if (glossed := _GLOSSED_KEY.fullmatch(key)) and key not in draft.options:
            key = f"{glossed[1]}. {glossed[2] or glossed[3]}"
        by_text = [] if keys.is_mark(key) else keys.resolve("text", key, draft.options)
        answers = keys.resolve("letter", key, draft.options) or by_text
        if not answers and not draft.fault:
            draft.fault = f"The answer {quoted(key)} is not the letter of one of its options."
    if draft.fault:
        haul.skip(draft.row, draft.fault)
    else:
        haul.add(draft.row, "choice", Question(draft.prompt, answers, draft.options, draft.explanation))
