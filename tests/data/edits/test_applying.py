from hypothesis import given
from hypothesis import strategies as st

from knn_gui.data.edits.applying import edited
from knn_gui.data.edits.edit import Action, Edit
from knn_gui.export.sheets import cleaned_sheet, write_sheet
from tests.tables import table_of

LINES = [f"{at}.50,0{at},{'ab'[at % 2]}\n" for at in range(8)]
TABLE = table_of("x,y,class\n" + "".join(LINES))
ROWS = st.lists(st.integers(0, 7), min_size=1, max_size=3)
EDITS = st.one_of(
    st.builds(Edit.fill, ROWS, st.integers(0, 2), st.sampled_from(["", "7", "é<", "a"])),
    st.builds(Edit.mark, st.sampled_from([Action.LEAVE_OUT, Action.BRING_BACK]), ROWS),
)


def cells(table):
    return [list(line) for line in zip(*(column.cells for column in table.columns), strict=True)]


@given(st.lists(EDITS, max_size=8))
def test_edits_apply_in_order_and_undoing_them_all_gives_the_table_as_read(edits):
    expected, left_out, table = cells(TABLE), set(), edited(TABLE, edits)
    for edit in edits:
        for row in edit.rows:
            if edit.action is Action.WRITE:
                expected[row][edit.columns[0]] = edit.cells[0][0]
            else:
                (left_out.add if edit.action is Action.LEAVE_OUT else left_out.discard)(row)
    assert (cells(table), table.left_out) == (expected, left_out)
    while table.edits:
        table = edited(table, table.edits[:-1])
    assert table is TABLE and cells(table) == [line.strip().split(",") for line in LINES]


def test_the_cleaned_table_keeps_untouched_cells_as_written(tmp_path):
    write_sheet(
        tmp_path / "clean.csv", cleaned_sheet(edited(TABLE, [Edit.fill([0], 2, "b"), Edit.mark(Action.LEAVE_OUT, [1])]))
    )
    assert (tmp_path / "clean.csv").read_text("utf-8-sig") == "x,y,class\n0.50,00,b\n" + "".join(LINES[2:])
