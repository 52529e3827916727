"""From rows as they came to a grid of clean cells, each in its own column."""

from collections.abc import Iterable
from itertools import takewhile
from statistics import mode

from buzzr.sets.formats.delimited import Row, mend
from buzzr.sets.formats.haul import Haul
from buzzr.sets.formats.reading import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, Unreadable, too_many
from buzzr.sets.formats.text import clean, fold, quoted


def gather(source: Iterable[Row]) -> tuple[list[Row], list[list[str]]]:
    """The rows that hold anything, as they came and cleaned to one width."""
    raw, grid, cell_count = [], [], 0
    for number, row in source:
        cells = [cell and clean(cell) for cell in row]
        if len(cells) > MAX_COLUMNS and any(map(str.isalnum, "".join(cells[MAX_COLUMNS:]))):
            raise Unreadable(f"Row {number} has more than {MAX_COLUMNS} columns.")
        del cells[MAX_COLUMNS:]
        while cells and not cells[-1]:
            cells.pop()
        # A row of dashes only rules off a section.
        if "".join(cells).strip("-=_: "):
            raw.append((number, row))
            grid.append(cells)
        if len(grid) > MAX_ROWS:
            raise too_many()
        if (cell_count := cell_count + len(row)) > MAX_CELLS:
            raise Unreadable(
                f"The table has more than {MAX_CELLS:,} cells. Delete its empty rows and columns."
            )
    if not grid:
        raise Unreadable("There is nothing to import: the file is empty.")
    width = max(map(len, grid))
    return raw, [_wide(cells, width) for cells in grid]


def _wide(cells: list[str], width: int) -> list[str]:
    return cells[:width] + [""] * (width - len(cells))


def evened(
    raw: list[Row], grid: list[list[str]], header: int | None, start: int, separator: str, haul: Haul
) -> list[Row]:
    """The body's rows, without those whose cells an unquoted separator has pushed into the wrong columns."""
    widths = [len(cells) for _, cells in raw[start:] if len(cells) > 1] or [2]
    width = mode(widths) if header is None else len(raw[header][1])
    if header is None and 4 * widths.count(2) >= len(widths):
        width = 2
    # Where most rows are wider than the header, it is the header that lacks a cell.
    if width > 2 and 2 * widths.count(mode(widths)) > len(widths) > 2:
        width = max(width, mode(widths))
    body = []
    for (number, cells), cleaned in zip(raw[start:], grid[start:], strict=True):
        if separator != "\t" and any(cleaned[width:]) and "typing" not in cleaned[width:]:
            cells = mend(cells, width, separator)
            if len(cells) > width == 2:
                cut = next((at for at, cell in enumerate(cells[:-1], 1) if cell.rstrip().endswith("?")), 1)
                cells = [separator.join(cells[:cut]), separator.join(cells[cut:])]
                haul.note(number, f"{quoted(separator)} comes more than once. Check where the answer starts.")
            elif len(cells) > width:
                haul.skip(
                    number,
                    f"It has {len(cells)} cells where the table has {width}. "
                    f"Put quotes round any text that holds {quoted(separator)}.",
                )
                continue
            cleaned = _wide([clean(cell) for cell in cells], len(cleaned))
        body.append((number, cleaned))
    return body


def join_keys(header: list[str], rows: list[list[str]]) -> None:
    """A template's key 1,3 spills into the next columns when it is not quoted."""
    key = next((at for at, cell in enumerate(header) if fold(cell).startswith("correct answer(s)")), None)
    if key is None or any("typing" not in fold(cell) for cell in header[key + 1 :] if cell):
        return
    for cells in rows:
        places = list(takewhile(lambda cell: len(cell) == 1 and cell in "1234", cells[key:]))
        if len(places) > 1:
            cells[key : key + len(places)] = _wide([",".join(places)], len(places))
