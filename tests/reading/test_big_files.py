"""The shortcuts that big files take must change nothing but the time."""

import json
import math
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from knn_gui.data.values.cells import Cells
from knn_gui.data.values.compact import Compact
from knn_gui.data.values.digits import short_decimals
from knn_gui.messages import Refusal
from knn_gui.reading.formats.delimited import bulk
from tests.tables import table_of


def quickly_read(cells):
    return short_decimals(Cells.pack(cells)).tolist()


@given(st.lists(st.from_regex(r"-?([0-9]{1,14}\.?|[0-9]{0,6}\.[0-9]{1,8})", fullmatch=True), min_size=1))
def test_short_decimals_are_read_to_the_last_bit(cells):
    assert quickly_read(cells) == [float(cell) for cell in cells]


@given(st.lists(st.text("0123456789-.e, é", max_size=20), min_size=1))
def test_any_other_cell_is_passed_on(cells):
    for cell, value in zip(cells, quickly_read(cells), strict=True):
        assert math.isnan(value) or value == float(cell)


ODD_LINES = [
    "",
    ",,",
    " , , ",
    "# checked",
    "width,height,kind",
    "-----,-----,-----",
    '1,2,"two\nlines"',
    '1,2,"a, b"',
    " 1, 2, cat",
    "1,,猫",
    "1,2,",
    "1,2",
    "1,2,cat,",
    "1,2,cat,dog",
    "Total,99,",
]


def outcome(content):
    try:
        table = table_of(content)
    except Refusal as refusal:
        return refusal.message
    return [(column.name, list(column.cells)) for column in table.columns], table.notices


@pytest.mark.parametrize("odd", ODD_LINES)
@pytest.mark.parametrize("place", [330, 500, 697, 700])
def test_runs_of_plain_lines_are_read_as_they_would_be_one_by_one(odd, place, monkeypatch):
    chance = random.Random(place)
    lines = [f"{chance.uniform(-9, 9):.3f},{row},{chance.choice(['cat', 'élan'])}" for row in range(700)]
    content = "\n".join(["width,height,kind", *lines[:place], odd, *lines[place:]]) + "\n"
    take, runs = bulk.Bulk.take, []
    monkeypatch.setattr(bulk, "CELLS_AT_ONCE", 60)
    monkeypatch.setattr(bulk.Bulk, "take", lambda *given: runs.append(take(*given)) or runs[-1])
    in_runs = outcome(content)
    assert any(runs)
    monkeypatch.setattr(bulk.Bulk, "take", lambda *_: None)
    assert in_runs == outcome(content)


@given(st.lists(st.text("a瓜 ,", max_size=3), max_size=70), st.integers(0, 70), st.integers(0, 70))
def test_packed_cells_are_found_by_row(texts, one, other):
    cells, (start, stop) = Cells(Cells.pack(texts)), sorted(min(each, len(texts)) for each in (one, other))
    assert [cells[row] for row in range(len(cells))] == list(cells) == texts
    assert cells.packed_between(slice(start, stop)) == Cells.pack(texts[start:stop])


@given(st.lists(st.one_of(st.floats(width=16), st.floats(width=32), st.floats()), max_size=5), st.integers(0, 150))
def test_compact_numbers_come_back_as_they_were(last, zeros):
    values = np.array([0.0] * zeros + last)
    assert Compact(values)[:].dtype == np.float64
    np.testing.assert_array_equal(Compact(values)[:], values)


def test_a_huge_line_is_refused_before_it_is_cut_up_unless_it_is_json(monkeypatch):
    monkeypatch.setattr("knn_gui.limits.LINE_MEGABYTES", 1)
    with pytest.raises(Refusal, match="Line 3 is past the limit of 1 MB"):
        table_of("a,b\r\n1,2\r\n" + "1," * 500_001)
    assert len(table_of("a,b\n" + f"1,{'x' * 999_000}\n2,y\n" * 3)) == 6
    assert len(table_of(json.dumps([{"a": at, "b": "x" * 1000} for at in range(1100)]))) == 1100
