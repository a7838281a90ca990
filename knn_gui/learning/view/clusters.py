"""t-SNE on the neighbors of a model's own metric, so that the picture shows what was learned."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from knn_gui.arrays import Floats, Ints, sample_of
from knn_gui.data.dataset import Dataset
from knn_gui.learning.encoders.principal import principal_directions
from knn_gui.learning.model.search import Search
from knn_gui.learning.view.tsne import Tsne, affinities
from knn_gui.work import UNWATCHED, Work

MOST_ROWS = 3000  # that are laid out; as many again are placed among them
PERPLEXITY = 30
ROUNDS, STEPS = 16, 25
EXAGGERATED_ROUNDS = 5


@dataclass(frozen=True, eq=False)
class Clusters:
    places: Floats  # shape (rows of the dataset, 2); NaN for a row that is not drawn
    sampled: bool


def lay_out(
    dataset: Dataset, search: Search, earlier: Floats | None = None, work: Work = UNWATCHED
) -> Iterator[Clusters]:
    """Yields the layout as it settles, with each row placed by its own neighbors, whether it has a class or not.

    It starts from `earlier` places where those exist.
    """
    everyone = np.flatnonzero(dataset.in_use)
    rows = sample_of(everyone, MOST_ROWS)
    points = search.filled(search.encoder.row_queries(dataset, rows, work), rows, work=work.aside())
    search = search.over(rows, dataset.labels[rows], points, work)
    found = search.neighbors(search.points, min(3 * PERPLEXITY, len(rows) - 1), rows, work=work.between(0, 0.1))
    distances = found.distances / (float(np.median(found.distances)) or 1.0)
    neighbors, chances = np.searchsorted(rows, found.rows), affinities(distances, distances.shape[1] / 3)

    # Past the sample, the rows that are to be classified are still drawn.
    others = np.setdiff1d(everyone, np.union1d(rows, dataset.labelled))[:MOST_ROWS]
    nearest = None
    if len(others):
        found = search.neighbors(
            search.encoder.row_queries(dataset, others, work), min(3, len(rows)), work=work.aside()
        )
        nearest = np.searchsorted(rows, found.rows)
    start, is_fresh = _start(search, rows, earlier, work)
    layout = Tsne(neighbors, chances, start, work)
    for done in range(ROUNDS):
        exaggeration = 12 if is_fresh and done < EXAGGERATED_ROUNDS else 1.2
        for _ in range(STEPS):
            layout.step(exaggeration)
        work.progress(0.1 + 0.9 * (done + 1) / ROUNDS)
        places = np.full((len(dataset), 2), np.nan)
        places[rows] = layout.places
        if nearest is not None:  # The median keeps a new row in one cluster, rather than between two.
            places[others] = np.median(places[rows][nearest], axis=1)
        yield Clusters(places, len(rows) + len(others) < dataset.in_use.sum())


def _start(search: Search, rows: Ints, earlier: Floats | None, work: Work) -> tuple[Floats, bool]:
    jitter = np.random.default_rng(0).normal(size=(len(rows), 2))
    if earlier is not None and np.isfinite(known := earlier[rows.clip(max=len(earlier) - 1)]).mean() > 0.8:
        return np.nan_to_num(known) / 2 + 0.01 * jitter, False
    points = search.distance.mapped(search.points)
    points = points if search.space is None else search.space.places(points, work)
    flat = (points - points.mean(axis=0)) @ principal_directions(points, 2, work).T
    flat = np.pad(flat, ((0, 0), (0, 2 - flat.shape[1])))
    return (flat / (flat[:, 0].std() or 1.0) + 0.01 * jitter) * 1e-4, True
