"""Results as spreadsheets, in which whatever a player typed stays text."""

import csv
import io
import re

import msgspec
from msgspec.structs import asdict

from buzzr.rules.report import Cell, Report, Table
from buzzr.spreadsheets import Sheet, workbook

# In much of Europe Excel splits a CSV at semicolons, so a cell can also begin after one.
_FORMULA = re.compile(r"(?:^(?!-\d+(?:\.\d+)?$)|(?<=;))(?=\s*[=+\-@＝＋－＠])")


def as_csv(stored: bytes, name: str) -> bytes:
    """One table of a report. It comes as JSON, which is quick to hand to another process."""
    table: Table = getattr(msgspec.json.decode(stored, type=Report), name)
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_defused, table.headings))
    writer.writerows(map(_defused, row) for row in table.rows)
    # Without the byte-order mark, Excel reads UTF-8 as the local code page.
    return text.getvalue().encode("utf-8-sig")


def _defused(cell: Cell) -> Cell:
    return _FORMULA.sub("'", cell) if isinstance(cell, str) else cell


def as_xlsx(stored: bytes) -> bytes:
    tables = asdict(msgspec.json.decode(stored, type=Report))
    return workbook(Sheet(name.title(), _columns(table), table.rows) for name, table in tables.items())


def _columns(table: Table) -> list[tuple[str, int]]:
    first = table.rows[0] if table.rows else table.headings
    return [
        (heading, 60 if heading == "Prompt" else 24 if isinstance(cell, str) else 12)
        for heading, cell in zip(table.headings, first, strict=True)
    ]
