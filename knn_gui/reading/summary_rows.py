"""Rows of totals, means and deviations below a table's data."""

import re
from collections.abc import Sequence

from knn_gui.data.values.numbers import read_number
from knn_gui.reading.source import Line

_TOTAL = re.compile(r"((grand|sub) ?)?(totals?|sum|summe|gesamt)\W*|[合总小]计|总和", re.IGNORECASE)
_MEAN = re.compile(r"(average|avg|mean|mittelwert)\W*|平均[值数]?|均值", re.IGNORECASE)
_SPREAD = re.compile(
    r"(st(d|andard)?\W*(dev(iation)?|err(or)?)|std|s\.?d|variance|median)\W*|标准差|中位数", re.IGNORECASE
)
# By itself, Max is more likely someone's name.
_WEAK = re.compile(r"(min(imum)?|max(imum)?|count|n|range|var|sem?|cv|\d\d%)\W*|最[大小]值", re.IGNORECASE)


def summary_names(lines: Sequence[Line], numeric: Sequence[int], is_part: bool) -> list[str]:
    """The name of each of the last lines that sum up the ones before. `is_part` if there were more before these."""
    found: list[tuple[int, str]] = []
    for _, cells in reversed(lines[1:]):
        named = ((at, cell.strip()) for at, cell in enumerate(cells))
        name = next(
            (pair for pair in named if any(p.fullmatch(pair[1]) for p in (_TOTAL, _MEAN, _SPREAD, _WEAK))), None
        )
        before = lines[: len(lines) - len(found) - 1]
        if name is None or any(name[0] < len(other) and other[name[0]].strip() == name[1] for _, other in before):
            break
        found.insert(0, name)
    names = [name for _, name in found]
    if all(map(_WEAK.fullmatch, names)):
        return []
    if len(found) == 1 and _MEAN.fullmatch(names[0]) and found[0][0] not in numeric:
        # One row of the class "average" is not the mean of the others.
        return names if is_part or not all(map(str.strip, lines[-1][1])) or _is_mean(lines, numeric) else []
    return names


def _is_mean(lines: Sequence[Line], numeric: Sequence[int]) -> bool:
    close = []
    for at in numeric:
        cells = [read_number(cells[at]) if at < len(cells) else None for _, cells in lines]
        *others, last = [number.value(".") for number in cells if number] or [0.0]
        if others and cells[-1]:
            close.append(abs(last - sum(others) / len(others)) <= 0.03 * (max(others) - min(others)))
    return bool(close) and all(close)
