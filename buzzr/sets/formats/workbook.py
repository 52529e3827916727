"""Cells from xlsx, xls and ods workbooks."""

import re
from collections.abc import Sequence
from datetime import time
from io import BytesIO
from zipfile import ZipFile

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from buzzr.sets import limits, worker
from buzzr.sets.formats.delimited import Row
from buzzr.sets.formats.headings import is_header
from buzzr.sets.formats.layout import HEADER_WITHIN
from buzzr.sets.formats.percentages import column_number, restore_percentages
from buzzr.sets.formats.reading import (
    MAX_CELLS,
    MAX_ROWS,
    MAX_UNPACKED,
    Choices,
    Reading,
    Remark,
    Unreadable,
    too_many,
)
from buzzr.sets.formats.table import read_table
from buzzr.sets.formats.text import quoted
from buzzr.sets.formats.zipped import DAMAGED, member
from rooms.contract import Refused

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^<>]*?\br="([A-Z]{1,3})(\d{1,10})"[^<>]*+(?<!/)>')

_ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(?![\w-])([^<>]*+)>")
_REPEATED = re.compile(rb"-repeated=.(\d{1,18})")


def read_workbook(data: bytes, title: str, choices: Choices) -> Reading:
    try:
        # Calamine lays a whole sheet out in memory, and ends its process when that fails.
        sheets, name, rows = worker.run(_load, data, choices.sheet)
    except Refused as refusal:
        raise Unreadable(refusal.message) from refusal
    reading = read_table(rows, title, choices)
    reading.sheets, reading.detected.sheet = sheets, name
    if len(sheets) > 1 and choices.sheet is None:
        others = ", ".join(quoted(other) for other in sheets if other != name)
        reading.notes.insert(0, Remark(0, f"Only the sheet {quoted(name)} is read. There is also {others}."))
    return reading


def check_extent(archive: ZipFile) -> None:
    """Refuse a sheet with a far-away cell before any memory goes on the gap."""
    for path in archive.namelist():
        if path == "content.xml":
            _check_ods(member(archive, path))
        elif re.fullmatch(r"xl/worksheets/[^/]+\.xml", path):
            cells = _FILLED_CELL.findall(member(archive, path))
            column = max({letters for letters, _ in cells}, key=lambda name: (len(name), name), default=b"")
            _check_size(max((int(row) for _, row in cells), default=0), column_number(column.decode()))


def _check_ods(content: bytes) -> None:
    """A few bytes of ods can repeat a row or a cell a million times."""
    row = column = height = width = 0
    for tag in _ODS_TAG.finditer(content):
        times = int(repeated[1]) if (repeated := _REPEATED.search(tag[2])) else 1
        if tag[1] == b"table":
            row = height = width = 0
        elif tag[1] == b"table-row":
            row, column = row + times, 0
        else:
            column += times
            if b"value-type" in tag[2] and (row > height or column > width):
                height, width = row, max(width, column)
                _check_size(height, width)


def _check_size(height: int, width: int) -> None:
    if height * width > MAX_CELLS:
        raise Unreadable(
            f"A sheet reaches row {height:,} and column {width:,}, which is over {MAX_CELLS:,} cells. "
            f"Delete any stray cells far from the table, and keep to {limits.QUESTIONS:,} questions."
        )


def _load(data: bytes, wanted: str | None) -> tuple[list[str], str, list[Row]]:
    try:
        names, name, rows = _pick(CalamineWorkbook.from_filelike(BytesIO(data)), wanted)
        restore_percentages(data, name, rows)
        return names, name, rows
    except Unreadable as refusal:
        raise Refused("UNREADABLE", str(refusal)) from refusal
    # A panic in Rust arrives as a BaseException.
    except BaseException as error:
        raise Refused("UNREADABLE", DAMAGED) from error


def _pick(book: CalamineWorkbook, wanted: str | None) -> tuple[list[str], str, list[Row]]:
    """The sheets in use, and the wanted one or else the first with questions under headings."""
    names: list[str] = []
    best: tuple[tuple[bool, int], str, list[Row]] = ((False, -1), "", [])
    for about in book.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet or about.visible != SheetVisibleEnum.Visible:
            continue
        sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
        if sheet.end is None:
            continue
        names.append(about.name)
        if about.name == wanted or (wanted is None and not best[0][0]):
            _check_size(sheet.end[0] + 1, sheet.end[1] + 1)
            rows = _rows(sheet.to_python(skip_empty_area=False, preserve_errors=True))
            headed = any(is_header(cells, first=False) for _, cells in rows[:-1][:HEADER_WITHIN])
            score = headed, sum(len(cells) - cells.count("") > 1 for _, cells in rows)
            if score > best[0]:
                best = score, about.name, rows
    if wanted is not None and wanted not in names:
        raise Unreadable(f"There is no sheet {quoted(wanted)}. There is {', '.join(map(quoted, names))}.")
    return names, best[1], best[2]


def _rows(grid: Sequence[Sequence[object]]) -> list[Row]:
    rows, size = [], 0
    for number, values in enumerate(grid, start=1):
        if values.count("") < len(values):
            cells = [value if isinstance(value, str) else _shown(value) for value in values]
            rows.append((number, cells))
            size += sum(map(len, cells))
        if len(rows) > MAX_ROWS:
            raise too_many()
        if size > MAX_UNPACKED:
            raise Unreadable(f"The sheet holds more than {MAX_UNPACKED // limits.MB} MB of text.")
    return rows


def _shown(value: object) -> str:
    if isinstance(value, float):
        # Spreadsheets keep 15 digits, and show 0.1 + 0.2 as 0.3.
        return f"{value:.15g}"
    if isinstance(value, time) and not value.second:
        return f"{value:%H:%M}"
    return value.value if isinstance(value, CellError) else str(value)
