import zlib
from argparse import ArgumentParser
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from django.core.exceptions import SuspiciousFileOperation
from django.core.management import BaseCommand, CommandError
from django.db import Error
from msgspec import DecodeError

from config import startup
from config.backups import archive

QUESTION = "This replaces the accounts, question sets and history with the backup's. Type yes to go on: "


class Command(BaseCommand):
    help = "Put a backup back. The server can keep running, and its open rooms play on."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--yes", action="store_true", help="do not ask first")

    def handle(self, *args: Any, file: Path, yes: bool, **options: Any) -> None:
        try:
            with ZipFile(file) as backup:
                startup.migrate()
                archive.check(backup)
                if not yes and input(QUESTION).strip().lower() != "yes":
                    raise CommandError("Nothing was changed.")
                new_key = archive.restore(backup)
        except EOFError:
            raise CommandError("Nothing was changed: add --yes to restore without being asked.") from None
        except (OSError, BadZipFile, zlib.error, DecodeError, SuspiciousFileOperation, Error) as error:
            raise CommandError(f"Cannot restore {file} ({error}). The database is as it was.") from None
        self.stdout.write(f"Restored {file}.")
        if new_key:
            self.stdout.write(
                "Its secret key is now in the data folder. Restart any running server to use it, "
                "and copy it to SHINDIG_SECRET_KEY if you set that."
            )
