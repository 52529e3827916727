"""The one reader for every spreadsheet, separated file and deck of cards."""

from collections.abc import Iterable

from xlrd import colname

from buzzr.sets.formats import layout
from buzzr.sets.formats.cells import filled
from buzzr.sets.formats.columns import map_columns
from buzzr.sets.formats.delimited import Row
from buzzr.sets.formats.grid import evened, gather, join_keys
from buzzr.sets.formats.haul import Haul
from buzzr.sets.formats.headings import roles_of
from buzzr.sets.formats.reading import MAX_ROWS, ROLES, Ask, Choices, Key, Reading, Role, Unusable, too_many
from buzzr.sets.formats.records import Record, columns_by_role, is_true_false, to_question
from buzzr.sets.formats.settling import keys_from_headings, settle_key
from buzzr.sets.formats.text import fold, quoted, unescape

SAMPLE_ROWS = 6


def read_table(source: Iterable[Row], title: str, choices: Choices, separator: str | None = None) -> Reading:
    """`separator` is what split the rows, if they came from text."""
    haul = Haul("table", title)
    reading = haul.reading
    raw, grid = gather(source)
    found = None if choices.header is False else layout.find_header(grid)
    if choices.header and found is None:
        found = layout.top(grid)
    header = None if found is None else grid[found]
    start = layout.top(grid) if found is None else found + 1
    for (number, _), cells in zip(raw[:start], grid, strict=False):
        if header is None or (cells is not header and filled(cells) >= filled(header)):
            haul.skip(number, f"{quoted(next(filter(None, cells)))} is above the table.")

    counting = layout.counting(header) if header else None
    if header and counting == "one":
        join_keys(header, grid[start:])
    if separator is None:
        body = [(number, cells) for (number, _), cells in zip(raw[start:], grid[start:], strict=True)]
    else:
        body = evened(raw, grid, found, start, separator, haul)
    # Sheets pasted together repeat their header, and Quizizz puts a row of help under it.
    body = [row for row in body if row[1] != header and not _is_help(row[1])]
    if header and {"difficulty", "correct_answer"} <= set(header) and "incorrect_answers" in "".join(header):
        # Open Trivia DB's text is still escaped after its JSON is saved as a table.
        body = [(number, [unescape(cell) for cell in cells]) for number, cells in body]
    rows = [cells for _, cells in body]
    width = len(grid[0])

    if choices.columns is None:
        roles, inferred, doubt = map_columns(header, rows, width)
    else:
        roles, inferred, doubt = (
            _padded(choices.columns, width),
            False,
            "prompt" not in choices.columns[:width],
        )
    if [role for role in roles if role != "ignore"] in (["prompt", "answer"], ["answer", "prompt"]):
        reading.format = "table" if header and any(roles_of(header)) else "cards"
        if choices.swap and (choices.columns is None or roles.index("prompt") < roles.index("answer")):
            other: dict[Role, Role] = {"prompt": "answer", "answer": "prompt"}
            roles = [other.get(role, role) for role in roles]
    reading.detected = Choices(roles, separator, header is not None, swap=choices.swap)
    reading.sample = [
        [cell[:200] for cell in cells] for cells in ([header] if header else []) + rows[:SAMPLE_ROWS]
    ]
    if doubt and rows:
        question = "Which columns hold the question, the right answer and any options? The file does not say."
        reading.asks.append(Ask("columns", question))
        return haul.finish()
    if inferred:
        named = (f"{colname(at)}: {ROLES[role].lower()}" for at, role in enumerate(roles) if role != "ignore")
        haul.note(0, f"The columns were worked out from their cells ({', '.join(named)}). Check the answers.")
    if header and found is not None and not any(roles_of(header)):
        haul.note(raw[found][0], "This row is taken as headings.")

    places = columns_by_role(roles, header)
    records = [record for number, cells in body if (record := Record.of(number, cells, places))]
    if len(records) > MAX_ROWS:
        raise too_many()
    if header:
        keys_from_headings(records, [header[at] for at in places["option"]])
    _add(records, haul, choices.key, counting)
    return haul.finish()


def _padded(roles: list[Role], width: int) -> list[Role]:
    return [roles[at] if at < len(roles) else "ignore" for at in range(width)]


def _is_help(cells: list[str]) -> bool:
    return any(cell.startswith("Text of the question") and "(required)" in fold(cell) for cell in cells)


def _add(records: list[Record], haul: Haul, kind: Key | None, counting: layout.Counting) -> None:
    keyed = [record for record in records if record.is_choice() and record.keys]
    if keyed:
        kind = settle_key(keyed, haul, kind, counting)
    true_false = all(is_true_false(record) for record in records if record.keys)
    category = ""
    for record in records:
        # A board names each category once when its cells are merged.
        category = record.category = record.category or (category if record.value else "")
        try:
            play, question = to_question(record, kind, true_false, haul)
        except Unusable as reason:
            haul.skip(record.row, str(reason))
        else:
            haul.add(record.row, play, question, record.round)
