"""Edits follow their rows into next week's table."""

import pytest

from knn_gui.data.edits.edit import Action, Edit
from knn_gui.data.matching import SecondFile
from knn_gui.project.archive import load_project, save_project
from knn_gui.project.contents import Project
from knn_gui.project.revising import on_table, with_conflicts_settled, with_edit, with_second
from knn_gui.work import UNWATCHED
from tests.tables import dataset_of, table_of

HEADER = "x,y,kind,day,class"
ROWS = [f"{at * 5 % 9}.0,{at + 1}/7,{['Clay', 'Sand'][at % 3 > 0]},2024-01-{13 + at},{'ab'[at % 2]}" for at in range(9)]
ROWS = [row.replace(f"{at + 1}/7", repr((at + 1) / 7)) for at, row in enumerate(ROWS)]


def edited(rows, *edits, header=HEADER):
    project = Project(dataset_of("\n".join([header, *rows])))
    for edit in edits:
        project = with_edit(project, edit, project.dataset, UNWATCHED)
    return project


def reloaded(project, rows, header=HEADER):
    return on_table(project, table_of("\n".join([header, *rows])), None, UNWATCHED)


def changed(rows, row, at, cell):
    cells = rows[row].split(",")
    return [*rows[:row], ",".join([*cells[:at], cell, *cells[at + 1 :]]), *rows[row + 1 :]]


def cells(project):
    return [list(line) for line in zip(*(column.cells for column in project.dataset.table.columns), strict=True)]


def test_edits_find_their_rows_wherever_they_went_and_the_lost_are_listed():
    lines = [f"{at}.50,0{at},{'ab'[at % 2]}" for at in range(8)]
    edits = Edit.fill([1, 2], 2, "c"), Edit.mark(Action.LEAVE_OUT, [7]), Edit.add(8, [0, 2], [["9", "a"]])
    later = [f"1,{line}" for line in reversed(lines) if line != lines[2]]
    new = reloaded(edited(lines, *edits, header="x,y,class"), later, "new,x,y,class")
    assert new.lost_rows == (2,) and new.dataset.table.left_out == {0} and new.dataset.roles.label == 3
    assert cells(new)[5:] == [["1", "1.50", "01", "c"], ["1", "0.50", "00", "a"], ["", "9", "", "a"]]
    assert "in the old one: 3." in str(new.notices()[0])


RESPELLINGS = {
    "6 for 6.0": lambda row: row.replace(".0,", ","),
    "fewer digits": lambda row: ",".join([row[:3], f"{float(row.split(',')[1]):.13g}", *row.split(",")[2:]]),
    "semicolons and decimal commas": lambda row: row.replace(",", ";").replace(".", ","),
    "capitals and spaces": lambda row: row.replace("Sand", " SAND "),
    "other dates": lambda row: row.replace("2024-01-", "1/")[:-2] + "/2024" + row[-2:],
}


@pytest.mark.parametrize("name", RESPELLINGS)
def test_a_file_that_only_spells_its_cells_otherwise_keeps_every_edit(name):
    old = edited(ROWS, Edit.fill([2], 0, "77"), Edit.fill([3], 4, "c"), Edit.mark(Action.LEAVE_OUT, [6]))
    rows = list(map(RESPELLINGS[name], reversed(ROWS)))
    new = reloaded(old, rows, HEADER.replace(",", ";") if ";" in rows[0] else HEADER)
    assert rows != ROWS[::-1] and (new.lost_rows, new.conflicts) == ((), ())
    assert [edit.rows for edit in new.dataset.table.edits] == [(6,), (5,), (2,)]


def test_long_numbers_that_differ_in_their_last_digit_are_different_rows():
    rows = [f"1234567890123456789{at},{at % 2}.5,{'ab'[at % 2]}" for at in range(6)]
    old = edited(rows, Edit.mark(Action.LEAVE_OUT, [0]), header="account_no,x,class")
    assert reloaded(old, rows[::-1], "account_no,x,class").dataset.table.left_out == {5}


def test_a_new_row_does_not_inherit_the_edit_of_a_like_row_whose_id_is_gone():
    rows = [f"P{at},{at}.5,{'ab'[at % 2]}" for at in range(6)]
    old = edited(rows, Edit.mark(Action.LEAVE_OUT, [5]), header="id,x,class")
    new = reloaded(old, changed(rows, 5, 0, "Q9"), "id,x,class")
    assert (new.lost_rows, new.dataset.table.left_out) == ((5,), frozenset())


def test_a_row_whose_other_cell_the_file_corrects_keeps_its_edit():
    new = reloaded(edited(ROWS, Edit.fill([4], 4, "c")), changed(ROWS, 4, 0, "3.25")[1:])
    assert (cells(new)[3][0], cells(new)[3][4], new.lost_rows, new.conflicts) == ("3.25", "c", (), ())


def test_an_edit_in_a_column_that_is_gone_is_reported():
    later = [row[: row.index(",2024")] + row[-2:] for row in ROWS]
    assert reloaded(edited(ROWS, Edit.fill([1], 3, "2020-01-01")), later, "x,y,kind,class").lost_rows == (1,)


@pytest.mark.parametrize(("theirs", "conflicts"), [("8.5", ((6, 0),)), ("77.0", ()), ("1", ())])
def test_a_cell_that_both_have_changed_is_a_conflict_unless_they_agree(theirs, conflicts):
    # Between them the edits touch every column, and the first row's class does not tell it from the others.
    old = edited(ROWS, Edit.fill([2], 0, "77"), *(Edit.fill([at + 3], at, "") for at in (1, 2, 3)))
    new = reloaded(old, changed(ROWS, 2, 0, theirs)[::-1])
    assert (new.conflicts, new.lost_rows, cells(new)[6][0]) == (conflicts, (), "77")


def test_a_changed_row_is_not_taken_for_its_copy():
    rows = [*ROWS, ROWS[2]]
    new = reloaded(edited(rows, Edit.fill([2], 0, "77")), changed(rows, 2, 0, "8.5"))
    assert new.conflicts == ((2, 0),)


def test_a_conflict_outlasts_a_save_and_a_reload_until_it_is_settled(tmp_path):
    later = changed(changed(ROWS, 2, 4, "d"), 5, 4, "d")
    save_project(reloaded(edited(ROWS, Edit.fill([2, 5, 7], 4, "c")), later), tmp_path / "work.knn")
    project = reloaded(load_project(tmp_path / "work.knn"), later)
    assert project.conflicts == ((2, 4), (5, 4))
    assert "row 3, you set class to “c”, and the file has changed it to “d”" in str(project.notices()[0])
    for cell, keep_edit in (((2, 4), False), ((5, 4), True)):
        project = with_conflicts_settled(project, [cell], keep_edit, project.dataset, UNWATCHED)
    assert [cells(project)[row][4] for row in (2, 5, 7)] == ["d", "c", "c"]
    assert reloaded(project, later).conflicts == () and project.dataset.table.edits == (Edit.fill([5, 7], 4, "c"),)


def test_an_edit_made_on_the_table_before_follows_its_row_and_may_conflict():
    old = edited(ROWS)
    new = with_edit(reloaded(old, changed(ROWS, 1, 0, "2.5")[::-1]), Edit.fill([1], 0, "77"), old.dataset, UNWATCHED)
    assert (cells(new)[7][0], new.conflicts) == ("77", ((7, 0),))


def test_a_second_file_stays_matched_as_it_was_by_hand():
    old, second = edited(ROWS), table_of("first,second,kind\n1,2,Clay\n3,4,Sand\n")
    old = with_second(old, SecondFile(second, (1, 0, 2, None, None)), False, old.dataset, UNWATCHED)
    new = reloaded(old, [f"9,{row}" for row in ROWS], f"new,{HEADER}")
    assert new.dataset.second.matches == (None, 1, 0, 2, None, None)
