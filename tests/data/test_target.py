"""Classes or a number: which column, as what, and how its cells are read."""

import numpy as np
import pytest

from knn_gui.data.building import build_dataset
from knn_gui.data.guessing import guess_roles
from knn_gui.data.roles import Task
from knn_gui.data.target import NumberTarget, proposed_cuts
from knn_gui.messages import Code
from tests.tables import codes, dataset_of, refusal_of, table_of, with_second

RANDOM = np.random.default_rng(0)


def table(**columns):
    return "\n".join(",".join(map(str, line)) for line in [columns, *zip(*columns.values(), strict=True)])


def measured(rows=300):
    return RANDOM.normal(50, 10, rows).round(2)


@pytest.mark.parametrize(
    ("name", "values", "task"),
    [
        ("out", measured(), "number"),
        ("out", RANDOM.integers(10_000, 90_000, 300), "number"),
        ("out", RANDOM.normal(20, 4, 3000).round().astype(int), "number"),
        ("out", [f"${price}" for price in np.arange(300) % 20 * 50], "number"),
        ("age", 18 + np.arange(300) % 40, "number"),
        ("price", [100, 250, 180, 320], "number"),
        ("out", RANDOM.integers(1, 7, 300), "classes"),
        ("price", RANDOM.integers(1, 4, 300), "classes"),
        ("out", RANDOM.choice([0.5, 1.0, 1.5, 2.0], 300), "classes"),
        ("out", RANDOM.permutation(np.arange(600) % 100), "classes"),
        ("label", RANDOM.integers(0, 200, 300), "classes"),
    ],
)
def test_measurements_are_numbers_and_grades_and_codes_are_classes(name, values, task):
    dataset = dataset_of(table(u=measured(len(values)), v=measured(len(values)), **{name: values}))
    assert (dataset.label_name, dataset.roles.task) == (name, task)


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ("area rooms rent", "rent"),
        ("area rooms out", "out"),
        ("X Y area rent", "rent"),
        ("X area Y", "Y"),
        ("price area kind", "kind"),
        ("kind area out", "kind"),
        ("area price color", "price"),
        ("default area income", "default"),
        ("fraud income age", "fraud"),
        ("area type price", "price"),
    ],
)
def test_a_number_is_guessed_where_there_is_no_plain_class(columns, expected):
    def cells(name):
        if name in ("default", "fraud", "type"):
            return RANDOM.integers(0, 2, 300)
        if name in ("kind", "color"):
            return RANDOM.choice(["red", "green", "blue"], 300)
        return RANDOM.integers(1, 7, 300) if name in ("rooms", "X", "Y") else measured()

    assert dataset_of(table(**{name: cells(name) for name in columns.split()})).label_name == expected


def test_a_blank_is_to_be_predicted_and_a_word_or_a_code_is_named():
    prices = [*measured(40), "", "on request", -999]
    dataset = dataset_of(table(u=measured(43), price=prices))
    assert dataset.new_rows.tolist() == [40, 41, 42]
    assert {Code.ROWS_TO_PREDICT, Code.CODE_IS_MISSING} <= set(codes(dataset.notices))
    assert any("on request" in str(notice) and "42" in str(notice) for notice in dataset.notices)


def test_prices_among_many_remarks_are_still_a_number():
    remarks = ["on request", "POA", "ask", "sold", "180 ono", "tbd", "call", "auction", "offers"]
    dataset = dataset_of(table(area=measured(40), rooms=RANDOM.integers(1, 5, 40), price=[*measured(31), *remarks]))
    assert (dataset.label_name, dataset.roles.task, len(dataset.labelled)) == ("price", "number", 31)
    assert any("POA" in str(notice) for notice in dataset.notices)


def test_thousands_written_with_a_k_are_not_read_as_a_small_number():
    first = table_of(table(miles=1000 * measured(40), price=measured(40)))
    dataset = with_second(first, "miles\n50000\n41000\n39000\n62k\n")
    assert np.isnan(dataset.features[0].values[-1]) and any("62k" in str(notice) for notice in dataset.notices)


def test_a_second_file_is_converted_and_moves_neither_the_fifths_nor_the_scale():
    first = table_of(table(u=measured(40), weight=[f"{value} kg" for value in measured(40)]))
    alone, both = build_dataset(first, guess_roles(first)), with_second(first, "u,weight\n50,900000 g\n")
    assert both.target.values[-1] == 900 and both.number.with_unit("5") == "5\xa0kg"
    assert (both.classes, both.number.scale) == (alone.classes, alone.number.scale)


def test_one_number_is_refused_and_nearly_one_still_has_two_parts():
    flat = table_of(table(u=measured(30), price=[7] * 30))
    assert refusal_of(build_dataset, flat, guess_roles(flat, 1).with_task(Task.NUMBER)).code is Code.ONE_NUMBER
    numbers = np.r_[np.zeros(199), 3.5]
    assert np.bincount(NumberTarget.of(numbers, numbers).labels).tolist() == [199, 1]


@pytest.mark.parametrize("parts", [2, 3, 5])
def test_proposed_cuts_are_round_and_about_even(parts):
    prices = np.random.default_rng(1).lognormal(9, 0.4, 1000)
    cuts = proposed_cuts(prices, parts)
    assert all(cut % 10 == 0 for cut in cuts)
    assert np.bincount(np.searchsorted(cuts, prices, "right")) == pytest.approx([1000 / parts] * parts, abs=60)
