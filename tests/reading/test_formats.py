"""Files as people really have them. Each must give the cells of the clean table."""

import gzip
import io
import json
import zipfile
from datetime import time, timedelta

import numpy as np
import openpyxl
import pytest
from arro3.core import Array, DataType, Table
from arro3.io import write_parquet

from knn_gui import limits
from knn_gui.data.building import build_dataset
from knn_gui.data.guessing import guess_roles, label_candidates, label_rivals
from knn_gui.data.matching import match_columns
from knn_gui.data.values.dates import read_days
from knn_gui.messages import Code, Refusal
from knn_gui.reading.reader import parse_table
from knn_gui.reading.source import library_faults
from tests.tables import cells, codes, dataset_of, table_of

HEADER = ["size", "depth", "kind"]
ROWS = [[1.5 + at, 20 - at * 1.25, "ab"[at % 2]] for at in range(12)]


def as_text(rows):
    return "".join(",".join(f"{cell:g}" if isinstance(cell, float) else cell for cell in row) + "\n" for row in rows)


def workbook(rows, change=lambda sheet: None):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save(content)
    return content.getvalue()


def parquet():
    types, content = (DataType.float64(), DataType.float64(), DataType.string()), io.BytesIO()
    columns = [Array(list(column), kind) for column, kind in zip(zip(*ROWS, strict=True), types, strict=True)]
    write_parquet(Table.from_arrays(columns, names=HEADER), content)
    return content.getvalue()


def zipped(**members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return content.getvalue()


def open_document(**sheets):
    def cell(value):
        if isinstance(value, float):
            return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'

    def sheet(name, rows):
        lines = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
        return f'<table:table table:name="{name}">{lines}</table:table>'

    body = "".join(sheet(name, rows) for name, rows in sheets.items())
    return zipped(
        **{
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f"<office:document-content>{body}</office:document-content>",
        }
    )


CLEAN = as_text([HEADER, *ROWS])
RECORDS = [
    dict(zip(HEADER, [float(f"{cell:g}") if cell % 1 else int(cell) for cell in row[:2]] + row[2:], strict=True))
    for row in ROWS
]


@pytest.mark.parametrize(
    "content",
    [
        parquet(),
        gzip.compress(workbook([HEADER, *ROWS])),
        zipped(README="About", table=CLEAN, **{"plot.png": ""}),
        "\n".join(map(json.dumps, RECORDS)),
        json.dumps({"total": 12, "data": RECORDS}, indent=1),
        CLEAN + "Mean,7,\nSD,3.6,\nMax,12.5,\n",
        workbook([HEADER, ["numeric", "n", "categorical"], [None, None, "class"], *ROWS]),
        workbook([HEADER, *ROWS], lambda sheet: sheet.cell(5000, 2, 7)),
        workbook([HEADER, *ROWS], lambda sheet: sheet.cell(3, 16_384, "x")),
        workbook([["A title"], HEADER, *ROWS], lambda sheet: sheet.merge_cells("A1:C1")),
        open_document(data=[HEADER, *ROWS]),
        open_document(cover=[["A title"]], data=[HEADER, *ROWS]),
    ],
    ids=range(12),
)
def test_the_same_cells(content):
    assert cells(table_of(content)) == cells(table_of(CLEAN))


@pytest.mark.parametrize("word", ["ND", ".", "<0.5", "5+", "lost"])
@pytest.mark.parametrize("header", [None, True])
def test_a_word_in_the_first_row_costs_neither_the_header_nor_the_row(word, header):
    table = table_of(as_text([HEADER, [word, 3.5, "a"], *ROWS]), header=header)
    assert (table.names, len(table)) == (HEADER, 13)


def test_total_rows_can_be_kept_and_a_class_called_average_stays():
    assert len(table_of(CLEAN + "84,157.5,Total\n", keep_totals=True)) == 13 == len(table_of(CLEAN + "2,9,average\n"))
    assert len(table_of(CLEAN + "7,13.1,average\n")) == 12


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (b"$FL2@(#) IBM SPSS", "SPSS"),
        (b"<stata_dta><header>", "Stata"),
        (gzip.compress(b"X\n\0\0\0\3"), "write.csv"),
        (b"MATLAB 5.0 MAT-file", "MATLAB"),
        (zipped(one=CLEAN, two=CLEAN), "one, two"),
        (gzip.compress(CLEAN.encode())[:-20], "damaged"),
        (parquet()[:-30], "Parquet"),
        (b'[{"a": 1},\n{"a": }]', "Line 2"),
        (workbook([HEADER, *ROWS], lambda sheet: sheet.cell(1_048_576, 16_384, "x")), "XFD1048576"),
    ],
    ids=range(9),
)
def test_a_refusal_names_its_cause(content, named):
    with pytest.raises(Refusal) as refusal:
        table_of(content)
    assert named in str(refusal.value.message)


def test_the_size_limit_holds_for_what_is_unpacked(monkeypatch):
    monkeypatch.setattr(limits, "MEGABYTES", 1)
    with pytest.raises(Refusal, match="past the limit"):
        table_of(gzip.compress(b"1,a\n" * 2_000_000))


def test_a_panic_is_a_refusal():
    with pytest.raises(Refusal, match="workbook is damaged"), library_faults(Code.BAD_WORKBOOK):
        raise type("PanicException", (BaseException,), {})


def test_times_durations_and_month_names():
    table = table_of(
        workbook([["at", "took", "kind"], *([time(at, 30), timedelta(hours=20 + at), "ab"[at % 2]] for at in range(8))])
    )
    for column in table.columns[:2]:
        assert np.diff(read_days(list(column.cells))) == pytest.approx(1 / 24)
    assert read_days(["Mar 1 2024", "2 March 2024", "03-Mar-24"]).tolist() == [19783, 19784, 19785]
    assert read_days(["Mar-24", "Jan-25"]) is None


def test_arffs_date_format_settles_day_and_month():
    table = table_of(
        "@relation r\n@attribute day date 'dd/MM/yyyy'\n@attribute class {a,b}\n@data\n01/02/1970,a\n02/01/1970,b\n"
    )
    assert build_dataset(table, guess_roles(table).with_use([0], True)).features[0].values[:].tolist() == [31, 1]


def test_codes_that_would_merge_and_missing_categories_get_notices():
    dataset = dataset_of(
        "code,color,class\n"
        + "".join(f"{('01', '1', '001')[at % 3]},{('red', 'blue', '')[at % 3]},{at % 2}\n" for at in range(12))
    )
    assert {Code.CODES_KEPT_APART, Code.MISSING_CATEGORIES} <= set(codes(dataset.notices))


def test_a_second_file_shares_the_marks_and_may_spell_true_as_1():
    first = table_of(
        "x,class\n" + "".join(f"{at},{('FALSE', 'TRUE')[at % 2]}\n" for at in range(2, 30, 3)), missing="-999"
    )
    roles = guess_roles(first)
    dataset = build_dataset(
        first, roles, match_columns(first, roles, parse_table("2.csv", b"x,class\n-999.0,1\n4,0\n", first=first))
    )
    assert dataset.labels[-2:].tolist() == [1, 0] and np.isnan(dataset.features[0].values[-2])
    assert list(parse_table("2.csv", b"x\n2,5\n3,5\n", first=first).columns[0].numbers.values) == [2.5, 3.5]


def test_an_unclear_class_column_has_rivals_and_a_clear_one_none():
    table = table_of(
        "hours,left,sales,salary\n" + "".join(f"{at}.5,{at % 2},d{at % 5},s{at % 3}\n" for at in range(40))
    )
    assert label_candidates(table) == [3, 1, 2] and label_rivals(table, guess_roles(table)) == [1, 2]
    clear = table_of(CLEAN)
    assert label_rivals(clear, guess_roles(clear)) == []
