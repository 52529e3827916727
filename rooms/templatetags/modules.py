"""Template tags that load ES modules by their hashed names, with no bundler."""

import json
import posixpath
import re
from functools import cache
from pathlib import Path

from django import template
from django.conf import settings
from django.contrib.staticfiles import finders
from django.templatetags.static import static
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from rooms import games

register = template.Library()

_IMPORT = re.compile(r"""^(?:import|export|\}) (?:[^;"]*from )?"(\.[^"]+\.js)";""", re.MULTILINE)
_LAZY_IMPORT = re.compile(r"""\bimport\("(\.[^"]+\.js)"\)(?!\.[A-Z])""")
# Chromium warns of a preload with no address, so the page gives the later ones both.
_PRELOAD_NOW, _PRELOAD_SOON = '<link rel="modulepreload" href="{}">', '<link data-href="{}">'
ROOM_SCRIPT = "rooms/page.js"


def _reachable(entries: tuple[str, ...], *patterns: re.Pattern[str]) -> list[str]:
    found = list(entries)
    for name in found:
        source = Path(str(finders.find(name))).read_text(encoding="utf-8")
        for relative in (match for pattern in patterns for match in pattern.findall(source)):
            imported = posixpath.normpath(posixpath.join(posixpath.dirname(name), relative))
            if imported not in found:
                found.append(imported)
    return found


@cache
def _parts(entry: str, soon: tuple[str, ...], later: tuple[str, ...]) -> tuple[SafeString, SafeString]:
    mapped = _reachable((entry, *soon, *later), _IMPORT, _LAZY_IMPORT)
    imports = json.dumps({"imports": {settings.STATIC_URL + name: static(name) for name in mapped}})
    # Preloading the whole graph spares a slow phone one round trip for each level of imports.
    first = _reachable((entry,), _IMPORT)
    links = (
        format_html(_PRELOAD_NOW if name in first else _PRELOAD_SOON, static(name))
        for name in _reachable((entry, *soon), _IMPORT)
    )
    return mark_safe(imports), mark_safe("".join(links))


def _tags(
    context: template.Context, entry: str, soon: tuple[str, ...] = (), later: tuple[str, ...] = ()
) -> SafeString:
    imports, preloads = (_parts.__wrapped__ if settings.DEBUG else _parts)(entry, soon, later)
    return format_html(
        '<script type="importmap" nonce="{}">{}</script>{}<script type="module" src="{}"></script>',
        context["csp_nonce"],
        imports,
        preloads,
        static(entry),
    )


@register.simple_tag(takes_context=True)
def module(context: template.Context, entry: str) -> SafeString:
    """Run one module. A page can have only one import map, so use this once."""
    return _tags(context, entry)


@register.simple_tag(takes_context=True)
def room_modules(context: template.Context, game: games.Game) -> SafeString:
    """Every game's modules are mapped, since a room can change game without leaving the page."""
    return _tags(
        context, ROOM_SCRIPT, (game.script,), tuple(other.script for other in games.installed().values())
    )
