"""Writing xlsx in which text stays text, whatever it looks like."""

import io
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

# Loaded when somebody first exports, not on every start.
lazy import xlsxwriter

CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


class Sheet(NamedTuple):
    name: str
    # Each heading, with its column's width.
    columns: Sequence[tuple[str, int]]
    rows: Iterable[Sequence[str | float | None]]


def workbook(sheets: Iterable[Sheet], cell_style: dict[str, object] | None = None) -> bytes:
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        bold, style = book.add_format({"bold": True, "bottom": 1}), cell_style and book.add_format(cell_style)
        for name, columns, rows in sheets:
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            for column, (_, width) in enumerate(columns):
                sheet.set_column(column, column, width, style)
            _write(sheet, 0, [heading for heading, _ in columns], bold)
            for line, cells in enumerate(rows, start=1):
                _write(sheet, line, cells, style)
    # A workbook is a cycle, whose cells would otherwise wait for the garbage collector.
    for sheet in book.worksheets():
        sheet.table.clear()
    return file.getvalue()


def _write(sheet: Any, line: int, cells: Sequence[str | float | None], style: Any) -> None:
    """XlsxWriter's own `write` would guess, and takes "{=...}" for a formula whatever the options say."""
    for column, cell in enumerate(cells):
        if not isinstance(cell, str):
            if cell is not None:
                sheet.write_number(line, column, cell, style)
        elif cell.startswith("<r>") and cell.endswith("</r>"):
            # It takes such a string for ready-made XML and writes it unescaped.
            sheet.write_rich_string(line, column, cell[0], cell[1], cell[2:], *filter(None, [style]))
        elif cell:
            sheet.write_string(line, column, cell, style)
