"""The secret link that opens a host's sets on another device."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from buzzr.sets import access, shelves
from buzzr.sets.models import Shelf
from buzzr.sets.views.common import attachment, private
from rooms import sharing
from rooms.contract import Refused
from rooms.identity.devices import device_of


@private
def page(request: HttpRequest) -> HttpResponse:
    held = []
    for shelf in shelves.held_by(device_of(request)):
        link = sharing.for_phones(request, shelf.secret_path)
        code = sharing.qr_image(link)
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
            link = sharing.for_phones(request, shelf.secret_path)
            text = f"This secret link opens your Shindig question sets.\n\n{link}\n"
            return attachment("shindig-secret-link.txt", text.encode(), "text/plain; charset=utf-8")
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
