"""Every change that a host can make to their own sets.

An autosave carries only the fields that changed, so a tab left open elsewhere cannot put the others back.
Its answer is HTML whose elements replace those with the same ids.
"""

from typing import Any

from django.contrib import messages
from django.db import transaction
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from buzzr.rules import content
from buzzr.sets import access, batches, limits, media, ordering, shelves, store, uploads
from buzzr.sets.forms import ChoiceQuestionForm, DetailsForm, QuestionForm, RoundForm
from buzzr.sets.models import MODES, Question, QuestionSet, Round, weight_of
from buzzr.sets.views import editor
from buzzr.sets.views.common import number, private, require_valid
from rooms.contract import Refused
from rooms.identity.devices import device_of


def _gone() -> Refused:
    return Refused("SET_NOT_FOUND", "That has been deleted, or is not yours. Reload the page.")


def _round(request: HttpRequest, pk: int) -> Round:
    rounds = Round.objects.filter(set__in=access.own(device_of(request)))
    if part := rounds.filter(pk=pk).select_related("set").first():
        return part
    raise _gone()


def _question(request: HttpRequest, pk: int) -> Question:
    questions = Question.objects.filter(round__set__in=access.own(device_of(request)))
    if question := questions.filter(pk=pk).select_related("round__set").first():
        return question
    raise _gone()


def _changed_fields[F: ModelForm[Any]](form: F) -> F:
    sent = set(form.data)
    # Ticks go with their options, and when none is ticked the browser sends nothing for them.
    if isinstance(form, ChoiceQuestionForm):
        sent = sent | {"answers"} if "options" in sent else sent - {"answers"}
    form.fields = {name: field for name, field in form.fields.items() if name in sent}
    require_valid(form)
    return form


def _make_room(
    stored: QuestionSet, rounds: int = 0, questions: int = 0, size: int = limits.ROW_BYTES
) -> None:
    limits.check_counts(stored.rounds.count() + rounds, stored.question_count + questions)
    uploads.make_room(stored.shelf, size)


@require_POST
@private
def create_set(request: HttpRequest) -> HttpResponse:
    blank = content.QuestionSet("Untitled set", [content.Round("", "choice", [content.Question("")])])
    stored = store.save_copy(blank, shelves.home(device_of(request)))
    return redirect(editor.address_of(Question.objects.get(round__set=stored)))


@require_POST
@private
def save_set(request: HttpRequest, set_id: str) -> HttpResponse:
    stored = editor.own_set(request, set_id)
    before = len(stored.description.encode())
    form = _changed_fields(DetailsForm(request.POST, instance=stored))
    uploads.make_room(stored.shelf, len(stored.description.encode()) - before)
    stored.save(update_fields=list(form.fields))
    store.touch(stored)
    return HttpResponse()


@require_POST
@private
def delete_set(request: HttpRequest, set_id: str) -> HttpResponse:
    store.delete(stored := editor.own_set(request, set_id))
    messages.success(request, f"Deleted “{stored.title}”.")
    return redirect("sets:home")


@require_POST
@private
def add_round(request: HttpRequest, set_id: str) -> HttpResponse:
    stored = editor.own_set(request, set_id)
    if (mode := request.POST.get("mode", "")) not in MODES:
        raise Refused("BAD_FIELD", "Choose how the round is played.")
    _make_room(stored, rounds=1, questions=1)
    with transaction.atomic():
        ordering.place(part := Round(set=stored, mode=mode))
        ordering.place(question := _next_question(part))
    store.touch(stored)
    return redirect(editor.address_of(question))


def _next_question(part: Round) -> Question:
    """On a board it continues the last column, or starts another once that is as tall as the first."""
    question = Question(round=part)
    if part.mode == "board":
        squares = list(part.questions.values_list("category", "value"))
        first, last = ([value for name, value in squares if name == squares[end][0]] for end in (0, -1))
        if squares and squares[0][0] == squares[-1][0]:
            question.category = squares[-1][0]
            question.value = min((last[-1] or 0) + (first[0] or part.points), limits.POINTS)
        elif len(last) < len(first):
            question.category, question.value = squares[-1][0], first[len(last)]
        else:
            question.value = first[0] if first else part.points
    return question


@require_POST
@private
def save_round(request: HttpRequest, pk: int) -> HttpResponse:
    part = _round(request, pk)
    part.save(update_fields=list(_changed_fields(RoundForm(request.POST, instance=part)).fields))
    store.touch(part.set)
    return render(request, "buzzr/sets/round_name.html", {"round": part})


@require_POST
@private
def change_round(request: HttpRequest, pk: int) -> HttpResponse:
    part = _round(request, pk)
    address = editor.address_of(part)
    match request.POST.get("do"):
        case "add":
            _make_room(part.set, questions=1)
            ordering.place(question := _next_question(part))
            address = editor.address_of(question)
        case "earlier" | "later" as step:
            ordering.place(part, ordering.number_of(part) + (1 if step == "later" else -1))
            address = editor.address_of(part)
        case "delete":
            batches.delete(part.questions.all())
            part.delete()
    store.touch(part.set)
    return redirect(address)


@require_POST
@private
def save_question(request: HttpRequest, pk: int) -> HttpResponse:
    question = _question(request, pk)
    before = editor.problems_of(question)
    if request.POST.get("mode", question.round.mode) != question.round.mode:
        raise Refused("STALE", "This round's mode was changed in another window. Reload the page.")
    kind = ChoiceQuestionForm if question.round.mode == "choice" else QuestionForm
    form = _changed_fields(kind(request.POST, instance=question))
    uploads.make_room(question.round.set.shelf, weight_of(question) - question.size)
    question.save(update_fields=[*form.fields, "size"])
    return _saved(request, question, before, with_media=False)


@require_POST
@private
def set_media(request: HttpRequest, pk: int, kind: media.Kind) -> HttpResponse:
    """With no file, this removes the one that is there."""
    question = _question(request, pk)
    before = editor.problems_of(question)
    upload = None
    if file := request.FILES.get("file"):
        cleaned, shelf = uploads.clean(kind, file), question.round.set.shelf
        uploads.make_room(shelf, len(cleaned.data))
        upload = uploads.keep(cleaned, shelf)
    Question.objects.filter(pk=pk).update(**{kind: upload})
    return _saved(request, _question(request, pk), before, with_media=True)


def _saved(request: HttpRequest, question: Question, before: list[str], with_media: bool) -> HttpResponse:
    store.touch(question.round.set)
    card = editor.card(question)
    context = {"card": card, "with_media": with_media, "limits": limits}
    # Checking a whole set on every keystroke would make a large one slow to edit.
    if card["problems"] != before or question.round.mode == "board":
        context |= editor.checks(question.round.set)
    return render(request, "buzzr/sets/saved_question.html", context)


@require_POST
@private
def change_question(request: HttpRequest, pk: int) -> HttpResponse:
    question = _question(request, pk)
    part, at = question.round, ordering.number_of(question)
    shown: Round | Question = question
    match request.POST.get("do"):
        case "up" | "down" as step:
            ordering.place(question, at + (1 if step == "down" else -1))
        case "move":
            rounds = part.set.rounds.all()
            question.round = rounds[number(request.POST.get("round")) - 1 :].first() or part
            ordering.place(question, number(request.POST.get("to")))
        case "duplicate":
            _make_room(part.set, questions=1, size=question.size)
            question.pk = None
            ordering.place(question, at + 1)
        case "delete":
            question.delete()
            shown = part.questions.all()[max(at - 2, 0) :].first() or part
    store.touch(part.set)
    return redirect(editor.address_of(shown))
