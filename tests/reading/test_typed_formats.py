"""JSON, Parquet and arrays, whose values have types and may be nested."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest
from arro3.core import Array, DataType, Field, Table, fixed_size_list_array, list_array, struct_array
from arro3.io import write_parquet

from knn_gui import limits
from knn_gui.messages import Code
from knn_gui.reading.reader import parse_table, read_table
from tests.tables import cells, codes, refusal_of

COLUMNS = {"price": [3.5, 4.5, 7.5, 8.5], "rooms": [1, 2, 4, 3], "kind": ["flat", "flat", "house", "house"]}
ROWS = [list(COLUMNS), *([str(cell) for cell in row] for row in zip(*COLUMNS.values(), strict=True))]


def of_json(document, first=None):
    return parse_table("t.json", json.dumps(document).encode(), first=first)


def halves(**more):
    return [{**more, **{name: items[part] for name, items in COLUMNS.items()}} for part in (slice(1), slice(1, 4))]


@pytest.mark.parametrize(
    "document",
    [[COLUMNS], {"version": 2, "data": COLUMNS}, halves(), ROWS, {"rows": ROWS, "count": 4}],
    ids=range(5),
)
def test_json_by_columns_or_rows(document):
    assert cells(of_json(document)) == ROWS


@pytest.mark.parametrize("document", [{"town": "Ely", **COLUMNS}, halves(town="Ely")], ids=["one", "several"])
def test_the_items_of_parallel_lists_are_rows(document):
    assert cells(of_json(document)) == [["town", *ROWS[0]], *(["Ely", *row] for row in ROWS[1:])]


@pytest.mark.parametrize("cut", [1, 2])
def test_a_record_for_each_class_holds_its_rows(cut):
    parts = {"flat": slice(cut), "house": slice(cut, 4)}
    table = of_json(
        [
            {"price": COLUMNS["price"][part], "rooms": COLUMNS["rooms"][part], "class": kind}
            for kind, part in parts.items()
        ]
    )
    assert cells(table)[1:] == [[*row[:2], "flat" if at < cut else "house"] for at, row in enumerate(ROWS[1:])]


@pytest.mark.parametrize("orient", ["columns", "index", "split"])
def test_pandas_index_is_kept_where_it_names_the_rows(orient):
    frame = pd.DataFrame({"a": [1, 2, 3], "b": [4, 5, 6]}, index=["x", "y", "z"])
    table = parse_table("t.json", frame.to_json(orient=orient).encode())
    assert cells(table) == [["index", "a", "b"], ["x", "1", "4"], ["y", "2", "5"], ["z", "3", "6"]]


def test_lists_beside_a_class_are_vectors_and_so_is_a_single_new_record():
    first = of_json([{"x": [at, 1], "y": [2, at], "tags": ["a"] * at, "label": at % 2} for at in range(4)])
    assert first.names == ["x.1", "x.2", "y.1", "y.2", "label"]
    assert first.notices == (Code.LISTS_AS_VECTORS(columns=["x", "y"]), Code.UNUSABLE_COLUMNS(columns=["tags"]))
    assert cells(of_json({"x": [5, 6], "y": [7, 8]}, first)) == [first.names[:4], ["5", "6", "7", "8"]]


@pytest.mark.parametrize("orient", ["list", "dict"])
def test_a_column_of_vectors_in_both_files(orient):
    first = of_json(pd.DataFrame({"X": [[1, 2], [3, 4]], "y": [0, 1]}).to_dict(orient))
    second = of_json(pd.DataFrame({"X": [[5, 6], [7, 8]]}).to_dict(orient), first)
    assert first.names == ["X.1", "X.2", "y"] and cells(second) == [["X.1", "X.2"], ["5", "6"], ["7", "8"]]


def test_columns_by_index_may_lack_a_key_and_have_a_note_beside_them():
    columns = pd.DataFrame(COLUMNS).to_dict()
    del columns["price"][0]
    assert cells(of_json({**columns, "note": "checked"})) == [ROWS[0], ["", *ROWS[1][1:]], *ROWS[2:]]


def test_a_list_that_turns_ragged_late_and_a_field_that_comes_late():
    records = [{"a": at, "list": [1, 2], "b": None} for at in range(2500)] + [{"a": 1, "list": [1], "b": {"c": "x"}}]
    table = of_json(records)
    assert table.names == ["a", "b.c"] and list(table.columns[1].cells) == [""] * 2500 + ["x"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (json.dumps({"town": "Ely", "price": [1, 2, 3], "kind": ["a", "b"]}), "price (3), kind (2)"),
        (json.dumps({"train": [{"a": 1}], "test": [{"a": 2}]}), "several tables: train, test"),
        ("[" * 100_000, f"limit of {limits.NESTING} levels"),
        (2 * ('{"b":1,"a":' + '{"a":' * 40 + "1" + "}" * 41), f"limit of {limits.NESTING} levels"),
        ("[1, 2]", "holds no table"),
    ],
    ids=range(5),
)
def test_json_that_is_refused_names_the_cause(text, said):
    assert said in str(refusal_of(parse_table, "t.json", text.encode()))


def saved(path, **columns):
    path.parent.mkdir(parents=True, exist_ok=True)
    write_parquet(Table.from_pydict(columns), str(path))
    return path


def floats(*values):
    return Array(np.array(values, np.float32))


def test_parquet_keeps_no_repr_and_shows_float32_as_it_was_meant(tmp_path):
    path = saved(
        tmp_path / "t.parquet",
        size=floats(0.13, 1),
        vector=list_array(Array(np.array([0, 2, 4], np.int32)), floats(0.1, 0.2, 0.3, 0.4)),
        fixed=fixed_size_list_array(floats(0.7, 1e-8), 1),
        point=struct_array([floats(1.1, 2.2)], fields=[Field("x", DataType.float32())]),
        ragged=list_array(Array(np.array([0, 1, 3], np.int32)), floats(1, 2, 3)),
        image=Array([b"\x89PNG\0", b"\xff\xd8"], DataType.binary()),
        kind=Array([b"cat", "bébé".encode()], DataType.binary()),
    )
    table = read_table(path)
    assert cells(table) == [
        ["size", "vector.1", "vector.2", "fixed.1", "point.x", "kind"],
        ["0.13", "0.1", "0.2", "0.7", "1.1", "cat"],
        ["1", "0.3", "0.4", "1e-08", "2.2", "bébé"],
    ]
    assert Code.UNUSABLE_COLUMNS(columns=["ragged", "image"]) in table.notices


def test_parquet_columns_of_one_name_and_empty_bytes(tmp_path):
    columns = [floats(1, 2), floats(3, 4), Array([b"", b"a"], DataType.binary())]
    write_parquet(Table.from_arrays(columns, names=["x", "x", "kind"]), str(tmp_path / "t.parquet"))
    assert cells(read_table(tmp_path / "t.parquet")) == [["x", "x (2)", "kind"], ["1", "3", ""], ["2", "4", "a"]]


@pytest.mark.parametrize("zipped", [False, True])
def test_a_folder_of_parts_is_one_table_with_the_column_that_it_was_split_by(tmp_path, zipped):
    for number, kind in ((2, "big%20oak"), (10, "big%20oak"), (1, "ash")):
        saved(tmp_path / "trees" / f"kind={kind}" / f"part-{number}.parquet", size=floats(number))
    (tmp_path / "trees" / "_SUCCESS").touch()
    table = read_table(
        tmp_path / (shutil.make_archive(tmp_path / "t", "zip", tmp_path, "trees") if zipped else "trees")
    )
    assert cells(table) == [["size", "kind"], ["1", "ash"], ["2", "big oak"], ["10", "big oak"]]
    assert codes(table.notices) == [Code.JOINED_PARTS]


def test_a_folder_of_other_things_is_refused_with_the_cause(tmp_path):
    (tmp_path / "t.csv").write_text("a,b")
    assert "t.csv" in str(refusal_of(read_table, tmp_path))
    saved(tmp_path / "a.parquet", size=floats(1))
    saved(tmp_path / "b.parquet", mass=floats(1))
    assert refusal_of(read_table, tmp_path) == Code.PARTS_DIFFER(file="b.parquet", other="a.parquet")


POINTS = np.array([[0.13, 1, 2], [0.5, 3, 4], [0.25, 5, 6]], np.float32)
LABELS = [2, 0, 1]


@pytest.mark.parametrize("labels", [np.array(LABELS), np.eye(3)[LABELS], np.eye(4, dtype=bool)[LABELS]], ids=range(3))
@pytest.mark.parametrize("way", ["named", "unnamed", "beside"])
def test_labels_may_be_one_hot_and_may_come_first(tmp_path, labels, way):
    np.savez(tmp_path / "named.npz", y=labels, X=POINTS)
    np.savez(tmp_path / "unnamed.npz", labels, POINTS)
    np.save(tmp_path / "X.npy", POINTS)
    np.save(tmp_path / "y.npy", labels)
    table = read_table(tmp_path / ("X.npy" if way == "beside" else f"{way}.npz"))
    assert [(row[0], row[-1]) for row in cells(table)] == [("x1", "class"), ("0.13", "2"), ("0.5", "0"), ("0.25", "1")]


def test_several_labels_for_a_row_are_refused(tmp_path):
    np.savez(tmp_path / "t.npz", y=np.ones((3, 2)), X=POINTS)
    assert refusal_of(read_table, tmp_path / "t.npz").code is Code.NOT_ONE_LABEL
