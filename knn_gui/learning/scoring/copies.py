"""Finds rows that are copies of each other, or nearly so, and tells them from rows that repeat honestly.

In a table of a few discrete columns rows repeat by chance, and new rows will repeat them too. Shuffling each column
within its class keeps those repeats and destroys true copies, so the count after a shuffle is what chance explains.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, NamedTuple, TypeVar

import numpy as np

from knn_gui.arrays import Bools, Floats, Ints, first_copy, scramble
from knn_gui.data.dataset import Dataset
from knn_gui.data.media.content import Texts
from knn_gui.learning.encoders.encoder import fit_encoder
from knn_gui.learning.model.index.exact import Index
from knn_gui.work import UNWATCHED, Work

Found = TypeVar("Found")

DEPTH = 20
CLOSEST_SHARE = 0.1  # of the usual distance to the last of DEPTH neighbors
BY_CHANCE = 0.01
MOST_SEARCHED = 5e9  # rows² × coordinates; past it, only exact copies are found
PROBED_ROWS = 1000
LEAST_SHARE = 0.01  # of the rows; fewer copies hardly move a score
LEAK_FACTOR, HONEST_FACTOR = 10, 5  # times the count that chance explains
SHUFFLES, SMALL_COUNT = 5, 50
TELLING_WORDS = 5
LEAST_GROUPS = 5


@dataclass(frozen=True, eq=False)
class Copies:
    """For each of some rows, mostly those that can train: the position of the first that it repeats, or its own."""

    exact: Ints
    near: Ints  # exact copies too


class Tally(NamedTuple):
    """Of some rows: how many repeat another, and how many do after a shuffle."""

    seen: int
    by_chance: float

    @staticmethod
    def of(repeats: Bools, shuffled: Callable[[int], Bools]) -> "Tally":
        """`shuffled` takes a seed. A small count is set against several shuffles, since one is mostly luck."""
        seen = int(repeats.sum())
        if not _are_many(repeats):
            return Tally(seen, seen)
        shuffles = SHUFFLES if LEAK_FACTOR <= seen < SMALL_COUNT else 1
        return Tally(seen, float(np.mean([shuffled(seed).sum() for seed in range(shuffles)])))

    @property
    def is_leak(self) -> bool:
        return self.seen >= LEAK_FACTOR * max(1, self.by_chance)

    @property
    def is_honest(self) -> bool:
        """A tally can be neither this nor a leak."""
        return self.seen <= HONEST_FACTOR * self.by_chance


@dataclass(frozen=True, eq=False)
class Judgement:
    together: Ints | None  # as in `Copies`, of those that must not vote for each other
    honest: float  # the share of the rows that repeat others as chance explains
    unclear: float  # and the share that may or may not


@dataclass(frozen=True, eq=False)
class Overlap:
    """Of the second file's rows that have a class, which are training rows: surely, or perhaps by chance."""

    sure: Bools
    unclear: Bools


def find_copies(dataset: Dataset, work: Work = UNWATCHED) -> Copies:
    return _once(dataset, _find, work)


def copies_among(dataset: Dataset, rows: Ints, work: Work = UNWATCHED) -> Copies:
    values = dataset.identities(rows)
    exact = first_copy(values)
    return Copies(exact, _near_copies(dataset, values, exact, False, work))


def judge_copies(dataset: Dataset, work: Work = UNWATCHED) -> Judgement:
    return _once(dataset, _judge, work)


def judge_overlap(dataset: Dataset, work: Work = UNWATCHED) -> Overlap:
    return _once(dataset, _judge_overlap, work)


def copy_groups(dataset: Dataset, first: Ints) -> Ints:
    """For every row, a number that it shares with its copies, as in `Copies`, and with the rows of its own group."""
    everyone, rows = np.arange(len(dataset)), dataset.labelled
    groups = everyone.copy()
    groups[rows] = rows[first]
    return groups if dataset.groups is None else united(groups, dataset.groups)


def united(*groupings: Ints) -> Ints:
    """For each item, the first item that a chain of shared groups leads to."""
    items = np.arange(len(groupings[0]))
    firsts = [first_copy(groups[:, None].astype(float)) for groups in groupings]
    return _joined(len(items), np.tile(items, len(firsts)), np.concatenate(firsts))


def _once(dataset: Dataset, find: Callable[[Dataset, Work], Found], work: Work) -> Found:
    known = _known(dataset)
    if find not in known:
        known[find] = find(dataset, work.aside())
    found: Found = known[find]
    return found


@lru_cache(maxsize=1)
def _known(dataset: Dataset) -> dict[object, Any]:
    """The folds, the notices and Compare all ask about the latest dataset."""
    return {}


def _find(dataset: Dataset, work: Work) -> Copies:
    return copies_among(dataset, dataset.labelled, work)


def _judge(dataset: Dataset, work: Work) -> Judgement:
    rows = dataset.labelled
    values, own = dataset.identities(rows), np.arange(len(rows))
    exact = first_copy(values)
    near = _near_copies(dataset, values, exact, True, work)

    @cache
    def by_chance(seed: int) -> tuple[Floats, Ints]:
        shuffled = _shuffled(values, dataset.labels[rows], seed)
        return shuffled, first_copy(shuffled)

    def near_by_chance(seed: int) -> Bools:
        shuffled, first = by_chance(seed)
        return np.asarray((first == own) & (_near_copies(dataset, shuffled, first, False, work) != own))

    exactly = Tally.of(exact != own, lambda seed: by_chance(seed)[1] != own)
    nearly = Tally.of((exact == own) & (near != own), near_by_chance)
    together = near if nearly.is_leak else exact if exactly.is_leak else own
    # A shuffle cannot part a picture or a long text from itself, but chance hardly repeats one.
    telling = _are_telling(dataset, rows)
    told = np.where(telling, np.where(telling[near], near, exact), own)
    if _are_many(told != own) and not nearly.is_leak:
        together = np.where(telling, told, together)
    # Copies within one group are kept apart already.
    groups = own if dataset.groups is None else dataset.groups[rows]
    if _are_many(groups != groups[together]):
        sizes = np.bincount(copy_groups(dataset, together)[rows])
        if np.count_nonzero(sizes) >= LEAST_GROUPS:
            return Judgement(together, 0.0, 0.0)
        return Judgement(None, 0.0, float(np.mean(together != own)))
    if (together != own).any():
        return Judgement(None, 0.0, 0.0)
    honest = sum(tally.seen for tally in (exactly, nearly) if tally.is_honest)
    return Judgement(None, honest / len(rows), (exactly.seen + nearly.seen - honest) / len(rows))


def _judge_overlap(dataset: Dataset, work: Work) -> Overlap:
    rows, tested = dataset.labelled, dataset.second_labelled
    values = dataset.identities(np.concatenate([rows, tested]))
    training, new = values[: len(rows)], values[len(rows) :]

    @cache
    def both(seed: int | None) -> tuple[Floats, Ints]:
        """With a seed, the training rows are shuffled."""
        joint = values if seed is None else np.concatenate([_shuffled(training, dataset.labels[rows], seed), new])
        return joint, first_copy(joint)

    def equal(seed: int | None) -> Bools:
        return np.asarray(both(seed)[1][len(rows) :] < len(rows))

    def close(seed: int | None) -> Bools:
        near = _near_copies(dataset, *both(seed), seed is None, work)
        return np.asarray((near[len(rows) :] < len(rows)) & ~equal(seed))

    same, similar = equal(None), close(None)
    exactly, nearly = Tally.of(same, equal), Tally.of(similar, close)
    sure = (same | similar) & _are_telling(dataset, tested)
    sure &= _are_many(sure)
    if exactly.is_leak or nearly.is_leak or np.array_equal(training, new, equal_nan=True):
        sure |= same | similar if nearly.is_leak else same
    return Overlap(sure, same & ~sure & (not exactly.is_honest))


def _are_many(repeats: Bools) -> bool:
    return bool(repeats.mean() >= LEAST_SHARE)


def _are_telling(dataset: Dataset, rows: Ints) -> Bools:
    """Which rows have a picture, or a text of some length."""
    telling = np.zeros(len(rows), bool)
    for feature in (feature for feature in dataset.features if feature.content):
        known = np.flatnonzero(~np.isnan(items := feature.values[rows]))
        if isinstance(texts := feature.content, Texts):
            known = known[[len(texts.words(int(item))) >= TELLING_WORDS for item in items[known]]]
        telling[known] = True
    return telling


def _shuffled(values: Floats, labels: Ints, seed: int) -> Floats:
    """Each column by itself, within each class. The rows come out sorted by class."""
    positions, by_class = np.arange(len(labels)), labels.astype(np.uint64) << np.uint64(48)
    shuffled = np.empty(values.shape, order="F")
    for at in range(values.shape[1]):
        within_class = scramble(positions, seed * values.shape[1] + at) >> np.uint64(16)
        shuffled[:, at] = values[np.argsort(by_class | within_class), at]
    return shuffled


def _near_copies(dataset: Dataset, values: Floats, exact: Ints, only_many: bool, work: Work) -> Ints:
    """For each row, the first of those that are far closer to it than chance allows, exact copies included.

    With `only_many`, a large table is searched in full only if a sample of its rows shows some.
    """
    distinct = np.flatnonzero(exact == np.arange(len(exact)))
    count = len(distinct)
    if count < 12 or count**2 * dataset.width > MOST_SEARCHED:
        return exact
    encoder = fit_encoder(dataset, dataset.labelled, "minmax", work)
    points, depth = encoder.encode(values[distinct], work), min(DEPTH, count // 3)
    index, everyone = Index(points), np.arange(count)
    probed = np.argsort(scramble(everyone))[:PROBED_ROWS]
    # Categories cut a table into small sets, beside whose distance apart all the rows of one set would look close.
    usual_in_numbers = np.inf
    if (is_flag := encoder.category >= 0).any() and not is_flag.all():
        numbers = points[:, ~is_flag]
        reaches = Index(numbers).search(numbers[probed], depth, probed, work).distances[:, -1]
        usual_in_numbers = float(np.median(reaches))

    def close_pairs(rows: Ints) -> tuple[Ints, Ints]:
        found = index.search(points[rows], depth, rows, work)
        # Among points spread evenly in d dimensions, a share f of that distance holds depth·f^d others.
        share = min(CLOSEST_SHARE, (BY_CHANCE / depth) ** (1 / points.shape[1]))
        usual = min(float(np.median(found.distances[:, -1])), usual_in_numbers)
        reach = share * np.minimum(found.distances[:, -1], usual)
        row, place = np.nonzero(found.distances <= reach[:, None])
        return rows[row], found.rows[row, place]

    if only_many and count > 2 * PROBED_ROWS and len(close_pairs(probed)[0]) < PROBED_ROWS * LEAST_SHARE / 2:
        return exact
    leader = np.arange(len(exact))
    leader[distinct] = distinct[_joined(count, *close_pairs(everyone))]
    return leader[exact]


def _joined(count: int, ones: Ints, others: Ints) -> Ints:
    """For each of `count` items, the first item of its group, where each pair (one, other) is in one group."""
    if not len(ones):
        return np.arange(count)
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    group = connected_components(coo_array((np.ones(len(ones)), (ones, others)), (count, count)), directed=False)[1]
    return np.asarray(np.unique(group, return_index=True)[1][group])
