"""Minimizes one LMNN problem, round by round, until its objective meets a proven lower bound.

Each round surveys all pairs, runs L-BFGS on the triplets near their margins with the hinge smoothed, and turns the
slopes of those hinges into a lower bound. The slopes also anchor the next round's smoothing (the method of
multipliers), so the exact optimum is reached without the hinge ever becoming sharp enough to slow L-BFGS down.
Once only the bound still moves, rounds skip the survey and keep to the triplets that were active.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from knn_gui.arrays import Floats, Ints
from knn_gui.learning.learners.lbfgs import Lbfgs, Objective
from knn_gui.learning.learners.lmnn.certificate import Certificate, certify
from knn_gui.learning.learners.lmnn.problem import NO_TARGET, Problem
from knn_gui.learning.learners.lmnn.survey import Survey, survey
from knn_gui.learning.learners.lmnn.triplets import Triplets
from knn_gui.learning.learners.metric import TrainingStep
from knn_gui.work import Work

MOST_ROUNDS = 400
PATIENCE = 40  # rounds in which the gap hardly closes before we give up
FIRST_WIDTH, LEAST_WIDTH, MOST_WIDTH = 0.15, 0.02, 1.0
FIRST_STEPS, MOST_STEPS = 6, 10
UPDATES = 2  # of the multipliers in one round, once the working set has stopped missing triplets
REACH = 1.1  # how much wider than the shells the working set is, at least
FARTHEST_REACH = 30
FARTHEST_IN_SINGLE = 3000  # margins from the center; past it, float32 would blur the hinges
REMEMBERED_ROUNDS = 6  # for how long a pair that was active stays in the working set; without it, rounds can cycle


def solve(
    problem: Problem, start: Floats, tolerance: float, work: Work, rescale: bool = True
) -> Iterator[TrainingStep]:
    """Yields the start and then a step per round. `start` and the steps map the caller's points."""
    start = problem.inward(start)
    rounds = _Rounds(problem, _well_scaled(problem, start) if rescale else start, work)
    gaps = []
    for _ in range(MOST_ROUNDS):
        best, transform = rounds.best, problem.outward(rounds.best_transform)
        step = TrainingStep(transform, best.objective, rounds.bound, best.impostors, 1, best.pull, best.crowded_rows)
        yield step
        gaps.append(step.gap)
        patience = PATIENCE if rounds.best.share == 1 else 10
        if step.gap <= tolerance or (len(gaps) > patience and step.gap > 0.95 * gaps[-patience]):
            return
        rounds.advance(tolerance)


@dataclass(frozen=True, eq=False)
class _Proposal:
    """What came of minimizing over one working set."""

    goal: Floats  # the map to survey
    expected: float  # its objective, if no triplet outside the working set matters
    restart: Floats  # where L-BFGS goes on, if the survey accepts the goal
    smoothing: float  # the share of the objective that the smoothing hides
    certificate: Certificate
    anchors: Floats  # of the pairs that are kept: the slopes before this round
    slopes: Floats  # and after it


class _Rounds:
    def __init__(self, problem: Problem, start: Floats, work: Work) -> None:
        self.problem, self.work = problem, work
        self.most_pairs = max(1_000_000, 30 * len(problem.points)) * 3 // max(3, problem.targets.shape[1])
        self.reach = REACH
        self.transform, self.surveyed = self._survey_toward(start, start, np.inf)
        self.best_transform, self.best = self.transform, self.surveyed
        self.next_start = self.transform
        self.bound, self.only_proving = 0.0, False
        self.width, self.softness, self.steps = FIRST_WIDTH, 1.0, FIRST_STEPS
        self.minimizer = Lbfgs(start.size)
        self.kept: Ints = np.empty(0, np.int64)
        self.kept_ages: Ints = np.empty(0, np.int8)
        self.kept_slopes: Floats = np.empty((problem.targets.shape[1], 0))

    def advance(self, tolerance: float) -> None:
        proposal = self._propose(tolerance)
        self.bound = max(self.bound, proposal.certificate.bound)
        self.only_proving = self._needs_no_survey(proposal, tolerance)
        accepted = self.only_proving or self._move_toward(proposal.goal)
        self.bound = min(self.bound, self.best.objective)

        self.next_start = proposal.restart if accepted else self.transform
        # The slopes mean something only if the working set held every triplet that mattered.
        complete = accepted and self.surveyed.objective <= 1.02 * proposal.expected
        self.kept_slopes = proposal.slopes if complete else proposal.anchors
        if complete:
            self.steps = MOST_STEPS
            # Narrow hinges hide less of the objective, and wide ones let L-BFGS get further. Keep the two level.
            excess, smoothing = proposal.certificate.excess, proposal.smoothing
            if smoothing > max(excess, tolerance) / 3:
                self.width = max(self.width / 2, LEAST_WIDTH)
            elif excess > 100 * max(smoothing, tolerance / 3):
                self.width = min(2 * self.width, MOST_WIDTH)

    def _needs_no_survey(self, proposal: _Proposal, tolerance: float) -> bool:
        """The bound lags behind the map. While a survey could neither gain much nor close the gap, it can wait."""
        best, expected = self.best.objective, proposal.expected
        is_level = abs(best - expected) < tolerance * best and self.surveyed is self.best and self.best.share == 1
        would_close = expected * (1 - tolerance) <= self.bound < best * (1 - tolerance)
        return is_level and not would_close

    def _move_toward(self, goal: Floats) -> bool:
        """Whether the survey let it go all the way."""
        self.transform, self.surveyed = self._survey_toward(goal, self.transform, 1.2 * self.surveyed.objective)
        if self.surveyed.objective < self.best.objective:
            self.best_transform, self.best = self.transform, self.surveyed
        return self.transform is goal

    def _propose(self, tolerance: float) -> _Proposal:
        triplets, ages = self._working_set()
        width = self.width * self.softness
        reached, settled, hinges = self._minimize(triplets, width, tolerance)
        slopes = triplets.slopes(hinges, width)
        pull = self.problem.pull_cost(reached)
        stretch = _best_stretch(hinges, triplets.caps, pull) if self.softness > 1 else 1.0
        pushed = sum(float((1 + stretch * (own - 1)).clip(min=0) @ triplets.caps) for own in hinges)
        expected = stretch * pull + pushed
        smoothed = pull + float(np.einsum("tp,tp,p->", slopes, hinges, triplets.caps))
        del hinges  # The proof needs the room.

        least = min(self.best.objective, expected)
        certificate = certify(triplets, slopes * triplets.caps, least - tolerance * max(least, 1.0))
        restart = reached
        if settled and certificate.excess > tolerance:
            restart = _with_rank_regained(reached, certificate.direction, triplets.smoothed(width), max(least, 1.0))

        self._soften(triplets, slopes)
        ages = np.where(slopes.any(axis=0), 0, ages + 1)
        keep = ages < REMEMBERED_ROUNDS
        self.kept, self.kept_ages = triplets.pairs[keep], ages[keep]
        smoothing = (expected - smoothed) / max(expected, 1.0)
        goal = reached * np.sqrt(stretch)
        return _Proposal(goal, expected, restart, smoothing, certificate, triplets.anchors[:, keep], slopes[:, keep])

    def _minimize(self, triplets: Triplets, width: float, tolerance: float) -> tuple[Floats, bool, Floats]:
        """The map that was reached, whether L-BFGS settled there, and the hinges there."""
        is_coarse = self.softness == 1 and self.surveyed.extent < FARTHEST_IN_SINGLE
        reached: Floats = self.next_start
        for update in range(UPDATES if self.steps > FIRST_STEPS else 1):
            if update:
                triplets.anchors = triplets.slopes(triplets.hinges(reached), width)
            loss = triplets.smoothed(width, np.float32 if is_coarse else np.float64)
            reached, settled = self.minimizer.minimize(loss, reached, self.steps, tolerance * 1e-4)
        return reached, settled, triplets.hinges(reached)

    def _soften(self, triplets: Triplets, slopes: Floats) -> None:
        """Where a small part of the push holds each margin, as among copies, stiff hinges would stall L-BFGS."""
        available = max(float(np.count_nonzero(slopes, axis=0) @ triplets.caps), triplets.caps.max(initial=0))
        surplus = available / self.best.objective
        softness = 2 * surplus if surplus > 4 else 1.0
        if not 1 / 3 < softness / self.softness < 3:  # Each change spoils the curvature that L-BFGS has learned.
            self.softness = softness

    def _working_set(self) -> tuple[Triplets, Ints]:
        # Old pairs would bias a random sample.
        remembered = self.kept[: self.most_pairs if self.surveyed.share == 1 else 0]
        pairs = remembered if self.only_proving else np.sort(np.concatenate([self.surveyed.pairs, remembered]))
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
        while (found := survey(self.problem, goal, self.reach, self.most_pairs, ceiling, self.work)) is None:
            goal = (goal + origin) / 2
        # Where classes lie apart, the pairs near a margin are too few to hold the next step back.
        if len(found.pairs) < len(self.problem.points):
            self.reach = min(1 + 3 * (self.reach - 1), FARTHEST_REACH)
        elif len(found.pairs) > 8 * len(self.problem.points):
            self.reach = max((1 + self.reach) / 2, REACH)
        return goal, found


def _with_rank_regained(transform: Floats, direction: Floats, loss: Objective, size: float) -> Floats:
    """A direction that L has lost has no gradient. Grow it by hand, in L's weakest output."""
    weakest = np.linalg.svd(transform)[0][:, -1]
    growth = np.outer(weakest, direction) * np.sqrt(size)
    trials = [transform, *(transform + growth * 4.0**-power for power in range(7))]
    return min(trials, key=lambda trial: loss(trial)[0])


def _best_stretch(hinges: Floats, caps: Floats, pull: float) -> float:
    """The c ≥ 1 for which c·M costs least. Soft hinges leave rows just inside the margin, which is dear to do."""
    inside = (hinges > 0) & (hinges < 1)
    leads = 1 - hinges[inside]  # d(i, l) − d(i, j), which grows with c
    order = np.argsort(leads)
    easing = np.cumsum((np.broadcast_to(caps, hinges.shape)[inside] * leads)[order])
    growing = pull + float((hinges - 1).clip(min=0).sum(axis=0) @ caps)
    # Stretching pays for as long as the triplets that are still inside ease more than the rest grows.
    last = np.searchsorted(easing, growing)
    return float((1 + 1e-9) / leads[order[last]]) if last < len(order) else 1.0


def _well_scaled(problem: Problem, start: Floats) -> Floats:
    """With the average target one margin away. A start that is too small makes every pair an impostor."""
    pair_count = problem.counts @ (problem.targets != NO_TARGET).sum(axis=1)
    # The variance keeps the scale finite where every target is a copy of its row.
    variance = (problem.points[:: 1 + len(problem.points) // 1000] @ start.T).var(axis=0).sum()
    return np.asarray(start / np.sqrt(problem.pull_cost(start) / pair_count + 1e-3 * variance))
