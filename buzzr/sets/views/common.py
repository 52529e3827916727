"""What the host's pages share."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate

from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers
from django.utils.http import content_disposition_header

from rooms.contract import Refused

type View[**P] = Callable[Concatenate[HttpRequest, P], HttpResponse]

STATUSES = {"SET_NOT_FOUND": 404, "SET_RESTRICTED": 403, "TOO_BIG": 413, "QUOTA": 413, "BUSY": 503}


def private[**P](view: View[P]) -> View[P]:
    """Keeps the answer out of caches, and shows a refusal: as text to a script, and otherwise as a page."""

    @wraps(view)
    def guarded(request: HttpRequest, /, *args: P.args, **kwargs: P.kwargs) -> HttpResponse:
        try:
            response = view(request, *args, **kwargs)
        except Refused as refusal:
            status = STATUSES.get(refusal.reason, 400)
            if request.headers.get("Accept") == "text/plain":
                response = HttpResponse(refusal.message, "text/plain; charset=utf-8", status=status)
            else:
                response = render(request, "buzzr/sets/refused.html", {"refusal": refusal}, status=status)
        add_never_cache_headers(response)
        return response

    return guarded


def attachment(name: str, content: bytes, content_type: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(content, content_type, headers=headers)


def require_valid(form: BaseForm) -> None:
    for name, errors in form.errors.items():
        label = f"{form[name].label}: " if name in form.fields else ""
        raise Refused("BAD_FIELD", f"{label}{errors[0]}")


def number(text: str | None) -> int:
    """A page, round or question number from an address. Nonsense is the first."""
    return max(int(text), 1) if text and text.isdecimal() and len(text) < 8 else 1
