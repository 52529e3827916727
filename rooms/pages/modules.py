"""The tags that load a page's ES modules by their hashed names."""

import json
from functools import cache
from typing import NamedTuple

from django.conf import settings
from django.contrib.staticfiles.storage import staticfiles_storage
from django.templatetags.static import static
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from rooms import games
from rooms.pages import bundles
from rooms.pages.imports import IMPORT, LAZY_IMPORT, ROOM_SCRIPT, reachable
from rooms.pages.storage import BundlingStorage

# Chromium warns of a preload with no address, so the page gives the later ones both.
_PRELOAD_NOW, _PRELOAD_SOON = '<link rel="modulepreload" href="{}">', '<link data-href="{}">'


class Modules(NamedTuple):
    import_map: SafeString
    tags: SafeString


def for_page(entry: str) -> Modules:
    return (_modules.__wrapped__ if settings.DEBUG else _modules)(entry, (), (), ())


def for_room(game: games.Game) -> Modules:
    """Every game's modules are mapped, since a room can change game without leaving the page."""
    others = tuple(other.script for other in games.installed().values())
    if settings.DEBUG:
        return _modules.__wrapped__(ROOM_SCRIPT, (game.script,), others, ())
    bundled = bundles.entries() if isinstance(staticfiles_storage, BundlingStorage) else ()
    return _modules(ROOM_SCRIPT, (game.script,), others, tuple(bundled))


@cache
def _modules(entry: str, soon: tuple[str, ...], later: tuple[str, ...], bundled: tuple[str, ...]) -> Modules:
    urls = {name: static(name) for name in reachable((entry, *soon, *later), IMPORT, LAZY_IMPORT)}
    urls |= {name: static(bundles.name_of(root)) for root in bundled for name in bundles.members(root)}
    # Sorted, since a page that finds another map in the next game's takes it for a new release.
    import_map = json.dumps({"imports": {settings.STATIC_URL + name: urls[name] for name in sorted(urls)}})
    # Preloading the whole graph spares a slow phone one round trip for each level of imports.
    first = {urls[name] for name in reachable((entry,), IMPORT)}
    links = (
        format_html(_PRELOAD_NOW if url in first else _PRELOAD_SOON, url)
        for url in dict.fromkeys(urls[name] for name in reachable((entry, *soon), IMPORT))
    )
    run = format_html('<script type="module" src="{}"></script>', urls[entry])
    return Modules(mark_safe(import_map), mark_safe("".join(links) + run))
