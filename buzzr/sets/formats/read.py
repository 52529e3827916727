"""From a file's bytes to a reading. What a file is depends on its content, not its name."""

import codecs
import re
from itertools import islice
from pathlib import PureWindowsPath

import msgspec

# Loaded by the process that reads a file, and never by the server.
lazy import chardet

from buzzr.sets import limits
from buzzr.sets.formats import zipped
from buzzr.sets.formats.aiken import is_aiken, read_aiken
from buzzr.sets.formats.archive import MANIFEST, read_export
from buzzr.sets.formats.cards import is_anki, read_separated
from buzzr.sets.formats.delimited import has_header
from buzzr.sets.formats.gift import is_gift, read_gift
from buzzr.sets.formats.pairs import is_pairs, read_pairs
from buzzr.sets.formats.reading import ENCODINGS, MAX_CELLS, MAX_LINES, Choices, Reading, Remark, Unreadable
from buzzr.sets.formats.text import quoted
from buzzr.sets.formats.trivia import read_trivia
from buzzr.sets.formats.workbook import check_extent, read_workbook

_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_JSON = re.compile(r'\s*+(?://.*+\s*+)*+(?=(?:\[\s*+)?(?:\{\s*+["}]|\]\s*+\Z))')
# Text copied from a chat or a web page may come inside a code fence.
_FENCED = re.compile(r"\s*+```\w*+ *+(\n.*\n)```\s*+", re.DOTALL)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_UNKNOWN = "This is not a file of questions. Use xlsx, xls, ods, CSV, JSON, plain text or a Shindig export."


def read(data: bytes, name: str = "", choices: Choices | None = None) -> Reading:
    """Raises `Unreadable`. A reading without questions comes back only when other choices might find some."""
    choices = choices or Choices()
    if choices.separator and (len(choices.separator) > 20 or set(choices.separator) & set('"\r\n')):
        raise Unreadable("A separator has at most 20 characters, and no quotes or line breaks.")
    if choices.encoding and choices.encoding not in ENCODINGS:
        raise Unreadable(f"The encoding must be one of {', '.join(ENCODINGS)}.")
    title = PureWindowsPath(name.encode(errors="replace").decode()).stem.replace("_", " ")
    reading = _read_zip(data, title, choices) if data.startswith(_ZIP) else _read_other(data, title, choices)
    if not (reading.rows or reading.skipped or reading.asks or reading.format == "shindig"):
        raise Unreadable("There is nothing to import: the file holds no questions.")
    return reading


def _check_size(data: bytes, most: int) -> None:
    if len(data) > most:
        raise Unreadable(f"The file is larger than {most // limits.MB} MB.")


def _read_zip(data: bytes, title: str, choices: Choices) -> Reading:
    _check_size(data, limits.ARCHIVE_BYTES)
    with zipped.opened(data) as archive:
        paths = archive.namelist()
        # An export that was unpacked and zipped again sits in a folder.
        for path in paths:
            if path.rpartition("/")[2] == MANIFEST:
                document = _json(zipped.member(archive, path))
                if isinstance(document, dict):
                    return read_export(document, archive, path.removesuffix(MANIFEST))
        _check_size(data, limits.FILE_BYTES)
        if not {"xl/workbook.xml", "xl/workbook.bin", "content.xml"} & set(paths):
            raise Unreadable(_UNKNOWN)
        check_extent(archive)
    return read_workbook(data, title, choices)


def _json(source: bytes) -> object:
    if source.count(b",") + source.count(b"[") > MAX_CELLS:
        raise Unreadable(f"The file holds more than {MAX_CELLS:,} values.")
    try:
        return msgspec.json.decode(source)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Unreadable(f"This JSON cannot be read: {error}.") from error
    except RecursionError:
        raise Unreadable("This JSON cannot be read: it is nested too deeply.") from None


def _read_other(data: bytes, title: str, choices: Choices) -> Reading:
    _check_size(data, limits.FILE_BYTES)
    if data.startswith(_XLS):
        return read_workbook(data, title, choices)
    if data.startswith(b"{\\rtf"):
        raise Unreadable(_UNKNOWN)
    encoding = choices.encoding or _encoding_of(data)
    text = data.decode(encoding, errors="replace").removeprefix("\ufeff")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    reading = _read_text(text, title, choices)
    if word := _NOT_ASCII.search(text):
        reading.detected.encoding = encoding
        if not encoding.startswith("utf") or "\ufffd" in text:
            shown = quoted(text[max(word.start() - 20, 0) : word.end() + 20].replace("\n", " ").strip())
            name = ENCODINGS.get(encoding, encoding)
            advice = f"The file was read as {name}. If {shown} looks wrong, choose another encoding."
            reading.notes.insert(0, Remark(0, advice))
    return reading


def _encoding_of(data: bytes) -> str:
    eras = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_MAC
    if found := chardet.detect(data, encoding_era=eras, max_bytes=limits.FILE_BYTES)["encoding"]:
        return codecs.lookup(found).name.removesuffix("-sig")
    raise Unreadable(_UNKNOWN)


def _read_text(text: str, title: str, choices: Choices) -> Reading:
    if not text.strip():
        raise Unreadable("There is nothing to import: the file is empty.")
    if text.count("\n") > MAX_LINES:
        raise Unreadable(f"The file has more than {MAX_LINES:,} lines.")
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1]
    if comments := _JSON.match(text):
        document = _json(text[comments.end() :].encode())
        if isinstance(document, dict) and ("shindig" in document or "rounds" in document):
            return read_export(document)
        return read_trivia(document, title, choices)
    if not (choices.separator or choices.columns or is_anki(text)):
        lines = [line[0][:2000] for line in islice(re.finditer(r"\S.*", text), 300)]
        gift, aiken = is_gift(lines), is_aiken(lines)
        if (gift or aiken) and not has_header(lines[0]):
            return read_gift(text, title) if gift else read_aiken(text, title)
        if is_pairs(lines):
            return read_pairs(text, title)
    return read_separated(text, title, choices)
