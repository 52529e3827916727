"""Adds the bundles to the static files, before they are hashed and compressed."""

from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import InMemoryStorage
from servestatic.storage import CompressedManifestStaticFilesStorage

from rooms.pages import bundles


class BundlingStorage(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    def post_process(self, paths: dict[str, Any], *args: Any, **options: Any) -> Any:
        made = {bundles.name_of(entry): bundles.script(entry) for entry in bundles.entries()}
        made |= {name: bundles.stylesheet(name) for name in paths if name.endswith(bundles.STYLE_SUFFIX)}
        memory = InMemoryStorage()
        for name, text in made.items():
            memory.save(name, ContentFile(text.encode()))
            if not options["dry_run"]:
                self.delete(name)
                self.save(name, memory.open(name))
        return super().post_process(paths | {name: (memory, name) for name in made}, *args, **options)
