"""Exact search beside scikit-learn's NearestNeighbors on one thread, and the cost of a new k."""

import math
import time
from dataclasses import replace

import numpy as np
from sklearn.neighbors import NearestNeighbors

from benchmarks.harness import QUICK, best_time, best_times, heading, line
from benchmarks.tables import blobs, public, scaled
from knn_gui.arrays import Floats
from knn_gui.learning.model.index.exact import Index
from knn_gui.learning.scoring.hold_out import hold_out
from knn_gui.learning.settings import Settings, Validation

K = 5
METRICS = {
    "Euclidean": ("minkowski", 2),
    "Manhattan": ("minkowski", 1),
    "p = 3": ("minkowski", 3),
    "Cosine": ("cosine", 2),
}


def race(points: Floats, queries: Floats, metric: str, p: float) -> tuple[float, float]:
    """Both build their index and search. Their distances must agree."""
    found = {}
    peer = NearestNeighbors(n_neighbors=K, metric=metric, p=p)
    ours, theirs = best_times(
        lambda: found.update(ours=Index(points, p, metric == "cosine").search(queries, K).distances),
        lambda: found.update(theirs=peer.fit(points).kneighbors(queries)[0]),
    )
    np.testing.assert_allclose(found["ours"], found["theirs"], rtol=1e-6, atol=1e-6)
    return ours, theirs


def run() -> None:
    tables = {"100,000 × 3": (blobs(100_000, 3)[0], 10_000), "letter": (scaled("letter")[0], 2000)}
    tables["20,000 × 100"] = blobs(20_000, 100, spread=0.3)[0], 500
    heading("Table", "Queries", "Metric", "Ours (s)", "scikit-learn (s)", "Times faster")
    for table, (points, count) in tables.items():
        for title, (metric, p) in list(METRICS.items())[: 1 if QUICK else None]:
            ours, theirs = race(points[count:], points[:count], metric, p)
            line([table, f"{count:,}", title, f"{ours:.3f}", f"{theirs:.3f}", f"{theirs / ours:.1f}"])

    dataset, settings, began = public("letter"), Settings(), time.perf_counter()
    held_out = hold_out(dataset, settings, Validation(), depth=25)
    held_out.score(settings).cost_by_k()
    first, began = time.perf_counter() - began, time.perf_counter()
    held_out.score(replace(settings, weights="distance")).cost_by_k()
    votes = time.perf_counter() - began
    new_k = best_time(lambda: held_out.score(replace(settings, k=15)))
    faster = [math.floor(first / seconds) for seconds in (new_k, votes)]
    print(
        f"\nOn letter the first score takes {first:.2f} s. A new k is {faster[0]} times faster, new votes {faster[1]}."
    )
