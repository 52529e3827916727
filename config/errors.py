"""Django's refusals, in a form that whoever asked can read."""

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.defaults import page_not_found


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Django's own answer does not say which limit was passed."""
    megabytes = settings.DATA_UPLOAD_MAX_MEMORY_SIZE / 2**20
    causes: dict[type[Exception], str] = {
        RequestDataTooBig: f"A form can have at most {megabytes} MB of text.",
        TooManyFieldsSent: f"A request can have at most {settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:,} fields.",
        TooManyFilesSent: f"A form can have at most {settings.DATA_UPLOAD_MAX_NUMBER_FILES} files.",
    }
    message = causes.get(type(exception), "That request could not be read. Go back and try again.")
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": message}, status=400)
    if request.headers.get("Accept") == "text/plain":
        return HttpResponse(message, "text/plain; charset=utf-8", status=400)
    return render(request, "message.html", {"title": "That did not work", "message": message}, status=400)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": "There is no such endpoint. /api/ lists them."}, status=404)
    return page_not_found(request, exception)
