"""The host's editor: one round at a time, a page of questions at a time."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from buzzr.sets import access, limits, ordering, problems, store, uploads
from buzzr.sets.forms import as_lines
from buzzr.sets.models import AGES, DIFFICULTIES, MODES, Question, QuestionSet, Round
from buzzr.sets.views.common import number, private
from rooms.identity.devices import device_of

QUESTIONS_A_PAGE = 25
PROBLEMS_SHOWN = 20
OPTION_BOXES = 4


def own_set(request: HttpRequest, set_id: str) -> QuestionSet:
    if stored := access.own(device_of(request)).filter(pk=set_id).first():
        return stored
    raise access.not_found()


def address_of(row: Round | Question) -> str:
    part = row if isinstance(row, Round) else row.round
    address = f"{reverse('sets:edit', args=[part.set_id])}?round={ordering.number_of(part)}"
    return address if row is part else f"{address}&question={ordering.number_of(row)}"


def problems_of(question: Question) -> list[str]:
    return list(problems.in_question(store.plain(question), question.round.mode, uploads.exists))  # type: ignore[arg-type]


def card(question: Question) -> dict[str, Any]:
    """What the templates need to show one question."""
    # Answers from before the round became multiple choice are offered as its first options.
    options = [*(a for a in question.answers if a not in question.options), *question.options]
    blanks = 0 if len(options) == 2 and question.options else OPTION_BOXES - len(options)
    return {
        "question": question,
        "problems": problems_of(question),
        "answer_lines": as_lines(question.answers),
        "options": [(text, text in question.answers) for text in options] + [("", False)] * blanks,
        "image": uploads.url(question.image_id),
        "audio": uploads.url(question.audio_id),
    }


def checks(stored: QuestionSet) -> dict[str, Any]:
    found = store.problems_in(stored)
    return {"set": stored, "first_problems": found[:PROBLEMS_SHOWN]}


@private
def page(request: HttpRequest, set_id: str) -> HttpResponse:
    stored = own_set(request, set_id)
    rounds = list(stored.rounds.annotate(count=Count("questions")).order_by("position", "id"))
    context = checks(stored) | {"rounds": rounds, "modes": MODES, "difficulties": DIFFICULTIES, "ages": AGES}
    context |= {"shelf": stored.shelf, "limits": limits}
    if rounds:
        round_number = min(number(request.GET.get("round")), len(rounds))
        part = rounds[round_number - 1]
        opened = number(request.GET["question"]) if "question" in request.GET else None
        wanted = (opened - 1) // QUESTIONS_A_PAGE + 1 if opened else request.GET.get("page")
        questions = Paginator(part.questions.all(), QUESTIONS_A_PAGE).get_page(wanted)
        cards = [card(q) | {"number": at} for at, q in enumerate(questions, start=questions.start_index())]
        context |= {"round": part, "round_number": round_number, "page": questions}
        context |= {"cards": cards, "opened": opened}
    return render(request, "buzzr/sets/editor.html", context)
