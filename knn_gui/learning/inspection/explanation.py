"""Why one row, or one new point, gets its answer from one model."""

import math
from dataclasses import dataclass, replace

import numpy as np

from knn_gui.arrays import Bools, Floats, Ints
from knn_gui.data.values.categories import NONE
from knn_gui.learning.inspection.case import Case, row_behind
from knn_gui.learning.model.distances import on_sphere
from knn_gui.learning.model.far import FarTest
from knn_gui.learning.model.index.coded import as_flags
from knn_gui.learning.model.rule import Answers, Neighbors
from knn_gui.learning.model.search import Search, check_k
from knn_gui.learning.settings import Settings
from knn_gui.work import UNWATCHED, Work

AROUND = 40  # rows beyond the last neighbor


@dataclass(frozen=True, eq=False)
class Estimate:
    """The working of a predicted number. The arrays have an entry for each neighbor that counts."""

    predicted: float
    actual: float  # NaN if it has none
    spread: float
    own_numbers: Floats
    counts_as: Floats
    reasons: Floats | None  # shape (neighbors, features): each column's part of the adjustment, if there is one


@dataclass(frozen=True, eq=False)
class Explanation:
    case: Case
    actual: int  # These two are looks, which for a class are its label.
    predicted: int
    share: float
    tied: bool
    far: bool
    sureness: float
    nearest: Neighbors  # of one query: the k neighbors, and then the next nearest
    vote_shares: Floats  # of the k
    feature_shares: Floats  # of the distance, averaged over the neighbors
    class_shares: Floats
    majority: int  # the class that would have won, had the costs no say
    no_known_word: bool  # in its text
    estimate: Estimate | None  # for a number, which has no use for the shares, the tie or the majority

    @property
    def settings(self) -> Settings:
        return self.case.settings

    @property
    def row(self) -> int | None:
        """None for a new point."""
        return self.case.row

    @property
    def has_vote(self) -> bool:
        """Without one, its neighbors are only the rows that are most like it."""
        return self.predicted != NONE

    @property
    def predicted_text(self) -> str:
        return self.case.dataset.target.text(self.estimate.predicted if self.estimate else self.predicted)

    @property
    def values(self) -> Floats:
        return self.case.values

    @property
    def neighbors(self) -> Ints:
        """Those that vote. With votes by distance, a copy of the row silences all others."""
        return np.asarray(self.nearest.rows[0, : np.count_nonzero(self.vote_shares)])

    @property
    def distances(self) -> Floats:
        """Of all the `nearest`, in the unit of the settings."""
        return np.asarray(self.nearest.distances[0] * self.settings.unit)

    @property
    def lost_by_order(self) -> int | None:
        """A row as near as the last neighbor, which has no vote since it comes later in the table."""
        count, distances = len(self.neighbors), self.nearest.distances[0]
        is_level = count < len(distances) and distances[count] == distances[count - 1]
        return int(self.nearest.rows[0, count]) if is_level else None


def explain(case: Case, work: Work = UNWATCHED, far_test: FarTest | None = None) -> Explanation:
    """Without the `far_test`, no row is taken to be far."""
    dataset, search, rule, row = case.dataset, case.search, case.predictor.rule, case.row
    check_k(rule.k, case.voters, 1)
    point, found = case.point, case.nearest(rule.k + AROUND, work)
    answers = rule.decide(found)
    votes = rule.weighting(answers.neighbors.distances)[0]
    if far_test:
        behind = row_behind(case.subject)
        own = np.array([behind]) if behind in dataset.labelled else None
        answers = replace(answers, far=far_test.are_far(case.values[None], answers.neighbors, own, work=work))
    nearest = np.where(np.isnan(point), 0.0, search.points_of(answers.neighbors.rows[0, votes > 0]))
    shares = _coordinate_shares(search, np.nan_to_num(point), nearest)
    shares = search.encoder.per_feature(shares) * ~np.isnan(case.values)  # It can differ only in what it has.
    shares /= shares.sum() or 1.0
    looks_of = dataset.target.looks_of
    return Explanation(
        case=case,
        actual=NONE if row is None else int(dataset.looks[row]),
        predicted=int(looks_of(answers.predicted)[0]),
        share=float(answers.share[0]),
        tied=bool(answers.tied[0]),
        far=bool(answers.far[0]),
        sureness=float(answers.sureness[0]),
        nearest=found,
        vote_shares=votes / votes.sum(),
        feature_shares=shares,
        class_shares=answers.shares()[0],
        majority=int(looks_of(replace(rule, costs=None).decide(found).predicted)[0]),
        no_known_word=bool(search.encoder.lack_known_words(point)[0]),
        estimate=_estimate(case, answers, votes > 0),
    )


def _estimate(case: Case, answers: Answers, counted: Bools) -> Estimate | None:
    appraiser, counts_as = case.predictor.appraiser, answers.neighbors.counts_as
    if appraiser is None or counts_as is None or answers.spread is None:
        return None
    rows = answers.neighbors.rows[0, counted]
    return Estimate(
        predicted=float(answers.predicted[0]),
        actual=np.nan if case.row is None else float(appraiser.numbers[case.row]),
        spread=float(answers.spread[0]),
        own_numbers=appraiser.numbers[rows],
        counts_as=counts_as[0, counted],
        reasons=appraiser.model.reasons(case.values, rows, row_behind(case.subject)) if appraiser.model else None,
    )


def _coordinate_shares(search: Search, point: Floats, neighbors: Floats) -> Floats:
    """Each coordinate's term in the sum behind the distance, as a share of that sum."""
    if search.space is not None:
        return search.space.contributions(point[0], neighbors)
    coded = search.encoder.coded
    if coded.any():
        shared = neighbors[:, coded] == point[:, coded]
        terms = _term_shares(
            search, as_flags(point.repeat(len(neighbors), axis=0), coded, shared), as_flags(neighbors, coded, True)
        )
        terms[: len(coded)][coded] += terms[len(coded) :]
        return terms[: len(coded)]
    return _term_shares(search, point, neighbors)


def _term_shares(search: Search, point: Floats, neighbors: Floats) -> Floats:
    steps, p = neighbors - point, search.distance.p
    if search.distance.angular:
        steps = (on_sphere(neighbors, 0) - on_sphere(point, 1))[:, :-2]
    elif search.distance.transform is not None and search.encoder.feature_count > 1:
        # M mixes the features. Its symmetric root, on standardized features, gives back one term for each.
        spread = search.points[:: 1 + len(search.points) // 1000].std(axis=0)
        spread[spread == 0] = 1.0
        _, sizes, axes = np.linalg.svd(search.distance.transform * spread, full_matrices=False)
        steps = (steps / spread) @ axes.T * sizes @ axes
    sizes = np.abs(steps[steps.any(axis=1)])
    if not len(sizes):
        return np.zeros(steps.shape[1])
    sizes /= sizes.max(axis=1, keepdims=True)
    with np.errstate(under="ignore"):
        terms = (sizes > 1 - 1e-12).astype(float) if math.isinf(p) else sizes**p
    return np.asarray((terms / terms.sum(axis=1, keepdims=True)).mean(axis=0))
