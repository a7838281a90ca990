"""Runs in a peer's own environment: peer.py NAME DATA.npz MAP.npy. Prints the seconds that fitting took."""

import sys
import time
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np


def fitter(name: str) -> Callable[[Any, Any], Any]:
    """Three targets, equal weights for pull and push, and otherwise each peer's defaults. It returns L."""
    if name == "metric-learn":
        from metric_learn import LMNN

        return lambda points, labels: LMNN(n_neighbors=3, random_state=0).fit(points, labels).components_
    if name == "pylmnn":
        from pylmnn import LargeMarginNearestNeighbor

        learner = LargeMarginNearestNeighbor(n_neighbors=3, random_state=0)
        return lambda points, labels: learner.fit(points, labels).components_
    from mlpack import lmnn

    return lambda points, labels: lmnn(input_=points, labels=labels, k=3, optimizer="lbfgs", seed=1)["output"]


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    fit, data = fitter(sys.argv[1]), np.load(sys.argv[2])
    times: list[float] = []
    while len(times) < 5 and sum(times) < 1.5:
        points, labels = data["points"], data["labels"]
        began = time.perf_counter()
        transform = fit(points, labels)
        times.append(time.perf_counter() - began)
    np.save(sys.argv[3], transform)
    print(min(times))
