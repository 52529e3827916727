import tempfile
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import Error
from django.utils import timezone

from config.backups import archive


class Command(BaseCommand):
    help = "Save the database, uploaded media and secret key to one file. The server can keep running."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", type=Path, nargs="?", default=Path(), help="a new file, or a folder for it"
        )

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if file.is_dir():
            file /= f"shindig-{timezone.now():%Y%m%d-%H%M%S}.zip"
        if file.exists():
            raise CommandError(f"{file} already exists: choose another name.")
        try:
            # Only a whole backup gets the name.
            with tempfile.TemporaryDirectory(dir=file.parent) as folder:
                draft = Path(folder) / "backup"
                draft.touch(mode=0o600)
                with draft.open("wb") as target:
                    archive.write(target)
                draft.rename(file)
        except OSError as error:
            raise CommandError(f"Cannot write {file} ({error.strerror}): choose another place.") from None
        except Error as error:
            raise CommandError(
                f"Cannot read the database ({error}): give this the server's SHINDIG_DATA_DIR "
                f"(now {settings.DATA_DIR}) and DATABASE_URL."
            ) from None
        self.stdout.write(
            f"Saved {file} ({file.stat().st_size / 1e6:.1f} MB). It holds secrets: keep it private."
        )
