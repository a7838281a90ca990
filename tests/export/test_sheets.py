import csv
import errno
import os

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from knn_gui.export.sheets import Sheet, as_pasted, cleaned_sheet, write_sheet
from knn_gui.messages import Code, Refusal
from knn_gui.reading.reader import read_table
from tests.tables import link, table_of

FORMULAS = ["=1+1", "+A1", "-cmd|x", "@SUM(A1)", "\t=2"]


def test_csv_opens_in_excel_with_no_formula(tmp_path):
    write_sheet(tmp_path / "out.csv", Sheet(["=名称"], [[cell] for cell in [*FORMULAS, "-3.5"]], 6))
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row[0] for row in csv.reader(file)] == ["'=名称", *(f"'{cell}" for cell in FORMULAS), "-3.5"]
    assert as_pasted([["=1+1", "-2"]]) == "'=1+1\t-2\n"


def test_xlsx_keeps_text_as_text_and_numbers_as_numbers(tmp_path):
    table = table_of("code,size,class\n007,1.50,=1+1\n010,2,https://example.org\n")
    write_sheet(tmp_path / "out.xlsx", cleaned_sheet(table))
    cells = list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.iter_rows(min_row=2))
    assert [(cell.value, cell.data_type) for cell in cells[0]] == [("007", "s"), (1.5, "n"), ("=1+1", "s")]
    assert cells[1][2].hyperlink is None


def test_an_input_is_not_overwritten_even_through_a_link(tmp_path):
    (source := tmp_path / "in.csv").write_text("mine")
    link(tmp_path / "link.csv", source)
    with pytest.raises(Refusal) as refusal:
        write_sheet(tmp_path / "link.csv", Sheet(["a"], [], 0), [source])
    assert (refusal.value.message.code, source.read_text()) == (Code.OVERWRITES_INPUT, "mine")


@pytest.mark.parametrize(("number", "cause"), [(errno.ENOSPC, "disk is full"), (errno.EROFS, "permission")])
@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_a_failed_write_loses_nothing(tmp_path, monkeypatch, name, number, cause):
    def fail(_descriptor):
        raise OSError(number, os.strerror(number))

    (tmp_path / name).write_text("earlier")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(Refusal) as refusal:
        write_sheet(tmp_path / name, Sheet(["a"], [["b"]], 1))
    assert cause in str(refusal.value.message)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "earlier")]


@given(
    rows=st.lists(st.tuples(st.integers(-(10**6), 10**6), st.text('a瓜,;"\n <', max_size=5)), min_size=2, max_size=12),
    suffix=st.sampled_from([".csv", ".xlsx"]),
)
def test_an_export_reads_back(tmp_path, rows, suffix):
    rows = [(number / 16, f"k{name}k") for number, name in rows]
    write_sheet(tmp_path / f"out{suffix}", Sheet(["size", "class"], rows, len(rows)))
    size, kind = read_table(tmp_path / f"out{suffix}").columns
    assert list(zip(size.numbers.values, kind.cells, strict=True)) == rows
