from dataclasses import replace

import numpy as np
import pytest

from knn_gui.data.building import build_dataset
from knn_gui.data.matching import match_columns
from knn_gui.data.table import Kind
from knn_gui.data.values.categories import NONE
from knn_gui.messages import Code, Refusal
from tests.tables import codes, dataset_of, table_of

FIRST = "Width,Height,class\n1,10,a\n2,20,b\n4,30,a\n"


def with_second(text, first=FIRST):
    dataset = dataset_of(first)
    return build_dataset(dataset.table, dataset.roles, match_columns(dataset.table, dataset.roles, table_of(text)))


def test_class_names_stay_as_written():
    names = ["01", "1", "1.10", "NA", "None"]
    dataset = dataset_of("size,class\n" + "".join(f"{at * at}, {name} \n" for at, name in enumerate(names)))
    assert [dataset.classes[label] for label in dataset.labels] == names


def test_letter_case_is_merged_with_a_notice_and_a_way_back():
    dataset = dataset_of("size,class\n1,Yes\n5,yes\n3,Yes\n9,Not\n")
    assert set(dataset.classes) == {"Yes", "Not"} and Code.MERGED_CASE in codes(dataset.notices)
    assert len(build_dataset(dataset.table, replace(dataset.roles, keep_case=True)).classes) == 3


def test_short_codes_keep_their_case():
    assert len(dataset_of("size,class\n1,Aa\n5,AA\n3,aa\n").classes) == 3


def test_rows_without_a_class_do_not_train():
    dataset = dataset_of("size,class\n1,a\n5,\n3,b\n9,?\n")
    assert (dataset.labelled.tolist(), dataset.new_rows.tolist()) == ([0, 2], [1, 3])


def test_ids_counters_dates_and_unique_text_are_left_out_but_measurements_are_not():
    lines = [
        f"{at + 1},{9000 - 7 * at},name {at},2024-01-{at + 1:02},,{at * 1.37:.2f},{'ab'[at % 2]}" for at in range(25)
    ]
    dataset = dataset_of("\n".join(["n,customer id,who,when,nothing,mass,class", *lines]))
    assert [feature.name for feature in dataset.features] == ["mass"]
    left_out = {Code.LEFT_OUT_COUNTER, Code.LEFT_OUT_ID, Code.LEFT_OUT_UNIQUE, Code.LEFT_OUT_DATES, Code.LEFT_OUT_EMPTY}
    assert left_out <= set(codes(dataset.notices))
    dates = build_dataset(dataset.table, dataset.roles.with_use([3], True)).features[0]
    assert dates.kind is Kind.DATE and np.diff(dates.values).tolist() == [1] * 24


def test_stray_words_are_missing_numbers_and_are_reported_with_their_rows():
    dataset = dataset_of(
        "size,class\n" + "".join(f"{'oops' if at == 4 else at * 1.5},{'ab'[at % 2]}\n" for at in range(12))
    )
    assert np.flatnonzero(np.isnan(dataset.features[0].values)).tolist() == [4]
    assert next(each for each in dataset.notices if each.code is Code.STRAY_WORDS).values["rows"] == [5]


def test_a_second_file_is_matched_by_name_whatever_its_case_order_and_separator():
    dataset = with_second(" height ;note;WIDTH\n15,5;x;3,5\n25,5;y;1,5\n")
    assert dataset.values(dataset.new_rows).tolist() == [[3.5, 15.5], [1.5, 25.5]]
    assert dataset.labels[dataset.new_rows].tolist() == [NONE, NONE]


def test_a_second_file_without_a_header_is_matched_by_position_with_a_notice():
    dataset = with_second("3,15\n1,25\n")
    assert dataset.values(dataset.new_rows).tolist() == [[3, 15], [1, 25]]
    assert Code.BY_POSITION in codes(dataset.notices)


def test_a_missing_column_is_refused_by_name():
    with pytest.raises(Refusal) as refusal:
        with_second("Width,depth\n3,15\n1,25\n")
    assert "Height" in str(refusal.value.message)


@pytest.mark.parametrize("twin", ["big cat.", "big  cat", "ｂｉｇ cat"])
def test_names_that_only_look_alike_stay_apart_with_a_notice(twin):
    dataset = dataset_of(f"x,class\n1.5,big cat\n2.5,{twin}\n4.5,dog\n")
    [notice] = [notice for notice in dataset.notices if notice.code is Code.LOOKALIKE_CLASSES]
    assert len(dataset.classes) == 3 and " ".join(twin.split()) in str(notice) and "dog" not in str(notice)


@pytest.mark.parametrize(
    ("first", "second", "values", "converted"),
    [
        (["0.05", "0.3", "0.2"], ["25%"], [0.05, 0.3, 0.2, 0.25], True),
        (["5%", "30%", "20%"], ["0.25"], [5, 30, 20, 25], True),
        (["0.05", "30%", "0.2"], ["25%"], [0.05, 0.3, 0.2, 0.25], True),
        (["5", "30%", "20"], ["25%"], [5, 30, 20, 25], False),
        (["5%", "30%", "20%"], ["25"], [5, 30, 20, 25], False),
    ],
)
def test_percentages_and_fractions_come_to_one_scale(first, second, values, converted):
    def table(cells):
        return "rate,class\n" + "".join(f"{cell},{label}\n" for cell, label in zip(cells, "aba", strict=False))

    dataset = with_second(table(second), table(first))
    np.testing.assert_allclose(dataset.features[0].values, values)
    assert any("0.12" in str(notice) for notice in dataset.notices) == converted
