"""The proof. Any weights 0 ≤ α ≤ push with C + Σ αA ⪰ 0 show that no metric costs less than Σ α."""

from dataclasses import dataclass

import numpy as np

from knn_gui.arrays import Floats
from knn_gui.learning.learners.lmnn.triplets import Triplets

MOST_REPAIRS = 12


@dataclass(frozen=True, eq=False)
class Certificate:
    bound: float
    excess: float  # by what share the weights as given overshot the condition, in the worst direction
    direction: Floats  # that direction: the objective falls if M grows along it


def certify(triplets: Triplets, weights: Floats, wanted: float) -> Certificate:
    """Shrink the weights until they are a proof, with more care if that could reach the bound `wanted`."""
    whiten = np.linalg.inv(np.linalg.cholesky(triplets.problem.pull))

    def overshoot(weights: Floats) -> tuple[Floats, Floats]:
        sizes, axes = np.linalg.eigh(whiten @ triplets.push_matrix(weights) @ whiten.T)
        return -sizes - 1, axes.T @ whiten

    def proven(weights: Floats, excess: float) -> float:
        # A sample's weights were scaled up past their caps, and must come down again.
        return float(weights.sum()) * min(triplets.share, 1 / (1 + max(excess, 0.0)))

    excesses, directions = overshoot(weights)
    bound, worst, direction = proven(weights, excesses[0]), float(excesses[0]), directions[0]
    for _ in range(MOST_REPAIRS):
        if not bound < wanted < weights.sum() * triplets.share:
            break
        # Often a few triplets cause the overshoot, as along a flag that is constant among all target pairs.
        # Taking weight from those alone costs far less than shrinking every weight alike.
        over = excesses > 0
        blame = (1 - triplets.hinges(np.sqrt(excesses[over])[:, None] * directions[over])).clip(min=0) * (weights > 0)
        step = 1.3 * (excesses[over] @ excesses[over]) / np.vdot(weights * blame, blame)
        weights = weights * (1 - step * blame).clip(min=0)
        excesses, directions = overshoot(weights)
        bound = max(bound, proven(weights, excesses[0]))
    return Certificate(bound, worst, direction)
