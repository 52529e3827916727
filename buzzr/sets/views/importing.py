"""Preview, correct and save an import, for a host and for the library.

The file stays in the browser, which sends it with every request, so a preview stores nothing.
"""

import hashlib
from collections.abc import Callable
from typing import Any

import msgspec
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.template.defaultfilters import pluralize
from django.urls import reverse

from buzzr.sets import limits, previews, shelves, store, worker
from buzzr.sets.formats.reading import ENCODINGS, FORMATS, KEYS, ROLES, Choices
from buzzr.sets.models import MODES, QuestionSet, Shelf
from buzzr.sets.views.common import number, private
from rooms.contract import Refused
from rooms.identity.devices import device_of

LIMITS = {"file_mb": limits.FILE_BYTES // limits.MB, "archive_mb": limits.ARCHIVE_BYTES // limits.MB}
# A text box cannot show a tab.
TAB = "tab"


@private
def page(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "buzzr/sets/import.html", LIMITS)
    return answer(request, lambda: shelves.home(device_of(request)), "sets:edit")


def answer(request: HttpRequest, shelf: Callable[[], Shelf | None], editor: str) -> HttpResponse:
    """The preview's fragment or, once saved, a 201 whose Location is the route named `editor`."""
    file = request.FILES.get("file")
    if file and (file.size or 0) > limits.ARCHIVE_BYTES:
        return _fragment(request, error=f"That file is over the limit of {LIMITS['file_mb']} MB.")
    data, name = (file.read(), file.name or "") if file else (b"", "")
    # The page sends pasted text as a file too, which Django's limit on form fields does not count.
    name = "" if "pasted" in request.POST else name
    source = hashlib.sha256(data[:40] if not name else data).hexdigest()
    same_source = request.POST.get("source") == source
    choices = _choices(request.POST) if same_source else Choices()
    title = request.POST.get("title", "").strip() if same_source else ""

    context: dict[str, Any] = {"source": source, "title": title}
    if "save" in request.POST and same_source:
        try:
            saved = _save(data, name, choices, title, shelf())
        except Refused as refusal:
            context["error"] = refusal.message
        else:
            messages.success(
                request, f"Imported {saved.question_count:,} question{pluralize(saved.question_count)}."
            )
            return HttpResponse(status=201, headers={"Location": reverse(editor, args=[saved.pk])})
    try:
        shown = worker.run(previews.preview, data, name, choices, number(request.POST.get("page")))
    except Refused as refusal:
        return _fragment(request, error=refusal.message, can_reset=choices != Choices())
    detected = shown.reading.detected
    return _fragment(
        request,
        preview=shown,
        format=FORMATS[shown.reading.format],
        rows=[(row, MODES[row.mode]) for row in shown.rows],
        separator=TAB if detected.separator == "\t" else detected.separator,
        asks_separator=any(ask.choice == "separator" for ask in shown.reading.asks),
        chosen=msgspec.json.encode(choices).decode(),
        detected=msgspec.json.encode(detected).decode(),
        roles=ROLES,
        keys=KEYS,
        encodings=ENCODINGS,
        **context,
    )


def _fragment(request: HttpRequest, **context: Any) -> HttpResponse:
    return render(request, "buzzr/sets/import_preview.html", context)


def _save(data: bytes, name: str, choices: Choices, title: str, shelf: Shelf | None) -> QuestionSet:
    quiz, files = worker.run(previews.settled, data, name, choices)
    quiz.title = title or quiz.title
    return store.save(quiz, files, shelf)


def _choices(form: QueryDict) -> Choices:
    """The host's earlier corrections, and whichever controls now differ from what the preview showed."""
    if "reset" in form:
        return Choices()
    controls: dict[str, Any] = {
        "columns": form.getlist("columns") or None,
        "separator": "\t" if form.get("separator", "").lower() == TAB else form.get("separator") or None,
        "header": {"yes": True, "no": False}.get(form.get("header", "")),
        "sheet": form.get("sheet"),
        "encoding": form.get("encoding"),
        "key": form.get("key") or None,
        "swap": "swap" in form,
    }
    try:
        chosen = msgspec.structs.asdict(msgspec.json.decode(form.get("chosen", "{}"), type=Choices))
        shown = msgspec.json.decode(form.get("detected", "{}"), type=Choices)
        changed = {k: value for k, value in controls.items() if value not in (None, getattr(shown, k))}
        for name in ("separator", "key", "columns"):
            if f"settle_{name}" in form:
                changed[name] = form[f"settle_{name}"] if name != "columns" else controls[name]
        if changed.keys() & {"sheet", "separator"}:
            changed |= {"columns": None, "header": None, "key": None}
        return msgspec.convert(chosen | changed, Choices)
    except msgspec.DecodeError:
        return Choices()
