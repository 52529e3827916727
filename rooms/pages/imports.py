"""Which scripts import which. It reads them as Biome lays them out, with statements at the left margin."""

import posixpath
import re
from pathlib import Path

from django.contrib.staticfiles import finders

ROOM_SCRIPT = "rooms/page.js"

IMPORT = re.compile(r"""^(?:import|export|\}) (?:[^;"]*from )?"(\.[^"]+\.js)";""", re.MULTILINE)
LAZY_IMPORT = re.compile(r"""\bimport\("(\.[^"]+\.js)"\)(?!\.[A-Z])""")


def source_of(name: str) -> str:
    if not (path := finders.find(name)):
        raise FileNotFoundError(f"There is no static file {name}.")
    return Path(path).read_text(encoding="utf-8-sig")


def resolve(relative: str, importer: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(importer), relative))


def reachable(entries: tuple[str, ...], *patterns: re.Pattern[str]) -> list[str]:
    found = list(entries)
    for name in found:
        source = source_of(name)
        for relative in (match for pattern in patterns for match in pattern.findall(source)):
            if (imported := resolve(relative, name)) not in found:
                found.append(imported)
    return found
