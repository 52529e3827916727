"""Making a whole backup, and putting one back."""

import contextlib
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import CommandError

from config.backups import tables, versions

SECRET_KEY = "secret-key"
MEDIA = "media/"


def write(target: IO[bytes]) -> None:
    with ZipFile(target, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        tables.write(archive)
        archive.writestr(SECRET_KEY, settings.SECRET_KEY)
        # After the tables, so that every file they name has been stored. Media is compressed already.
        for name in _media(""):
            with (
                contextlib.suppress(FileNotFoundError),
                default_storage.open(name) as source,
                archive.open(ZipInfo(MEDIA + name), "w", force_zip64=True) as copy,
            ):
                shutil.copyfileobj(source, copy)


def check(archive: ZipFile) -> None:
    if not {tables.MANIFEST, SECRET_KEY} <= set(archive.namelist()) or archive.testzip():
        raise CommandError(f"{archive.filename} is damaged or is not a Shindig backup. Nothing was changed.")
    versions.check(archive)


def restore(archive: ZipFile) -> bool:
    """All the tables or none. Returns whether the secret key differs from the one in use."""
    _add_media(archive)
    with versions.up_to_date(archive) as current:
        tables.restore(current)
    key = archive.read(SECRET_KEY).decode()
    path = Path(settings.DATA_DIR) / SECRET_KEY
    path.touch(mode=0o600)
    path.write_text(key)
    return key != settings.SECRET_KEY


def _add_media(archive: ZipFile) -> None:
    for entry in archive.infolist():
        name = entry.filename.removeprefix(MEDIA)
        # Packing a backup again with another program adds entries for its folders.
        if name == entry.filename or entry.is_dir():
            continue
        if default_storage.exists(name) and default_storage.size(name) != entry.file_size:
            default_storage.delete(name)
        if not default_storage.exists(name):
            with archive.open(entry) as source:
                default_storage.save(name, File(source))


def _media(folder: str) -> Iterator[str]:
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    yield from (folder + name for name in files)
    for name in folders:
        yield from _media(f"{folder}{name}/")
