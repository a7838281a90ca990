import pytest

from knn_gui.data.building import build_dataset
from knn_gui.data.guessing import guess_roles
from knn_gui.learning.view.rows import rows_named
from knn_gui.reading.reader import read_table
from tests.tables import dataset_of, photo_folder, table_of, with_second


def table(header, *cells):
    return "\n".join(
        [
            f"{header},x,class",
            *(
                ",".join([*(cell.format(at=at, big=9000 + 7 * at) for cell in cells), f"{at % 7}.5", "ab"[at % 2]])
                for at in range(30)
            ),
        ]
    )


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (table("id", "{big}"), "9007"),
        (table("PassengerId,Name", "{big}", "Mr X{at}"), "Mr X1"),
        (table("code", "c{big}"), "c9007"),
        (table("Title,ID", "Mr", "{big}"), "9007"),
        (table("Unnamed: 0", "{at}"), ""),
        (table("income", "{big}"), ""),
        (table("patient_id", "7"), ""),
    ],
)
def test_the_column_that_names_the_rows_is_guessed(text, name):
    assert dataset_of(text).name(1) == name


def test_a_picture_goes_by_its_file(tmp_path):
    pictures = read_table(photo_folder(tmp_path / "photos"))
    assert build_dataset(pictures, guess_roles(pictures)).name(0) == "0.png"


def test_a_second_file_has_names_of_its_own():
    assert with_second(table_of(table("id", "{big}")), "x,ID\n1,77\n2,78\n").name(31) == "78"
    assert with_second(table_of(table("income", "{big}")), "x,income,name\n1,5,Ann\n2,6,Bo\n").name(31) == "Bo"


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("9007", [1]),
        ("ID 9007", [1]),
        ("902", [3, 4]),
        ("row 12", [11]),
        ("14", [13, 2, 20]),
        ("6.5", [6, 13, 20]),
        ("zz", []),
    ],
)
def test_a_row_is_found_by_its_name_before_its_number_or_any_cell(text, rows):
    assert rows_named(dataset_of(table("id", "{big}")), text, 3) == rows
