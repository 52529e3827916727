"""A set as a spreadsheet that the table reader takes back."""

from buzzr.rules.content import Question, QuestionSet, Round
from buzzr.spreadsheets import Sheet, workbook

_USUAL = Round("", "choice", [])


def to_xlsx(quiz: QuestionSet) -> bytes:
    questions = [question for part in quiz.rounds for question in part.questions]
    options = max([2, *(len(question.options) for question in questions)])
    others = max([0, *(len(question.answers) - 1 for question in questions if not question.options)])
    columns = [
        *(("Round", 18), ("Type", 9), ("Question", 60)),
        *((f"Option {number}", 20) for number in range(1, options + 1)),
        ("Correct answer(s)", 20),
        *((f"Also accepted {number}", 20) for number in range(1, others + 1)),
        *(("Category", 18), ("Points", 8), ("Time limit", 11), ("Explanation", 40), ("Host note", 30)),
    ]
    rows = (_cells(part, question, options, others) for part in quiz.rounds for question in part.questions)
    # Formatted as text, a cell stays text when someone edits it.
    text = {"num_format": "@", "text_wrap": True, "valign": "top"}
    return workbook([Sheet("Questions", columns, rows)], text)


def _cells(part: Round, question: Question, options: int, others: int) -> list[str]:
    answers = question.answers
    if question.options:
        answers = [",".join(str(at) for at, option in enumerate(question.options, 1) if option in answers)]
    return [
        *(part.name, part.mode, question.prompt),
        *(question.options + [""] * options)[:options],
        *(answers + [""] * (others + 1))[: others + 1],
        question.category,
        _setting(question.value, part.points, _USUAL.points),
        _setting(question.seconds, part.seconds, _USUAL.seconds),
        *(question.explanation, question.note),
    ]


def _setting(own: int | None, of_round: int, usual: int) -> str:
    """A sheet has no place for a round's settings, so its questions carry them."""
    if own is None:
        return "" if of_round == usual else str(of_round)
    return str(own)
