"""The `shindig` command, which is also `manage.py`."""

import os
import sys
from importlib.metadata import version

from django.core.files.storage import InvalidStorageError
from django.core.management import execute_from_command_line
from django.db import DatabaseError, OperationalError

lazy from rooms.saving.database import trouble


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    # Redirected output takes the locale's encoding, which may lack a name's or a question's letters.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    if sys.argv[1:] in (["--version"], ["version"]):
        # Django would give its own.
        print("Shindig", version("shindig"))
        return
    try:
        execute_from_command_line()
    except DatabaseError as error:
        # A damaged file raises the base class. Its other kinds are faults in a program.
        if type(error) not in (DatabaseError, OperationalError):
            raise
        sys.exit(trouble(error))
    except InvalidStorageError as error:
        sys.exit(f"{error}: install it, or correct SHINDIG_MEDIA_STORAGE.")
    except PermissionError as error:
        # A single run under sudo leaves such files in a folder that is otherwise writable.
        sys.exit(
            f"Cannot use {error.filename} ({error.strerror}): "
            "make it yours, or set SHINDIG_DATA_DIR to a folder of your own."
        )
