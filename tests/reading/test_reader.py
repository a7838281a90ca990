import io

import numpy as np
import openpyxl
import pytest

from knn_gui import limits
from knn_gui.data.table import Kind
from knn_gui.messages import Code, Refusal
from knn_gui.reading.reader import read_table
from knn_gui.work import Stopped, Work
from tests.tables import codes, dataset_of, table_of

HEADER = ["width", "height", "kind"]
ROWS = [["1.5", "20.25", "cat"], ["2.5", "31.5", "dog"], ["3.75", "8.5", "cat"], ["4.25", "17.75", "dog"]]


def text(separator=",", rows=(HEADER, *ROWS), end="\n"):
    return "".join(separator.join(row) + end for row in rows)


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


AS_NUMBERS = [HEADER, *([float(one), float(other), kind] for one, other, kind in ROWS)]
SAVED_WAYS = {
    "comma": text(),
    "semicolon": text(";"),
    "tab": text("\t"),
    "bar": text("|"),
    "space": text(" "),
    "comma and space": text(", "),
    "aligned": "".join(f"{one:>8}{other:>9}   {kind}\n" for one, other, kind in (HEADER, *ROWS)),
    "decimal commas": text(";").replace(".", ","),
    "quoted": text(rows=[[f'"{cell}"' for cell in row] for row in (HEADER, *ROWS)]),
    "Windows line ends": text(end="\r\n"),
    "old Mac line ends": text(end="\r"),
    "no last line end": text().rstrip(),
    "title": "Pets of 2024\n\n" + text(),
    "title with separators": "Pets,,\n,,\n" + text(),
    "empty rows": text(end="\n,,\n\n"),
    "trailing separators": text(end=",\n"),
    "separator hint": "sep=;\n" + text(";"),
    "byte-order mark": text().encode("utf-8-sig"),
    "UTF-16": text("\t").encode("utf-16"),
    "xlsx": workbook(pets=AS_NUMBERS),
    "xlsx with a cover sheet": workbook(cover=[["Pets"]], pets=[["Pets of 2024"], [], *AS_NUMBERS]),
    "ARFF": "@relation pets\n@attribute width real\n@attribute height real\n@attribute kind {cat,dog}\n@data\n"
    + text(rows=ROWS),
    "Orange": text("\t", [HEADER, ["continuous", "continuous", "discrete"], ["", "", "class"], *ROWS]),
}


@pytest.mark.parametrize("way", SAVED_WAYS)
def test_every_way_of_saving_gives_the_same_table(way):
    dataset = dataset_of(SAVED_WAYS[way])
    assert [feature.name for feature in dataset.features] == ["width", "height"]
    assert dataset.values(dataset.labelled).tolist() == [row[:2] for row in AS_NUMBERS[1:]]
    assert [dataset.classes[label] for label in dataset.labels] == ["cat", "dog", "cat", "dog"]


def test_the_first_row_of_a_headerless_file_is_data():
    table = table_of(text(rows=ROWS))
    assert (len(table), table.reading.header) == (4, False)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.50", "12.25", "1,000,000.00"], [1234.5, 12.25, 1e6]),
        (["1.234,50", "12,25", "-3,5"], [1234.5, 12.25, -3.5]),
        (["$5.00", "$1,200.50", "-$3.00"], [5, 1200.5, -3]),
        (["12%", "7.5%", "100%"], [12, 7.5, 100]),
        (["5.1 cm", "4.7cm", "-12 cm"], [5.1, 4.7, -12]),
        (["1.200 m²", "85,5 m²", "90"], [1200, 85.5, 90]),
        (["25岁", "NA", "31岁"], [25, np.nan, 31]),
        ([".28", "1e-3", "+4"], [0.28, 0.001, 4]),
        (["1", "NA", "#DIV/0!"], [1, np.nan, np.nan]),
    ],
)
def test_numbers_as_people_write_them(cells, values):
    column = table_of(text(";", [["amount", "class"], *zip(cells, "aba", strict=True)])).columns[0]
    assert column.kind is Kind.NUMBER
    np.testing.assert_array_equal(column.numbers.values, values)


def test_a_workbook_s_own_numbers_keep_their_value_beside_numbers_typed_as_text():
    rows = [["1,5", "1.065", "2,5", "a"], ["2,25", 980, 1.065, "b"], ["3,5", "1.480", "1,250", "a"]]
    table = table_of(workbook(sheet=[["rate", "typed", "mixed", "class"], *rows]))
    assert [column.numbers.values.tolist() for column in table.columns[1:3]] == [[1065, 980, 1480], [2.5, 1.065, 1250]]
    assert "1,250" in str(table.notices[0])


def test_a_no_break_space_is_a_space():
    assert dataset_of("x,class\n1.5,big cat\n2.5,big\xa0cat\n4.5,dog\n").classes == ("big cat", "dog")


def test_a_cell_in_another_unit_is_converted_and_ordinals_stay_text():
    rows = [[f"{row + 2} kg", ["1st", "2nd", "3rd"][row % 3], "ab"[row % 2]] for row in range(9)]
    dataset = dataset_of(text(rows=[["mass", "place", "class"], *rows, ["500 g", "1st", "a"]]))
    mass, place = dataset.features
    np.testing.assert_array_equal(mass.values, [*range(2, 11), 0.5])
    assert Code.CONVERTED in codes(dataset.notices) and place.is_category


def test_a_number_that_reads_two_ways_is_pointed_out_and_can_be_settled():
    content = "amount\tclass\n1,234\ta\n2,500\tb\n3,750\ta\n"
    assert Code.UNSURE_DECIMAL in codes(table_of(content).notices)
    assert table_of(content, decimal=",").columns[0].numbers.values[0] == 1.234
    assert table_of(content, decimal=".").columns[0].numbers.values[0] == 1234


def test_a_header_one_name_short_leaves_the_first_column_unnamed():
    table = table_of(text(rows=[HEADER[:2], *([kind, one, other] for one, other, kind in ROWS)]))
    assert table.names[1:] == HEADER[:2]
    assert Code.HEADER_SHORT in codes(table.notices)


def test_a_sheet_can_be_chosen():
    content = workbook(pets=AS_NUMBERS, other=[["size", "class"], [1, 1], [2, 2.5]])
    assert Code.OTHER_SHEETS in codes(table_of(content).notices)
    assert dataset_of(content, sheet="Other").classes == ("1", "2.5")


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b"", Code.EMPTY),
        (b" \n\n", Code.EMPTY),
        (bytes(range(256)) * 4, Code.BINARY),
        (b"PK\x03\x04 not a workbook", Code.BAD_WORKBOOK),
        ("size~class\n1~a\n2~b\n", Code.ONE_COLUMN),
        ("size\n1\n2\n", Code.NOTHING_TO_PREDICT),
        ("size,class\n1,a\n2,a\n", Code.ONE_CLASS),
        (text() + "1,2,cat,7\n" + text(rows=ROWS), Code.LONG_LINE),
        (",".join(["1"] * (limits.COLUMNS + 1)) + "\n", Code.TOO_MANY_COLUMNS),
        ("size,class\n" + "".join(f"{at % 7},c{at}\n" for at in range(1001)), Code.TOO_MANY_CLASSES),
        ("size,class\n" + "1,a\n" * 1_200_000, Code.TOO_MANY_ROWS),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_refusals_name_their_cause(content, code):
    with pytest.raises(Refusal) as refusal:
        dataset_of(content).check_learnable()
    assert refusal.value.message.code is code


def test_a_file_past_the_size_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(limits.MEGABYTES * 1_000_000 + 1)
    with pytest.raises(Refusal) as refusal:
        read_table(tmp_path / "huge.csv")
    assert "500 MB" in str(refusal.value.message)


def test_reading_reports_progress_and_can_be_stopped(tmp_path):
    (tmp_path / "big.csv").write_text(text(rows=[HEADER, *ROWS * 20_000]))
    shares = []

    def progress(share):
        shares.append(share or 0)
        if shares[-1] > 0.2:
            raise Stopped

    with pytest.raises(Stopped):
        read_table(tmp_path / "big.csv", work=Work(progress))
    assert len(shares) > 1 and shares[-1] < 0.5


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("pair", [("élevé", "été"), ("да", "нет"), ("✓", "✗"), ("€5", "£3")])
def test_unicode_that_could_pass_for_another_encoding(pair, encoding):
    text = "size,kind\n" + "".join(f"{1.3 * at:.1f},{pair[at % 2]}\n" for at in range(200))
    assert list(table_of(text.encode(encoding)).columns[1].cells) == list(pair) * 100
