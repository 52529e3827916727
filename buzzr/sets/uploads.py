"""Pictures and audio in Django's default storage, under names that cannot be guessed."""

import secrets
from collections.abc import Iterable

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import IntegrityError, transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import reverse

from buzzr.sets import media, quota, worker
from buzzr.sets.models import Question, Shelf, Upload
from rooms.contract import Refused

FOLDER = "sets/"
IN_USE = Q(Exists(Question.objects.filter(image=OuterRef("pk")))) | Q(
    Exists(Question.objects.filter(audio=OuterRef("pk")))
)


def url(name: str | None) -> str:
    return reverse("sets:media", args=[name.removeprefix(FOLDER)]) if name else ""


def exists(name: str) -> bool:
    return default_storage.exists(name)


def read(names: Iterable[str]) -> dict[str, bytes]:
    """Those of the files that are still there."""
    files = {}
    for name in filter(exists, names):
        with default_storage.open(name) as file:
            files[name] = file.read()
    return files


def clean(kind: media.Kind, file: UploadedFile[bytes]) -> media.Clean:
    media.check_size(file.size or 0)
    data = file.read()
    return worker.run(media.clean, kind, data) if kind == "image" else media.clean(kind, data)


def keep(file: media.Clean, shelf: Shelf | None) -> Upload:
    # The row comes first, so that no file is ever left without one to expire it.
    with transaction.atomic():
        quota.check(shelf, len(file.data))
        name = f"{FOLDER}{secrets.token_hex(16)}.{file.extension}"
        upload = Upload.objects.create(name=name, size=len(file.data), shelf=shelf)
    default_storage.save(name, ContentFile(file.data))
    return upload


def make_room(shelf: Shelf | None, more_bytes: int) -> None:
    """Raises `Refused` if there is none.

    Files that a host has removed wait a while for running matches, unless that host needs the room.
    """
    try:
        quota.check(shelf, more_bytes)
    except Refused:
        delete_unused(Upload.objects.filter(shelf=shelf))
        quota.check(shelf, more_bytes)


def delete_unused(candidates: QuerySet[Upload]) -> None:
    for name in list(candidates.exclude(IN_USE).values_list("name", flat=True)):
        try:
            Upload.objects.filter(name=name).delete()
        except IntegrityError:
            continue  # A copy has just started to use it.
        default_storage.delete(name)
