"""Codes for missing, bounds, units and spellings: what is put right, and what must be left alone."""

from dataclasses import replace

import numpy as np
import pytest

from knn_gui.data.building import build_dataset
from knn_gui.data.guessing import guess_roles
from knn_gui.data.matching import match_columns
from knn_gui.data.media.english import Language, language_of
from knn_gui.data.table import Kind
from knn_gui.data.values.units import conversion
from knn_gui.messages import Code, Refusal
from tests.tables import SHARED, codes, dataset_of, needs_shared, table_of

SIZES = ["3.5", "4.25", "8", "6.5", "5", "7.75", "9.5", "2.5"]


def column(cells, classes="ab"):
    return "size,class\n" + "".join(f"{cell},{classes[row % len(classes)]}\n" for row, cell in enumerate(cells))


def built(text, second=None, **roles):
    table = table_of(text)
    chosen = replace(guess_roles(table), **roles)
    return build_dataset(table, chosen, second and match_columns(table, chosen, table_of(second)))


def last_value(dataset):
    return dataset.features[0].values[-1]


@pytest.mark.parametrize("code", ["-99", "-999", "-9999", "-999.0"])
def test_a_far_out_code_is_missing_even_once_and_in_a_second_file(code):
    assert np.isnan(last_value(dataset := built(column([*SIZES, code])))) and Code.CODE_IS_MISSING in codes(
        dataset.notices
    )
    assert np.isnan(last_value(built(column(SIZES), column([code]))))
    assert last_value(built(column([*SIZES, code]), keep_codes=True)) == float(code)


def test_a_code_among_its_likes_is_a_number_and_a_positive_one_keeps_its_notice():
    signal = ["-40", "-71", "-85", "-93", "-60"]
    np.testing.assert_array_equal(built(column([*signal, "-99", "-999"])).features[0].values[-2:], [-99, np.nan])
    assert last_value(dataset := built(column([*SIZES, "999", "999"]))) == 999 and Code.MISSING_CODE in codes(
        dataset.notices
    )


@pytest.mark.parametrize(
    ("sizes", "classes", "expected"),
    [
        ([*SIZES, "NA"], ["f", "m", "NA"], ("f", "m")),
        (SIZES, ["0", "1", "NA", "."], ("0", "1")),
        (SIZES, ["0", "1", "1", "-999"], ("0", "1")),
        (SIZES, ["EU", "NA", "SA"], ("EU", "NA", "SA")),
        ([*SIZES, "NA"], ["EU", "NA"], ("EU", "NA")),
        ([*SIZES, "-"], ["+", "-", "0"], ("+", "-", "0")),
    ],
)
def test_a_missing_mark_is_no_class_only_on_evidence(sizes, classes, expected):
    assert set(built(column(sizes, classes)).classes) == set(expected)
    assert set(built(column(sizes, classes), keep_codes=True).classes) == set(classes)


@needs_shared
def test_a_model_that_is_handed_on_has_the_same_classes_without_the_column_that_showed_the_mark(report, tmp_path):
    numbers = "bill_length_mm,bill_depth_mm,flipper_length_mm,body_mass_g"
    trained = report("train", SHARED / "penguins.csv", "--label", "sex", "--ignore", numbers, "-o", tmp_path / "m.knn")
    assert trained["classes"] == report("evaluate", tmp_path / "m.knn")["classes"] == ["female", "male"]


@pytest.mark.parametrize(("cell", "value"), [(">2.5", 2.5), ("<0.5", 0.5), ("≥ 12", 12), ("<=-1", -1)])
def test_a_bound_counts_as_its_number(cell, value):
    assert last_value(dataset := built(column([*SIZES, *[cell] * 6]))) == value and Code.BOUNDS in codes(
        dataset.notices
    )
    assert last_value(built(column(SIZES), column([cell]))) == value


def test_a_bound_falls_on_its_side_of_a_cut():
    dataset = built(
        "x,grade\n" + "".join(f"{row},{cell}\n" for row, cell in enumerate([*SIZES, "<5", ">5", "< 5"])),
        cuts=(5.0,),
        label=1,
        used=frozenset({0}),
    )
    assert [dataset.classes[label] for label in dataset.labels[-3:]] == ["< 5", "≥ 5", "< 5"]


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (["0", "1", "2", ">2"] * 8, Kind.CATEGORY),
        (["<=50K", ">50K"] * 8, Kind.CATEGORY),
        (["01", "1", "001"] * 8, Kind.CATEGORY),
        (["01", "02", "11"] * 8, Kind.NUMBER),
        (["01", "1", "2.5"] * 8, Kind.NUMBER),
        ([*map(str, range(100, 130)), *(f"PC {number}" for number in range(12))], Kind.CATEGORY),
        ([*map(str, range(100, 130)), *["unknown"] * 12], Kind.NUMBER),
    ],
)
def test_what_is_a_number_column(cells, kind):
    assert table_of(column(cells), header=True).columns[0].kind is kind


@pytest.mark.parametrize("spelling", ["<=50K.", "<=50k", "＜＝５０Ｋ"])
def test_a_second_files_class_matches_the_one_that_it_nearly_is(spelling):
    dataset = built(column(SIZES, ["<=50K", ">50K"]), column(["4", "5"], [spelling]))
    assert dataset.classes == ("<=50K", ">50K") and dataset.labels[-1] == 0


def test_a_class_that_two_could_be_matches_neither():
    assert built(column(SIZES, ["M", "m"]), column(["4", "5"], ["m."])).classes == ("M", "m", "m.")
    assert built(column(SIZES, ["M", "F"]), column(["4", "5"], ["m"])).classes == ("F", "M")


@pytest.mark.parametrize(
    ("unit", "wanted", "factor"),
    [
        ("mm", "cm", 0.1),
        ("kg", "g", 1000),
        ("µg", "mg", 0.001),
        ("mg/dL", "g/l", 0.01),
        ("cm²", "m²", 1e-4),
        ("MW", "mW", 1e9),
        ("lbs", "lb", 1),
        ("KG", "kg", 1),
        ("EUR", "€", 1),
        ("℃", "°C", 1),
        ("min", "in", None),
        ("kg", "km", None),
        ("°F", "°C", None),
        ("m", "m²", None),
    ],
)
def test_conversions(unit, wanted, factor):
    assert conversion(unit, wanted) == (factor and pytest.approx(factor))


def test_a_second_file_is_converted_or_refused_by_name():
    training = column(f"{size} cm" for size in SIZES)
    dataset = built(training, column(["58 mm", "0.5 m", "41 mm", "7 cm"]))
    np.testing.assert_allclose(dataset.features[0].values[-4:], [5.8, 50, 4.1, 7])
    for first, cells, unit in (
        (training, ["2 in"], "in"),
        (training, ["2 cm"] * 9 + ["2 kg"], "kg"),
        (column(f"${size}" for size in SIZES), ["€4"], "€"),
    ):
        with pytest.raises(Refusal) as refusal:
            built(first, column(cells))
        assert f"size has the unit “{unit}”, which cannot be converted" in str(refusal.value.message)


def test_a_category_that_is_empty_in_the_second_file_gets_a_notice():
    dataset = built("size,color,class\n1,red,a\n5,blue,b\n3,red,a\n", "size,color\n2,\n4,\n")
    assert "no value at all: color" in str(dataset.notices[0])
    assert Code.IN_FILE not in codes(dataset_of("size,color,class\n1,,a\n5,blue,b\n3,red,a\n").notices)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Where is my card?", Language.ENGLISH),
        ("I paid at the café in São Paulo and it is not on my bill", Language.ENGLISH),
        ("Stainless steel bottle 750 ml", Language.UNCLEAR),
        ("Wo ist meine Karte?", Language.FOREIGN),
        ("No puedo pagar con mi tarjeta", Language.FOREIGN),
        ("我的卡在哪里", Language.FOREIGN),
        ("Где моя карта", Language.FOREIGN),
    ],
)
def test_which_texts_the_english_model_can_read(text, language):
    assert language_of([text]) is language


def test_one_small_overdraft_among_large_balances_is_a_number():
    balances = ["12", "480", "1500", "3200", "75"]
    assert last_value(built(column([*balances, "-99"]))) == -99
    assert np.isnan(last_value(built(column([*balances, "-99", "-99"]))))


def test_classes_that_look_alike_are_warned_of_until_they_are_merged():
    assert Code.LOOKALIKE_CLASSES in codes(built(text := column(SIZES, ["cat", "dog", "cat."])).notices)
    assert Code.LOOKALIKE_CLASSES not in codes(built(text, merges=(("cat.", "cat"),)).notices)
