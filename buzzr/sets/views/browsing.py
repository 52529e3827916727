"""Finding a set to play: the host's own, the library, the lobby's picker and random draws."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from buzzr.sets import access, draws, finding, limits, quota, shelves, store
from buzzr.sets.forms import DrawForm
from buzzr.sets.models import AGES, DIFFICULTIES, MODES, QuestionSet
from buzzr.sets.views.common import number, private, require_valid
from rooms.identity.devices import device_of

SETS_A_PAGE = 24
HITS_A_PAGE = 20
MOST_SUBJECTS = 500
FILTERS = {"mode": "modes__contains", "subject": "subject", "difficulty": "difficulty", "ages": "ages"}


def _own(request: HttpRequest, query: str = "") -> list[QuestionSet]:
    sets = finding.own_sets(device_of(request), query)
    for stored in sets:
        if stored.problem_count is None:
            store.problems_in(stored)
    return sets


def _library(request: HttpRequest) -> dict[str, Any]:
    wanted = {name: request.GET.get(name, "").replace("\0", "") for name in ("q", *FILTERS)}
    narrowed = {f"edition__{lookup}": wanted[name] for name, lookup in FILTERS.items() if wanted[name]}
    sets = finding.library_sets(request.user, wanted["q"]).filter(**narrowed)
    editions = QuestionSet.objects.filter(stage=QuestionSet.Stage.EDITION).exclude(subject="")
    subjects = editions.order_by("subject").values_list("subject", flat=True).distinct()
    menus = [
        ("subject", "Any subject", {subject: subject for subject in subjects[:MOST_SUBJECTS]}),
        ("mode", "Any mode", MODES),
        ("difficulty", "Any difficulty", DIFFICULTIES),
        ("ages", "Any age", AGES),
    ]
    return {
        "page": Paginator(sets, SETS_A_PAGE).get_page(request.GET.get("page")),
        "query": wanted["q"],
        "narrowed": narrowed,
        "menus": [(name, label, options, wanted[name]) for name, label, options in menus],
    }


@private
def home(request: HttpRequest) -> HttpResponse:
    shelf = shelves.held_by(device_of(request)).first()
    context = {"sets": _own(request), "shelf": shelf, "allowance": quota.allowance()}
    return render(request, "buzzr/sets/home.html", context | {"used": quota.used(shelf) if shelf else 0})


@private
def library(request: HttpRequest) -> HttpResponse:
    context = _library(request)
    page = number(request.GET.get("hits"))
    sets = access.allowed(request.user).filter(**context["narrowed"])
    hits = finding.questions(sets, context["query"], (page - 1) * HITS_A_PAGE, HITS_A_PAGE + 1)
    context |= {"hits": hits[:HITS_A_PAGE], "hits_page": page, "more_hits": len(hits) > HITS_A_PAGE}
    return render(request, "buzzr/sets/library.html", context)


@private
def picker(request: HttpRequest) -> HttpResponse:
    """It is shown on the TV, so it holds titles and never a question."""
    context = _library(request)
    context["chosen"] = request.GET.get("chosen", "")
    if context["page"].number == 1 and not context["narrowed"]:
        context["own"] = _own(request, context["query"])
    part = "picker_results" if request.headers.get("HX-Target") == "picker-results" else "picker"
    return render(request, f"buzzr/sets/{part}.html", context)


@private
def detail(request: HttpRequest, set_id: str) -> HttpResponse:
    stored = access.hostable(set_id, device_of(request), request.user)
    if stored.shelf_id:
        return redirect("sets:edit", stored.pk)
    rounds = stored.shown.rounds.annotate(count=Count("questions")).order_by("position")
    return render(request, "buzzr/sets/detail.html", {"set": stored, "rounds": rounds})


@require_POST
@private
def copy(request: HttpRequest, set_id: str) -> HttpResponse:
    device = device_of(request)
    stored = store.duplicate(access.copyable(set_id, device, request.user), shelves.home(device))
    return redirect("sets:edit", stored.pk)


@private
def draw(request: HttpRequest) -> HttpResponse:
    device = device_of(request)
    from_own = request.GET.get("from") == "own"
    sets: QuerySet[Any] = access.own(device) if from_own else access.allowed(request.user).values("edition")
    if request.method != "POST":
        context = {"categories": draws.categories(sets), "from_own": from_own, "most": limits.DRAW}
        return render(request, "buzzr/sets/draw.html", context)
    require_valid(form := DrawForm(request.POST))
    wanted = form.cleaned_data["count"]
    drawn = draws.draw(sets, form.cleaned_data["categories"], wanted, device)
    if drawn.question_count < wanted:
        messages.info(request, f"You asked for {wanted}, and those categories have {drawn.question_count}.")
    if drawn.shelf_id:
        return redirect("sets:edit", drawn.pk)
    messages.info(
        request,
        "This draw has questions for allowed hosts only, so it can be played and printed but is not one of "
        f"your sets. It stays at this address for {draws.RESTRICTED_KEPT_FOR.days} days.",
    )
    return redirect("sets:detail", drawn.pk)
