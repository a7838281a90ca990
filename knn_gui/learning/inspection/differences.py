"""Where a row differs from its neighbors, and where two groups of rows differ from each other."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from knn_gui.arrays import Floats, Ints
from knn_gui.data.dataset import Dataset
from knn_gui.data.media.content import Album, Texts
from knn_gui.data.target import FIRST_SHADE, SHADES
from knn_gui.data.values.categories import NONE
from knn_gui.language import tr
from knn_gui.learning.inspection.case import Case
from knn_gui.learning.inspection.explanation import Explanation
from knn_gui.learning.inspection.strips import (
    Aspect,
    PixelDifference,
    Strip,
    WordAspects,
    column_aspect,
    judged,
    mean_picture,
    strip_of,
)
from knn_gui.learning.model.search import Search
from knn_gui.work import UNWATCHED, Work

MOST_COLUMNS, MOST_WORDS, MOST_MARKED, MOST_CLASSES, MOST_PICTURED = 100, 15, 25, 3, 6
MOST_CONTRASTED = 5
CHOSEN = -2  # the group of some selected rows, beside the classes; the rest are NONE


@dataclass(frozen=True, eq=False)
class Differences:
    """The largest first."""

    dataset: Dataset
    strips: tuple[Strip, ...]
    groups: tuple[int, ...]  # that have bands
    marked: Ints  # the rows that the strips' `others` stand for
    pixels: tuple[PixelDifference | None, ...] = ()  # from each of the first marked rows, or else of the two groups
    unlisted: int = 0  # columns


def differences_of(explanation: Explanation, work: Work = UNWATCHED) -> Differences:
    case, neighbors = explanation.case, explanation.neighbors[:MOST_MARKED]
    dataset, search = case.dataset, case.search
    members = _ends_of_scale(search) if dataset.number else _classes_involved(explanation)
    strips: list[Strip] = []
    pixels: tuple[PixelDifference | None, ...] = ()
    for at in _by_difference(explanation)[:MOST_COLUMNS]:
        work.check()
        feature = dataset.features[at]
        marked = np.append(case.values[at], feature.values[neighbors])
        groups = {label: feature.values[rows] for label, rows in members.items()}
        if isinstance(feature.content, Album):
            pixels = tuple(_pixels(feature.content, marked[:1], other) for other in marked[1 : 1 + MOST_PICTURED, None])
        elif isinstance(feature.content, Texts):
            for aspect in _telling_words(
                feature.content, marked[:1], marked[1:], MOST_WORDS, feature.values[judged(search.rows)]
            ):
                strips.append(strip_of(aspect, aspect.text(aspect.read(marked[:1])[0]), marked, groups))
        else:
            strips.append(strip_of(column_aspect(feature), value_text(case, at), marked, groups))
    return Differences(
        dataset, tuple(strips), tuple(members), neighbors, pixels, max(0, len(dataset.features) - MOST_COLUMNS)
    )


def _classes_involved(explanation: Explanation) -> dict[int, Ints]:
    search, shares = explanation.case.search, explanation.class_shares
    if not explanation.has_vote:
        return {NONE: judged(search.rows)}
    voted = np.argsort(-shares, kind="stable")[: np.count_nonzero(shares)]
    involved = dict.fromkeys(
        [explanation.predicted, explanation.actual, *voted.tolist(), *explanation.nearest.labels[0].tolist()]
    )
    labels = sorted([label for label in involved if label != NONE][:MOST_CLASSES])
    return {label: judged(search.rows[search.labels == label]) for label in labels}


def _ends_of_scale(search: Search) -> dict[int, Ints]:
    """The lowest and the highest fifth, each under a shade from its end of the color scale."""
    ends = {FIRST_SHADE + SHADES // 10: search.labels.min(), FIRST_SHADE + SHADES * 8 // 10: search.labels.max()}
    return {look: judged(search.rows[search.labels == label]) for look, label in ends.items()}


def value_text(case: Case, at: int) -> str:
    """As the row's cell is written."""
    feature, value = case.dataset.features[at], case.values[at]
    return feature.text(value) if case.row is None or np.isnan(value) else case.dataset.cell(case.row, feature.column)


def contrast_of(dataset: Dataset, members: Mapping[int, Ints], work: Work = UNWATCHED) -> Differences:
    """The few columns or words that best tell two groups of rows apart."""
    members = {group: judged(rows) for group, rows in members.items()}
    ranked: list[tuple[float, Aspect, dict[int, Floats]]] = []
    pixels: tuple[PixelDifference | None, ...] = ()
    for feature in dataset.features if all(map(len, members.values())) else ():
        work.check()
        groups = {group: feature.values[rows] for group, rows in members.items()}
        ours, theirs = groups.values()
        if isinstance(feature.content, Album):
            pixels = (_pixels(feature.content, ours, theirs),)
            continue
        aspects = (
            _telling_words(feature.content, ours, theirs, MOST_CONTRASTED)
            if isinstance(feature.content, Texts)
            else [column_aspect(feature)]
        )
        ranked += [(separation(each.read(ours), each.read(theirs), each.is_category), each, groups) for each in aspects]
    best = sorted((each for each in ranked if each[0] > 0), key=lambda each: -each[0])[:MOST_CONTRASTED]
    strips = (strip_of(aspect, _typical(aspect, groups), np.empty(0), groups) for _, aspect, groups in best)
    return Differences(dataset, tuple(strips), tuple(members), np.empty(0, np.intp), pixels)


def separation(ours: Floats, theirs: Floats, is_category: bool) -> float:
    """From 0 to 1: the most by which one question about the value can part the two groups' shares.

    For numbers the question is a threshold (Kolmogorov and Smirnov), and for categories a set of values.
    """
    if is_category:
        ours, theirs = np.nan_to_num(ours, nan=-1), np.nan_to_num(theirs, nan=-1)
    ours, theirs = (np.sort(each[~np.isnan(each)]) for each in (ours, theirs))
    if not (len(ours) and len(theirs)):
        return 0.0
    values = np.union1d(ours, theirs)
    lead = np.searchsorted(ours, values, "right") / len(ours) - np.searchsorted(theirs, values, "right") / len(theirs)
    return float(np.abs(np.diff(lead, prepend=0)).sum() / 2 if is_category else np.abs(lead).max())


def _by_difference(explanation: Explanation) -> list[int]:
    """By each feature's share of the distance. A forest's has no such shares, so there by the scaled values."""
    case, shares = explanation.case, explanation.feature_shares
    if case.search.space is not None:
        steps = case.search.points_of(explanation.neighbors) - case.point
        shares = case.search.encoder.per_feature((steps**2).sum(axis=0)) * ~np.isnan(case.values)
    return list(np.argsort(-shares, kind="stable").tolist())


def _telling_words(
    texts: Texts, ours: Floats, theirs: Floats, most: int, everyone: Floats | None = None
) -> list[Aspect]:
    """Those that one side has most often and the other least. Given `everyone`, a rare word counts for more."""
    words = WordAspects(texts)
    one, other = words.shares(ours), words.shares(theirs)
    usual = Counter[str]() if everyone is None else words.shares(everyone)
    ranked = sorted(
        one | other, key=lambda word: (abs(one[word] - other[word]) * math.log(max(usual[word], 0.001)), word)
    )
    return [words.of(word) for word in ranked[:most]]


def _pixels(album: Album, ours: Floats, theirs: Floats) -> PixelDifference | None:
    one, other = mean_picture(album, ours), mean_picture(album, theirs)
    return None if one is None or other is None else PixelDifference(one, other)


def _typical(aspect: Aspect, groups: Mapping[int, Floats]) -> str:
    """Each group's median, or its share of the value that they differ in most."""
    ours, theirs = (aspect.read(values) for values in groups.values())
    if not aspect.is_category:
        one, other = (aspect.text(float(np.nanquantile(each, 0.5, method="lower"))) for each in (ours, theirs))
        return tr("{one} vs {other}", one=one, other=other)
    values = aspect.fixed_slots[1:] or np.unique(np.append(ours, theirs)).tolist()
    value = max(values, key=lambda value: abs((ours == value).mean() - (theirs == value).mean()))
    shares = tr("{one} vs {other}", one=f"{(ours == value).mean():.0%}", other=f"{(theirs == value).mean():.0%}")
    return shares if aspect.fixed_slots else f"{aspect.text(value)}: {shares}"
