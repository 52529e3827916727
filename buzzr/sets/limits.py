"""How much a set may hold. Importers, forms and the database agree on these."""

from buzzr.rules import content
from rooms.contract import Refused
from rooms.pacing import paced

MB = 1024 * 1024

QUESTIONS = 10_000
ROUNDS = 1_000
OPTIONS = 26
ANSWERS = 100
# Characters in a title, subject, round name or category, and in any other text.
NAME = 200
TEXT = 10_000
POINTS = 1_000_000
SECONDS = 3_600
FILE_BYTES = 20 * MB
ARCHIVE_BYTES = 200 * MB
# What any row counts for in a quota, besides its text.
ROW_BYTES = 100
SETS_A_HOST = 500
DRAW = 100


def excess(question: content.Question) -> str:
    """Why the question cannot be stored, or nothing."""
    texts = (question.prompt, question.explanation, question.note, *question.answers, *question.options)
    if max(map(len, texts)) > TEXT:
        return f"A text is longer than {TEXT:,} characters."
    if len(question.category) > NAME:
        return f"The category is longer than {NAME} characters."
    if "\0" in "".join(texts) + question.category:
        return "A text holds a null character."
    if len(question.options) > OPTIONS:
        return f"There are more than {OPTIONS} options."
    if len(question.answers) > ANSWERS:
        return f"There are more than {ANSWERS} answers."
    return _excess_numbers(question.value or 0, question.seconds or 0)


def _excess_numbers(points: int, seconds: int) -> str:
    if not 0 <= points <= POINTS:
        return f"Points must be from 0 to {POINTS:,}."
    if not 0 <= seconds <= SECONDS:
        return f"A timer must be from 0 to {SECONDS:,} seconds."
    return ""


def check_counts(rounds: int, questions: int) -> None:
    if rounds > ROUNDS:
        raise Refused("TOO_BIG", f"A set holds at most {ROUNDS:,} rounds.")
    if questions > QUESTIONS:
        raise Refused("TOO_BIG", f"A set holds at most {QUESTIONS:,} questions.")


def check(quiz: content.QuestionSet) -> None:
    check_counts(len(quiz.rounds), sum(len(part.questions) for part in quiz.rounds))
    names = (quiz.title, quiz.subject, *(part.name for part in quiz.rounds))
    if max(map(len, names)) > NAME:
        raise Refused("TOO_BIG", f"A title, subject or round name is longer than {NAME} characters.")
    if len(quiz.description) > TEXT:
        raise Refused("TOO_BIG", f"The description is longer than {TEXT:,} characters.")
    if "\0" in "".join(names) + quiz.description:
        raise Refused("BAD_SET", "A title, description or round name holds a null character.")
    for round_number, part in enumerate(quiz.rounds, start=1):
        if why := _excess_numbers(part.points, part.seconds):
            raise Refused("BAD_SET", f"Round {round_number}: {why}")
        for number, question in enumerate(paced(part.questions), start=1):
            if why := excess(question):
                raise Refused("BAD_SET", f"Round {round_number}, question {number}: {why}")
