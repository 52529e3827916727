"""The pages where a device looks after its own players."""

from django.contrib import messages
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from leaderboard import changes, links
from leaderboard.models import OVERALL, Player, Stat
from leaderboard.pages import message
from rooms import sharing
from rooms.contract import Refused
from rooms.identity.devices import device_of

# Tells the page to offer this name at the next join, since another name would start another record.
NAME_TAG = "name"


@require_safe
@never_cache
def players(request: HttpRequest) -> HttpResponse:
    overall = Prefetch("stats", Stat.objects.filter(game=OVERALL), to_attr="overall")
    own = Player.objects.filter(device=device_of(request)).prefetch_related(overall).order_by("-pk")
    return render(request, "leaderboard/me.html", {"players": own, "device": device_of(request)})


@never_cache
def settings(request: HttpRequest, pk: int) -> HttpResponse:
    if not (player := Player.objects.filter(pk=pk, device=device_of(request)).first()):
        return message(request, "Not on this device", "Open that player's private link to bring them here.")
    error = ""
    if request.method == "POST":
        try:
            return _change(request, player)
        except Refused as refusal:
            error = refusal.message
    link = sharing.for_phones(request, reverse("leaderboard:take", args=[links.secret_of(player)]))
    context = {
        "player": player,
        "typed": request.POST.get("name", player.name),
        "error": error,
        "link": link,
        "qr": sharing.qr_image(link),
    }
    return render(request, "leaderboard/settings.html", context, status=400 if error else 200)


def _change(request: HttpRequest, player: Player) -> HttpResponse:
    match request.POST.get("do"):
        case "rename":
            changes.rename(player, request.POST.get("name", ""))
            messages.success(request, "Renamed. Join under this name to add to your record.", NAME_TAG)
        case "hide":
            changes.update([player.pk], hidden=True)
            messages.success(request, "Hidden. Only this device can see your record, and it still grows.")
        case "show":
            changes.update([player.pk], hidden=False)
            messages.success(request, "You are no longer hiding.")
        case "replace":
            links.replace(player)
            messages.success(request, "You have a new private link. The old one no longer works.")
        case "delete":
            changes.delete(player)
            messages.success(request, "That player and their record are deleted.")
            return redirect("leaderboard:me")
    return redirect("leaderboard:settings", player.pk)


@never_cache
def take(request: HttpRequest, secret: str) -> HttpResponse:
    """Fetching the link changes nothing, because chat apps fetch links to preview them."""
    if not (player := links.player_with(secret)):
        return message(request, "That link does not work", "It may be cut short, or have been replaced.")
    device = device_of(request)
    if player.device == device:
        return redirect(player)
    if request.method == "POST":
        changes.move(player, device)
        messages.success(
            request, "Moved to this device. Join under this name to add to your record.", NAME_TAG
        )
        return redirect(player)
    merges = Player.objects.filter(device=device, name_key=player.name_key).exists()
    return render(request, "leaderboard/take.html", {"player": player, "merges": merges})
