"""The secret link that opens a host's sets on another device."""

import segno
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from buzzr.sets import access, shelves
from buzzr.sets.models import Shelf
from buzzr.sets.views.common import private
from rooms import addresses
from rooms.contract import Refused
from rooms.identity.devices import device_of


def _link(request: HttpRequest, shelf: Shelf) -> str:
    """At an address that a phone can reach, which `localhost` is not."""
    origins = addresses.origins(request.scheme or "http", request.get_host())
    return origins[0] + shelf.secret_path if origins else request.build_absolute_uri(shelf.secret_path)


@private
def page(request: HttpRequest) -> HttpResponse:
    held = []
    for shelf in shelves.held_by(device_of(request)):
        link = _link(request, shelf)
        code = segno.make(link).svg_data_uri(border=3, light="#fff", omitsize=True)
        sets = access.drafts().filter(shelf=shelf).order_by("-edited")
        held.append({"shelf": shelf, "link": link, "code": code, "sets": sets[:3], "count": sets.count()})
    return render(request, "buzzr/sets/link.html", {"held": held, "device": device_of(request)})


@require_POST
@private
def change(request: HttpRequest, pk: int) -> HttpResponse:
    device = device_of(request)
    if not (shelf := shelves.held_by(device).filter(pk=pk).first()):
        raise access.not_found()
    match request.POST.get("do"):
        case "kept":
            Shelf.objects.filter(pk=pk).update(link_kept=True)
            return redirect("sets:home")
        case "download":
            Shelf.objects.filter(pk=pk).update(link_kept=True)
            text = f"This secret link opens your Shindig question sets.\n\n{_link(request, shelf)}\n"
            headers = {"Content-Disposition": content_disposition_header(True, "shindig-secret-link.txt")}
            return HttpResponse(text, "text/plain; charset=utf-8", headers=headers)
        case "replace":
            shelves.replace_link(device, shelf)
            messages.success(request, "Here is your new link. The old one no longer works.")
        case "forget":
            shelf.devices.filter(device=device).delete()
            messages.success(request, "This browser no longer opens those sets. The link still does.")
    return redirect("sets:link")


@private
def open_shelf(request: HttpRequest, secret: str) -> HttpResponse:
    """Fetching the link changes nothing, because chat apps fetch links to preview them."""
    if not (shelf := Shelf.objects.filter(secret=secret).first()):
        raise Refused("SET_NOT_FOUND", "That secret link does not work. It may be cut short, or replaced.")
    if request.method != "POST":
        return render(request, "buzzr/sets/open.html", {"count": access.drafts().filter(shelf=shelf).count()})
    shelves.hold(device_of(request), shelf)
    Shelf.objects.filter(pk=shelf.pk).update(link_kept=True)
    return redirect("sets:home")
