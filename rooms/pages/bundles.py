"""Joins scripts, and stylesheets, so that a new phone makes a quarter of the requests.

A script's bundle holds it and all that it imports from its own app, and exports whatever any of them does.
The import map can then send each one's name to the bundle, and a module outside finds what it expects.
"""

import re
from collections.abc import Iterable
from pathlib import PurePath
from typing import NamedTuple
from urllib.parse import urljoin

from django.conf import settings
from django.core.management import CommandError

from rooms import games
from rooms.pages.imports import IMPORT, ROOM_SCRIPT, resolve, source_of

_NAMED_IMPORT = re.compile(r'^import \{([\w$,\s]*)\} from "(\.[^"]+\.js)";$', re.MULTILINE)
_EXPORT = re.compile(
    r"^export (default )?((?:(?:async )?function\*?|class) ([\w$]+)|const ([\w$]+) =)", re.MULTILINE
)
# Any other statement, an `await` that is plainly outside a function, and what depends on a module's address.
_OTHER_FORM = re.compile(
    r"^(?:import|export|(?:\w+ [^=\n]+= )?await)\b.*|^.*\bimport(?:\.meta|\([\"'`]\.).*", re.MULTILINE
)
_COMMENT = re.compile(r"(?<![^\s(])(?://.*|/\*[\s\S]*?\*/)")
_STYLE_IMPORT = re.compile(r'^@import "([^"]+)";$', re.MULTILINE)
_STYLE_URL = re.compile(r"""(?<=url\()(?:(["'])(.*?)\1|([^"')]+))""")


class CannotBundle(CommandError):
    pass


class _Module(NamedTuple):
    body: str
    # From which module, by what name there, and by what name here.
    imports: list[tuple[str, str, str]]
    # Its own name for each.
    exports: dict[str, str]


def entries() -> list[str]:
    return [ROOM_SCRIPT, *(game.script for game in games.installed().values() if game.bundled)]


def name_of(entry: str) -> str:
    return entry.removesuffix(".js") + ".bundle.js"


def make(names: Iterable[str]) -> dict[str, str]:
    """The text of every bundle, given the names of all the static files."""
    scripts = {name_of(entry): script(entry) for entry in entries()}
    sheets = (PurePath(name).as_posix() for name in names if name.endswith(".bundle.css"))
    return scripts | {name: stylesheet(name) for name in sheets}


def members(entry: str) -> list[str]:
    """In the order that a browser runs them."""
    app, found = entry.partition("/")[0] + "/", list[str]()

    def visit(name: str, *importers: str) -> None:
        if name in importers:
            raise CannotBundle(f"{name} and {importers[0]} import each other, so they cannot be bundled.")
        if name.startswith(app) and name not in found:
            for relative in IMPORT.findall(source_of(name)):
                visit(resolve(relative, name), name, *importers)
            found.append(name)

    visit(entry)
    return found


def script(entry: str) -> str:
    """Each member runs in a function of its own, which returns its exports."""
    inside = {name: _read(name) for name in members(entry)}
    outside = {source for module in inside.values() for source, _, _ in module.imports} - inside.keys()
    held = {name: f"$module{number}" for number, name in enumerate([*inside, *sorted(outside)])}
    lines = [f'import * as {held[name]} from "{settings.STATIC_URL}{name}";' for name in sorted(outside)]
    exporters: dict[str, str] = {}
    for name, module in inside.items():
        lines += f"// {name}", f"const {held[name]} = (() => {{"
        for source, public, local in module.imports:
            if source in inside and exporters.get(public) != source:
                raise CannotBundle(f"{name} imports {public}, but {source} has no `export` line for it.")
            lines.append(f"const {local} = {held[source]}.{public};")
        returned = ", ".join(f"{public}: {local}" for public, local in module.exports.items())
        lines += module.body, f"return {{ {returned} }};", "})();"
        for public in module.exports:
            if (other := exporters.setdefault(public, name)) != name:
                raise CannotBundle(f"{other} and {name} both export {public}, so they cannot be bundled.")
    # Under its own name, an export would hide the global of that name from every other member.
    lines += (
        f"const $export{number} = {held[name]}.{public}; export {{ $export{number} as {public} }};"
        for number, (public, name) in enumerate(exporters.items())
    )
    return "\n".join([*lines, ""])


def _read(name: str) -> _Module:
    source = source_of(name)
    body = _EXPORT.sub(r"\2", _NAMED_IMPORT.sub("", source))
    if other := _OTHER_FORM.search(_COMMENT.sub("", body)):
        raise CannotBundle(f"{name} cannot be bundled, because of this line: {other[0].strip()}")
    imports = [
        (resolve(relative, name), words[0], words[-1])
        for names, relative in _NAMED_IMPORT.findall(source)
        for words in map(str.split, names.split(","))
        if words
    ]
    exports = {
        "default" if default else declared or constant: declared or constant
        for default, _, declared, constant in _EXPORT.findall(source)
    }
    return _Module(body, imports, exports)


def stylesheet(name: str) -> str:
    """With each `@import "file";` replaced by that file."""

    def from_anywhere(found: re.Match[str]) -> str:
        url = (found[2] or found[3] or "").strip()
        is_relative = re.fullmatch(r"[\w.][^:]*", url)
        return f'"{urljoin(settings.STATIC_URL + name, url)}"' if is_relative else found[0]

    source = source_of(name)
    if other := re.search("@import.*", _COMMENT.sub("", _STYLE_IMPORT.sub("", source))):
        raise CannotBundle(f"{name} cannot be bundled, because of this line: {other[0].strip()}")
    source = _STYLE_URL.sub(from_anywhere, source)
    return _STYLE_IMPORT.sub(lambda imported: stylesheet(resolve(imported[1], name)), source)
