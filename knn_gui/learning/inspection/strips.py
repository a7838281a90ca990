"""A column, or a word, as a strip in the user's own units: where some rows lie on it, and where whole groups do."""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from knn_gui.arrays import Floats, Ints
from knn_gui.data.features import Feature
from knn_gui.data.media.content import Album, Texts
from knn_gui.language import tr

MOST_SLOTS = 4  # for a category's values; the others share one more
JUDGED_ROWS = 1000  # of each group


class Band(NamedTuple):
    """The middle half of a group's numbers or, in a slot, as much of its width as the group's share of that value."""

    group: int
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Strip:
    """Places run from 0 to 1, and are NaN for a missing value."""

    name: str
    text: str  # the figure to show beside the name
    ends: tuple[str, ...]  # the values at both ends of a scale of numbers
    slots: tuple[str, ...]  # or else the values that share the strip's width
    own: float
    others: Floats
    other_texts: tuple[str, ...]
    bands: tuple[Band, ...]


@dataclass(frozen=True, eq=False)
class PixelDifference:
    """Two pictures as the model sees them, of shape (height, width, channels) and from 0 to 1."""

    ours: Floats
    theirs: Floats


@dataclass(frozen=True, eq=False)
class Aspect:
    """Something that rows can differ in."""

    name: str
    read: Callable[[Floats], Floats]  # from a feature's values
    text: Callable[[float], str]
    is_category: bool
    fixed_slots: tuple[float, ...] = ()


def column_aspect(feature: Feature) -> Aspect:
    return Aspect(feature.name, np.asarray, feature.text, feature.is_category)


class WordAspects:
    """Of a text: for each word, whether a row has it."""

    def __init__(self, texts: Texts) -> None:
        self._words: Callable[[int], frozenset[str]] = cache(lambda item: frozenset(texts.words(item)))

    def shares(self, values: Floats) -> Counter[str]:
        """Of the rows that have each word."""
        counts = Counter(word for words in self._sets(values) for word in words)
        return Counter({word: count / len(values) for word, count in counts.items()})

    def of(self, word: str) -> Aspect:
        def read(values: Floats) -> Floats:
            return np.array([word in words for words in self._sets(values)], float)

        return Aspect(f"“{word}”", read, lambda has: tr("has it") if has else tr("lacks it"), True, (0, 1))

    def _sets(self, values: Floats) -> list[frozenset[str]]:
        return [frozenset() if math.isnan(value) else self._words(int(value)) for value in values.tolist()]


def mean_picture(album: Album, values: Floats) -> Floats | None:
    """None under a pretrained model, whose numbers are no pixels."""
    items = values[~np.isnan(values)].astype(np.intp)
    return None if album.is_pretrained or not len(items) else album.vectors(items).mean(axis=0).reshape(album.shape)


def judged(rows: Ints) -> Ints:
    return rows[:: 1 + len(rows) // JUDGED_ROWS]


def strip_of(aspect: Aspect, text: str, marked: Floats, groups: Mapping[int, Floats]) -> Strip:
    """`marked` holds the values of the row and then of its neighbors, or none. `groups` holds each group's."""
    marked, groups = aspect.read(marked), {group: aspect.read(values) for group, values in groups.items()}
    ends, slots, places, bands = (_in_slots if aspect.is_category else _on_a_scale)(aspect, marked, groups)
    texts = tuple(map(aspect.text, marked[1:].tolist()))
    return Strip(
        aspect.name, text, ends, slots, float(places[0]) if len(places) else np.nan, places[1:], texts, tuple(bands)
    )


_Layout = tuple[tuple[str, ...], tuple[str, ...], Floats, list[Band]]


def _on_a_scale(aspect: Aspect, marked: Floats, groups: Mapping[int, Floats]) -> _Layout:
    """It spans the marks and all but the groups' rarest values, so that an outlier does not squeeze the rest."""
    known = {group: np.sort(values[~np.isnan(values)]) for group, values in groups.items()}
    cuts = {
        group: values[(np.array([0.02, 0.25, 0.75, 0.98]) * (len(values) - 1)).round().astype(int)]
        for group, values in known.items()
        if len(values)
    }
    reach = np.concatenate([marked[~np.isnan(marked)], *cuts.values()])
    low, high = (float(reach.min()), float(reach.max())) if len(reach) else (np.nan, np.nan)

    def place(values: Floats) -> Floats:
        return (values - low) / (high - low) if high > low else 0.5 + 0 * values

    bands = [Band(group, *place(each[1:3]).tolist()) for group, each in cuts.items()]
    return (aspect.text(low), aspect.text(high)), (), place(marked), bands


def _in_slots(aspect: Aspect, marked: Floats, groups: Mapping[int, Floats]) -> _Layout:
    """The marked values get a slot first, and then the commonest."""
    gap = -1.0  # since NaN equals nothing
    marked, groups = (
        np.nan_to_num(marked, nan=gap),
        {group: np.nan_to_num(values, nan=gap) for group, values in groups.items() if len(values)},
    )
    common: Counter[float] = Counter()
    for values in groups.values():
        common.update({value: count / len(values) for value, count in Counter(values.tolist()).items()})
    present = list(
        dict.fromkeys([*aspect.fixed_slots, *marked.tolist(), *(value for value, _ in common.most_common())])
    )
    named = sorted(present[:MOST_SLOTS])
    slots = [aspect.text(np.nan if value == gap else value) for value in named]
    slots += [tr("other")] * (len(present) > MOST_SLOTS)

    def slot_of(values: Floats) -> Ints:
        return np.where(np.isin(values, named), np.searchsorted(named, values), len(named))

    bands = [
        Band(group, slot / len(slots), (slot + 0.92 * count / len(values)) / len(slots))
        for group, values in groups.items()
        for slot, count in enumerate(np.bincount(slot_of(values)).tolist())
        if count
    ]
    return (), tuple(slots), (slot_of(marked) + 0.5) / len(slots), bands
