"""Adds the bundles to the static files, before they are hashed and compressed."""

import os
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import InMemoryStorage
from servestatic.storage import CompressedManifestStaticFilesStorage

from rooms.pages import bundles


class BundlingStorage(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    def post_process(self, paths: dict[str, Any], *args: Any, **options: Any) -> Any:
        made = bundles.make(paths)
        memory = InMemoryStorage()
        for name, text in made.items():
            memory.save(name, ContentFile(text.encode()))
            if not options["dry_run"]:
                self.delete(name)
                self.save(name, memory.open(name))
        # Django's own keys have the platform's separator.
        bundled = {os.path.normpath(name): (memory, name) for name in made}
        return super().post_process(paths | bundled, *args, **options)
