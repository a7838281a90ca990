"""Which columns are used without being asked for, and what is said when none is."""

from datetime import date

import numpy as np
import pytest

from knn_gui.data.building import build_dataset
from knn_gui.data.guessing import guess_roles
from knn_gui.data.table import Kind
from knn_gui.messages import Code
from tests.reading.writers import delimited
from tests.tables import codes, dataset_of, refusal_of, sample, table_of, with_second

TEXTS = [
    f"{('the match ended late', 'the soup was cold')[at % 2]} on day {at}{' again' * (at % 7)}" for at in range(30)
]
SIZES = [at * 7 % 11 + 0.5 for at in range(30)]
KINDS = ["ab"[at % 2] for at in range(30)]


def written(**columns):
    return delimited([list(columns), *zip(*columns.values(), strict=True)])


def features_of(**columns):
    return [feature.name for feature in dataset_of(written(**columns, label=KINDS)).features]


@pytest.mark.parametrize("name", ["", "line"])
@pytest.mark.parametrize(
    "index", [["", *range(1, 30)], [*range(9), "", *range(10, 30)], [*range(9), "", *range(9, 29)]]
)
def test_an_index_with_a_blank_cell_is_no_feature(name, index):
    assert features_of(**{name: index}, size=SIZES) == ["size"]


def test_compact_dates_and_a_spreadsheets_serial_numbers():
    first = table_of(written(seen=[f"202301{at + 1:02}T0600" for at in range(30)], size=SIZES, label=KINDS))
    assert first.columns[0].kind is Kind.DATE
    dataset = with_second(
        first, "seen,size\n44927.25,1\n2023-01-02 06:00,1\n20230103,1\n2023,1\n", guess_roles(first).with_use([0], True)
    )
    days = dataset.features[0].values[:] - (date(2023, 1, 1) - date(1970, 1, 1)).days
    np.testing.assert_array_equal(days[[0, 1, -4, -3, -2, -1]], [0.25, 1.25, 0.25, 1.25, 2, np.nan])
    assert "44927.25 is 2023-01-01 06:00" in " ".join(map(str, dataset.notices))


@pytest.mark.parametrize(
    "link",
    [
        "https://example.org/news/{kind}/item-number-{at}-of-the-list",
        "www.example.org/{kind}?item={at}",
        "example.org/{kind}/story-{at}",
        "C:\\My Documents\\{kind} news\\story {at}.txt",
        "news/{kind}/story_{at}.txt",
        "{kind}.user{at}@example.org",
    ],
)
def test_links_are_not_prose(link):
    links = [link.format(kind=kind, at=at) for at, kind in enumerate(KINDS)]
    dataset = dataset_of(written(url=links, text=TEXTS, label=KINDS))
    assert [feature.name for feature in dataset.features] == ["text"]
    assert Code.LEFT_OUT_LINKS(columns=["url"]) in dataset.notices
    assert features_of(text=[f"{link} {text}" for link, text in zip(links, TEXTS, strict=True)][::-1]) == ["text"]


def test_many_links_that_repeat_are_left_out_and_a_few_are_categories():
    for count, features in ((14, ["size"]), (4, ["url", "size"])):
        assert features_of(url=[f"https://example.org/{at % count}" for at in range(30)], size=SIZES) == features


def test_two_words_are_a_text_where_there_is_nothing_else():
    pairs = [f"{kind}x word{at}" for at, kind in enumerate(KINDS)]
    assert dataset_of(written(message=pairs, label=KINDS)).text_feature and features_of(name=pairs, size=SIZES) == [
        "size"
    ]


def test_a_text_beside_nothing_but_lengths_and_counts_is_the_feature():
    counts = {"size": [len(text) for text in TEXTS], "comment_count": [at * 7 % 11 for at in range(30)]}
    dataset = dataset_of(written(text=TEXTS, **counts, label=KINDS))
    assert [(feature.name, feature.kind) for feature in dataset.features] == [("text", Kind.TEXT)]
    assert Code.LEFT_OUT_COUNTS(columns=list(counts)) in dataset.notices


def test_a_measured_length_beside_a_note_stays_the_feature_and_so_do_counts_beside_overlong_texts():
    assert features_of(note=TEXTS, length=[at * 7 % 11 for at in range(30)]) == ["length"]
    assert features_of(text=[*TEXTS[1:], "long " * 5000], words=[at * 7 % 11 for at in range(30)]) == ["words"]


@pytest.mark.parametrize("feature", [SIZES, TEXTS, KINDS], ids=["numbers", "texts", "categories"])
def test_an_empty_class_column_is_named_as_the_cause(feature):
    assert refusal_of(dataset_of(written(given=feature, answer=[""] * 30)).check_learnable) == Code.NO_CLASSES(
        column="answer"
    )


def test_with_no_feature_the_reason_is_given():
    refusal = refusal_of(dataset_of, written(id=range(30), day=["2024-01-01"] * 30, label=KINDS))
    assert str(refusal).endswith("named like an id: id. Left out as dates or times: day.")
    table = table_of(written(id=range(30), size=SIZES, label=KINDS))
    assert refusal_of(build_dataset, table, guess_roles(table, ignored=[1])) == Code.NO_FEATURES()
    assert "as empty: size" in str(refusal_of(dataset_of, written(size=[""] * 30, kind=KINDS)))


def test_na_among_categories_is_missing_and_is_in_the_notice():
    penguins = sample("penguins")
    [sex] = [feature for feature in penguins.features if feature.name == "sex"]
    assert sex.categories == ("female", "male") and Code.MISSING_CATEGORIES(columns=["sex (11)"]) in penguins.notices
    assert Code.UNSEEN_CATEGORIES not in codes(
        with_second(table_of(written(sex=["male", "female"] * 15, label=KINDS)), "sex\nNA\nmale\n").notices
    )


def test_na_among_codes_is_north_america():
    [region] = dataset_of(written(region=["EU", "NA", "AS"] * 10, label=KINDS)).features
    assert region.categories == ("AS", "EU", "NA")
