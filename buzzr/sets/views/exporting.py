"""A set on paper or in a file."""

from random import Random
from string import ascii_uppercase

import msgspec
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.text import slugify

from buzzr import spreadsheets
from buzzr.rules import content
from buzzr.rules.deck import arrange
from buzzr.sets import access, limits, store, uploads, worker
from buzzr.sets.formats.archive import to_archive
from buzzr.sets.formats.xlsx import to_xlsx
from buzzr.sets.models import MODES, Upload
from buzzr.sets.views.common import attachment, private
from rooms.contract import Refused
from rooms.identity.devices import device_of

TYPES = {"zip": "application/zip", "xlsx": spreadsheets.CONTENT_TYPE}
PRINTED_AT_ONCE = 500
# Sets that take 20 ms or less to export. Larger ones are exported in another process, away from the games.
SMALL_XLSX_BYTES, SMALL_ZIP_BYTES = 64 * 1024, 384 * 1024


def download(quiz: content.QuestionSet, extension: str) -> HttpResponse:
    size = len(msgspec.msgpack.encode(quiz))
    if extension == "zip":
        names = store.media_of(quiz)
        _check_importable(sum(Upload.objects.filter(name__in=names).values_list("size", flat=True)))
        files = uploads.read(names)
        quiz = store.with_media(quiz, {name: name for name in files})
        data = worker.run_if(size > SMALL_ZIP_BYTES or bool(files), to_archive, quiz, files)
        _check_importable(len(data))
    elif extension == "xlsx":
        data = worker.run_if(size > SMALL_XLSX_BYTES, to_xlsx, quiz)
    else:
        raise Http404
    name = f"{slugify(quiz.title, allow_unicode=True)[:80] or 'questions'}.{extension}"
    return attachment(name, data, TYPES[extension])


def _check_importable(size: int) -> None:
    if size > limits.ARCHIVE_BYTES:
        most_mb = limits.ARCHIVE_BYTES // limits.MB
        raise Refused("TOO_BIG", f"An export holds at most {most_mb} MB. Split this set first.")


@private
def export(request: HttpRequest, set_id: str, extension: str) -> HttpResponse:
    return download(access.copyable(set_id, device_of(request), request.user), extension)


@private
def printout(request: HttpRequest, set_id: str) -> HttpResponse:
    stored, quiz = access.readable(set_id, device_of(request), request.user)
    numbered = [
        (round_number, part, number, question)
        for round_number, part in enumerate(quiz.rounds, start=1)
        for number, question in enumerate(part.questions, start=1)
    ]
    page = Paginator(numbered, PRINTED_AT_ONCE).get_page(request.GET.get("page"))
    rows = [
        {
            "heading": f"{round_number}. {part.name or MODES[part.mode]}",
            "number": number,
            "question": question,
            "image": uploads.url(question.image),
            "options": _lettered(question),
        }
        for round_number, part, number, question in page
    ]
    show = request.GET.get("show", "both")
    return render(request, "buzzr/sets/print.html", {"set": stored, "page": page, "rows": rows, "show": show})


def _lettered(question: content.Question) -> list[tuple[str, str, bool]]:
    """Shuffled, as files often keep the right option in one place; and the same way on every printing."""
    options = arrange(question.options, Random(question.prompt))
    return [
        (letter, text, text in question.answers)
        for letter, text in zip(ascii_uppercase, options, strict=False)
    ]
