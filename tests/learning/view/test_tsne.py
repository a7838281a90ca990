import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import entropy
from sklearn.manifold import TSNE, trustworthiness

from knn_gui.learning.predictors import build_search
from knn_gui.learning.settings import Settings
from knn_gui.learning.view.clusters import lay_out
from knn_gui.learning.view.tsne import Tsne, affinities
from tests.tables import blobs, sample


def nearest(points, count):
    distances = cdist(points, points)
    rows = distances.argsort(axis=1)[:, 1 : count + 1]
    return rows, np.take_along_axis(distances, rows, axis=1)


def test_each_row_picks_among_as_many_as_the_perplexity():
    chances = affinities(nearest(blobs(80, 4)[0], 30)[1], 10)
    np.testing.assert_allclose(np.exp(entropy(chances, axis=1)), 10, rtol=1e-5)
    np.testing.assert_allclose(affinities(np.zeros((2, 4)), 2), 0.25)  # copies


def test_the_gradient_is_the_slope_of_the_divergence(monkeypatch):
    monkeypatch.setattr("knn_gui.learning.view.tsne.PAIRS_AT_ONCE", 300)
    rows, distances = nearest(blobs(40, 4)[0], 12)
    chances, joint = affinities(distances, 4), np.zeros((40, 40))
    np.put_along_axis(joint, rows, chances, axis=1)
    places, direction = np.random.default_rng(0).normal(size=(2, 40, 2))

    def divergence(places):
        kernel = (1 - np.eye(40)) / (1 + cdist(places, places, "sqeuclidean"))
        return entropy((joint + joint.T).ravel(), kernel.ravel())

    slope = (divergence(places + 1e-5 * direction) - divergence(places - 1e-5 * direction)) / 2e-5
    assert 4 * np.vdot(Tsne(rows, chances, places).gradient(), direction) == pytest.approx(slope, rel=1e-4)


def test_clusters_keep_neighbors_as_well_as_scikit_learns():
    dataset = sample("wine")
    search = build_search(dataset, dataset.labelled, Settings())
    *_, clusters = lay_out(dataset, search)
    theirs = TSNE(random_state=0, method="exact").fit_transform(search.points)
    assert trustworthiness(search.points, clusters.places) > trustworthiness(search.points, theirs) - 0.015
