"""Keeps the hashed, compressed copies of the static files in step with their sources."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders
from filelock import FileLock

from rooms.pages import bundles


def collect_if_stale() -> None:
    found = [file for finder in finders.get_finders() for file in finder.list([])]
    found.sort(key=lambda file: file[0])
    fingerprint = hashlib.sha256()
    for name, storage in found:
        fingerprint.update(name.encode() + Path(storage.path(name)).read_bytes())
    for text in bundles.make(name for name, _ in found).values():
        fingerprint.update(text.encode())
    stamp = Path(settings.STATIC_ROOT) / "fingerprint"
    with FileLock(settings.DATA_DIR / "static.lock"):
        if not stamp.exists() or stamp.read_text() != fingerprint.hexdigest():
            # A child gives its memory back. Old files stay, as an older process may be serving them.
            command = [sys.executable, "-m", "django", "collectstatic", "--noinput", "-v0"]
            subprocess.run(command, check=True, env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)})
            stamp.write_text(fingerprint.hexdigest())
