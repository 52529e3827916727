"""A device's hold on its host's sets."""

from django.db import transaction
from django.db.models import QuerySet

from buzzr.sets.models import Shelf, ShelfDevice
from rooms.identity import tokens


def held_by(device: str) -> QuerySet[Shelf]:
    return Shelf.objects.filter(devices__device=device).order_by("devices__id")


def home(device: str) -> Shelf:
    """Where this device's new sets go."""
    if shelf := held_by(device).first():
        return shelf
    with transaction.atomic():
        shelf = Shelf.objects.create()
        shelf.devices.create(device=device)
    return shelf


@transaction.atomic
def hold(device: str, shelf: Shelf) -> None:
    """Shelves never merge, or sending someone a link would be a way to read their sets."""
    ShelfDevice.objects.filter(device=device, shelf__sets=None).delete()
    shelf.devices.get_or_create(device=device)


@transaction.atomic
def replace_link(device: str, shelf: Shelf) -> None:
    """The old link stops working, and every other device that used it loses the sets."""
    shelf.devices.exclude(device=device).delete()
    shelf.secret, shelf.link_kept = tokens.issue(), False
    shelf.save()
