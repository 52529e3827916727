"""A host's results, which to anyone else do not exist, and the name of the set chosen in a lobby."""

import msgspec
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from buzzr import exports, spreadsheets
from buzzr.models import KEPT_FOR, Reader, Results
from buzzr.rules.report import Report, Table
from buzzr.sets import worker
from buzzr.sets.access import playable_set
from buzzr.sets.views.common import attachment, private
from rooms.contract import Refused
from rooms.games import Starter
from rooms.identity import tokens
from rooms.identity.devices import device_of

# Reports that take about 50 ms to export. Larger ones are exported in another process, away from the games.
SMALL_XLSX_BYTES, SMALL_CSV_BYTES = 150_000, 1_500_000


def _hosted(request: HttpRequest) -> QuerySet[Results]:
    token = request.headers.get("Authorization", "").removeprefix("Bearer ")
    readers = Reader.objects.filter(digest__in=[device_of(request), tokens.digest(token)])
    return Results.objects.filter(id__in=readers.values("results"))


@require_safe
@never_cache
def index(request: HttpRequest) -> HttpResponse:
    shows = Paginator(_hosted(request).defer("report").order_by("-ended_at"), 50)
    context = {"shows": shows.get_page(request.GET.get("page")), "kept_days": KEPT_FOR.days}
    return render(request, "buzzr/results_index.html", context)


@require_safe
@never_cache
def detail(request: HttpRequest, match: str) -> HttpResponse:
    results = get_object_or_404(_hosted(request), id=match)
    report = msgspec.json.decode(results.report, type=Report)
    context: dict[str, object] = {"results": results, "report": report}
    # Every answer at once would be tens of thousands of rows, so the page shows one player's or question's.
    rows = report.answers.rows
    if number := request.GET.get("question"):
        context["focus"] = f"Question {number}"
        context["answers"] = Table(report.answers.headings, [row for row in rows if str(row[0]) == number])
    elif name := request.GET.get("name"):
        context["focus"] = name
        context["answers"] = Table(report.answers.headings, [row for row in rows if name in row[1:3]])
    return render(request, "buzzr/results.html", context)


@require_safe
@private
def csv(request: HttpRequest, match: str, table: str) -> HttpResponse:
    if table not in Report.__struct_fields__:
        raise Http404
    results = get_object_or_404(_hosted(request), id=match)
    stored = bytes(results.report)
    content = worker.run_if(len(stored) > SMALL_CSV_BYTES, exports.as_csv, stored, table)
    return attachment(f"{_file_stem(results)}-{table}.csv", content, "text/csv; charset=utf-8")


@require_safe
@private
def xlsx(request: HttpRequest, match: str) -> HttpResponse:
    results = get_object_or_404(_hosted(request), id=match)
    stored = bytes(results.report)
    content = worker.run_if(len(stored) > SMALL_XLSX_BYTES, exports.as_xlsx, stored)
    return attachment(f"{_file_stem(results)}.xlsx", content, spreadsheets.CONTENT_TYPE)


def _file_stem(results: Results) -> str:
    return f"buzzr-{results.ended_at:%Y-%m-%d}-{results.code}"


@require_POST
def delete(request: HttpRequest, match: str) -> HttpResponse:
    get_object_or_404(_hosted(request).only("id"), id=match).delete()
    return redirect("buzzr:results-index")


@require_safe
@never_cache
def set_title(request: HttpRequest) -> HttpResponse:
    """Or else why this host cannot play the set, so that they hear of it before the room has filled."""
    starter = Starter(device_of(request), request.session.session_key)
    try:
        text = playable_set(request.GET.get("set", ""), starter).title
    except Refused as refusal:
        text = refusal.message
    return HttpResponse(text, content_type="text/plain; charset=utf-8")
