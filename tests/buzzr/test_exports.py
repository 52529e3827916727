from io import BytesIO

import msgspec
import pytest
from python_calamine import load_workbook

from buzzr import exports
from buzzr.rules.report import Report, Table


@pytest.mark.parametrize(
    ("typed", "cell"), [("=1+1", "'=1+1"), ("a;=1+1;", "a;'=1+1;"), ("-40", "-40"), ("a; b-c", "a; b-c")]
)
def test_no_cell_is_a_formula_wherever_the_line_is_split(typed, cell):
    assert exports._defused(typed) == cell


@pytest.mark.parametrize("typed", ["<r>&</r>", "<r><t>x</t></r>", "{=1+1}", "=1+1", "007"])
def test_a_workbook_holds_what_was_typed(typed):
    table = Table([typed, "Points"], [[typed, 5]])
    file = BytesIO(exports.as_xlsx(msgspec.json.encode(Report(table, table, table, table))))
    sheet = load_workbook(file).get_sheet_by_name("Answers", load_merged_cells=False)
    assert sheet.to_python() == [table.headings, *table.rows]
