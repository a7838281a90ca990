"""Finds the unit that was typed after the numbers of a column, as in "5.1 cm"."""

import re
from collections import Counter

from knn_gui.data.values.cells import Cells
from knn_gui.data.values.numbers import is_missing, is_number

_MEASURE = re.compile(r"([-+−]?[\d.,' ]*\d)\s?((?:[^\W\d]|[°℃℉㎀-㏟])[^\d\s]{0,11})")


def without_unit(cells: Cells) -> tuple[Cells, str]:
    """The cells less that unit, and the unit. It is "" unless the column is one measure, unlike 1st, 2nd, 3rd."""
    filled = [cell for cell in cells.sample(60) if not is_missing(cell)]
    measures = [match for cell in filled if (match := _MEASURE.fullmatch(cell)) and not is_number(cell)]
    if not measures:
        return cells, ""
    unit, count = Counter(match[2] for match in measures).most_common(1)[0]
    if count < max(len(filled) / 2, 0.8 * sum(not is_number(cell) for cell in filled)):
        return cells, ""
    ending = re.compile(rb"(?<=\d)(?: |\xc2\xa0)?" + re.escape(unit.encode()) + rb" *(?=\0)")
    return cells.rewritten(ending, b""), unit
