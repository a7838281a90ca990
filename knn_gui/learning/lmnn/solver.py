"""Minimizes one LMNN problem, round by round, until its objective meets a proven lower bound.

Each round surveys all pairs, runs L-BFGS on the triplets near their margins with the hinge smoothed, and turns the
slopes of those hinges into a lower bound. The slopes also anchor the next round's smoothing (the method of
multipliers), so the exact optimum is reached without the hinge ever becoming sharp enough to slow L-BFGS down.
"""

from collections.abc import Iterator

import numpy as np

from knn_gui.arrays import Floats, Ints
from knn_gui.learning.lmnn.certificate import certify
from knn_gui.learning.lmnn.lbfgs import Lbfgs
from knn_gui.learning.lmnn.learned import Step
from knn_gui.learning.lmnn.problem import NO_TARGET, Problem
from knn_gui.learning.lmnn.survey import Survey, survey
from knn_gui.learning.lmnn.triplets import Triplets
from knn_gui.work import Work

MOST_ROUNDS = 400
PATIENCE = 40  # rounds in which the gap hardly closes before we give up
FIRST_WIDTH, LEAST_WIDTH = 0.3, 0.02
FIRST_STEPS, MOST_STEPS = 4, 20
REACH = 1.1
REMEMBERED_ROUNDS = 6  # for how long a pair that was active stays in the working set; without it, rounds can cycle


def solve(problem: Problem, start: Floats, tolerance: float, work: Work, rescale: bool = True) -> Iterator[Step]:
    """Yields the start and then a step per round. `start` and the steps map the caller's points."""
    start = problem.inward(start)
    rounds = _Rounds(problem, _well_scaled(problem, start) if rescale else start, work)
    gaps = []
    for _ in range(MOST_ROUNDS):
        best, transform = rounds.best, problem.outward(rounds.best_transform)
        step = Step(transform, best.objective, rounds.bound, best.impostors, 1, best.pull, best.crowded_rows)
        yield step
        gaps.append(step.gap)
        patience = PATIENCE if rounds.best.share == 1 else 10
        if step.gap <= tolerance or (len(gaps) > patience and step.gap > 0.95 * gaps[-patience]):
            return
        rounds.advance(tolerance)


class _Rounds:
    def __init__(self, problem: Problem, start: Floats, work: Work) -> None:
        self.problem, self.work = problem, work
        self.most_pairs = max(1_000_000, 30 * len(problem.points)) * 3 // max(3, problem.targets.shape[1])
        self.transform, self.surveyed = self._survey_toward(start, start, np.inf)
        self.best_transform, self.best = self.transform, self.surveyed
        self.next_start = self.transform
        self.bound = 0.0
        self.width, self.steps = FIRST_WIDTH, FIRST_STEPS
        self.minimizer = Lbfgs(start.size)
        self.kept: Ints = np.empty(0, np.int64)
        self.kept_ages: Ints = np.empty(0, np.int8)
        self.kept_slopes: Floats = np.empty((problem.targets.shape[1], 0))

    def advance(self, tolerance: float) -> None:
        triplets, ages = self._working_set()
        reached, settled = self.minimizer.minimize(
            lambda transform: triplets.loss(transform, self.width), self.next_start, self.steps, tolerance * 1e-4
        )
        hinges = triplets.hinges(reached)
        slopes = triplets.slopes(hinges, self.width)
        expected = self.problem.pull_cost(reached) + float(hinges.clip(min=0).sum(axis=0) @ triplets.caps)
        smoothing = float((hinges.clip(min=0) - slopes * hinges).sum(axis=0) @ triplets.caps) / max(expected, 1.0)

        self.transform, self.surveyed = self._survey_toward(reached, self.transform, 1.2 * self.surveyed.objective)
        if self.surveyed.objective < self.best.objective:
            self.best_transform, self.best = self.transform, self.surveyed
        wanted = self.best.objective - tolerance * max(self.best.objective, 1.0)
        certificate = certify(triplets, slopes * triplets.caps, wanted)
        self.bound = min(max(self.bound, certificate.bound), self.best.objective)

        # The slopes mean something only if the working set held every triplet that mattered.
        complete = self.transform is reached and self.surveyed.objective <= 1.02 * expected
        ages = np.where(slopes.any(axis=0), 0, ages + 1)
        keep = ages < REMEMBERED_ROUNDS
        self.kept, self.kept_ages = triplets.pairs[keep], ages[keep]
        self.kept_slopes = (slopes if complete else triplets.anchors)[:, keep]
        self.next_start = self.transform
        if complete:
            self.steps = min(2 * self.steps, MOST_STEPS)
            if smoothing > max(certificate.excess / 3, tolerance / 3):
                self.width = max(self.width / 2, LEAST_WIDTH)
            if settled and certificate.excess > tolerance:
                self.next_start = self._with_rank_regained(triplets, certificate.direction)

    def _working_set(self) -> tuple[Triplets, Ints]:
        # Old pairs would bias a random sample.
        remembered = self.kept[: self.most_pairs if self.surveyed.share == 1 else 0]
        pairs = np.sort(np.concatenate([self.surveyed.pairs, remembered]))
        triplets = Triplets(self.problem, pairs[np.diff(pairs, prepend=-1) > 0], self.surveyed.share, self.work)
        ages = np.full(len(triplets.pairs), REMEMBERED_ROUNDS, np.int8)
        if len(triplets.pairs):
            places = np.searchsorted(triplets.pairs, self.kept).clip(max=len(ages) - 1)
            known = triplets.pairs[places] == self.kept
            ages[places[known]] = self.kept_ages[known]
            triplets.anchors[:, places[known]] = self.kept_slopes[:, known]
        return triplets, ages

    def _survey_toward(self, goal: Floats, origin: Floats, ceiling: float) -> tuple[Floats, Survey]:
        """Survey the goal. If triplets outside the working set make it much worse, back off toward the origin."""
        while (found := survey(self.problem, goal, REACH, self.most_pairs, ceiling, self.work)) is None:
            goal = (goal + origin) / 2
        return goal, found

    def _with_rank_regained(self, triplets: Triplets, direction: Floats) -> Floats:
        """A direction that L has lost has no gradient. Grow it by hand, in L's weakest output."""
        weakest = np.linalg.svd(self.transform)[0][:, -1]
        growth = np.outer(weakest, direction) * np.sqrt(max(self.best.objective, 1.0))
        trials = [self.transform, *(self.transform + growth * 4.0**-power for power in range(7))]
        return min(trials, key=lambda trial: triplets.loss(trial, self.width)[0])


def _well_scaled(problem: Problem, start: Floats) -> Floats:
    """With the average target one margin away. A start that is too small makes every pair an impostor."""
    pair_count = problem.counts @ (problem.targets != NO_TARGET).sum(axis=1)
    # The variance keeps the scale finite where every target is a copy of its row.
    variance = (problem.points[:: 1 + len(problem.points) // 1000] @ start.T).var(axis=0).sum()
    return np.asarray(start / np.sqrt(problem.pull_cost(start) / pair_count + 1e-3 * variance))
