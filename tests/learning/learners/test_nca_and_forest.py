"""NCA, forest neighbors and ramps, each against a slow and obvious computation."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.ensemble import RandomForestClassifier

from knn_gui.learning.experiment import Experiment
from knn_gui.learning.inspection.case import Case
from knn_gui.learning.inspection.explanation import explain
from knn_gui.learning.learners.forest.fit import fit_forest
from knn_gui.learning.learners.forest.proximity import Proximity
from knn_gui.learning.learners.nca.fit import fit_nca
from knn_gui.learning.learners.nca.objective import SMOOTHING, Objective
from knn_gui.learning.predictors import build_predictor
from knn_gui.learning.settings import Settings
from knn_gui.learning.training import finish
from tests.tables import as_csv, blobs, dataset_of, sample


def test_ncas_cost_is_the_formula_and_its_gradient_the_slope(monkeypatch):
    monkeypatch.setattr("knn_gui.learning.learners.nca.objective.PAIRS_AT_ONCE", 100)
    points, labels = blobs(40, 3)
    transform, objective = np.random.default_rng(1).normal(size=(3, 3)), Objective(points, labels, 40, 1.0, 0.7)
    chances = np.exp(-np.sqrt(cdist(points @ transform.T, points @ transform.T, "sqeuclidean") + SMOOTHING)) * (
        1 - np.eye(40)
    )
    own = (chances * (labels[:, None] == labels)).sum(axis=1) / chances.sum(axis=1)
    cost, gradient = objective(transform)
    assert cost == pytest.approx(-np.log(own).sum() + 0.7 * (transform**2).sum())
    for step in 1e-6 * np.eye(9).reshape(9, 3, 3):
        slope = (objective(transform + step)[0] - objective(transform - step)[0]) / 2
        assert slope == pytest.approx(np.vdot(gradient, step), rel=1e-4)


def test_nca_does_as_well_under_min_max_as_under_standard_scaling():
    scores = [
        Experiment(sample("wine"), Settings(25, "nca", weights="soft", scaling=each)).trained_for_test().score()
        for each in ("minmax", "standard")
    ]
    assert scores[0].errors == scores[1].errors <= 5


def test_mini_batches_reach_nearly_the_cost_of_all_pairs(monkeypatch):
    points, labels = blobs(600, 5, spread=0.8)
    exact = finish(fit_nca(points, labels))
    monkeypatch.setattr("knn_gui.learning.learners.nca.fit.MOST_FOR_ALL_PAIRS", 100)
    monkeypatch.setattr("knn_gui.learning.learners.nca.fit.BATCH", 100)
    cost = Objective(points, labels, 600, 1.0, 1.0)(finish(fit_nca(points, labels)).last.transform)[0]
    assert cost < 1.03 * exact.last.objective < 0.9 * exact.before.objective


def test_forest_neighbors_are_those_of_scikit_learns_own_leaves():
    points, labels = blobs(90, 4)
    points, labels = (
        (points - points.min(axis=0)) / np.ptp(points, axis=0),
        np.argsort(labels[np.sort(np.unique(labels, return_index=True)[1])])[labels],
    )
    leaves = RandomForestClassifier(40, random_state=0).fit(points, labels).apply(points)
    apart = (leaves[:, None] != leaves).mean(axis=2) + 2 * np.eye(90)
    found = Proximity(finish(fit_forest(points, labels, 40)), points).search(points, 7, np.arange(90))
    np.testing.assert_array_equal(found.rows, np.argsort(apart, axis=1, kind="stable")[:, :7])
    np.testing.assert_allclose(found.distances, np.sort(apart, axis=1)[:, :7])


def test_a_forests_explanation_counts_the_splits_on_the_way_to_a_shared_leaf():
    points = np.vstack([np.zeros(3), np.ones(3), np.random.default_rng(0).random((150, 3))])
    labels = (points[:, 1] > 0.5).astype(int)
    counts = np.zeros(3)
    for tree in RandomForestClassifier(30, random_state=0).fit(points, labels).estimators_:
        path, leaves = tree.decision_path(points[5:6]).indices[:-1], tree.apply(points)
        counts += np.bincount(tree.tree_.feature[path], minlength=3) * (leaves[6:60] == leaves[5]).sum()
    shares = Proximity(finish(fit_forest(points, labels, 30)), points).contributions(points[5], points[6:60])
    np.testing.assert_allclose(shares, counts / counts.sum())


def test_ramps_by_arithmetic_and_explained_by_their_column():
    dataset = dataset_of(as_csv(np.array([[0.0, 0], [1, 0], [2, 0], [4, 0], [100, 1]]), [0, 0, 1, 1, 1]))
    settings = Settings(k=1, scaling="quartiles")
    predictor = build_predictor(dataset, dataset.labelled, settings)
    assert predictor.search.encoder.encode(np.array([[3.0, 0.5], [900, -4]])).tolist() == [
        [1, 1, 0.5, 0, 0.5],
        [1, 1, 1, 1, 0],
    ]
    assert explain(Case(dataset, predictor, settings, 0)).feature_shares.tolist() == [1, 0]
