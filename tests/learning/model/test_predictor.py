import gc
import math
import weakref
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.metrics import confusion_matrix, precision_score, recall_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, StandardScaler

from knn_gui.data.building import build_dataset
from knn_gui.data.guessing import guess_roles
from knn_gui.data.roles import Task
from knn_gui.learning.caveats.dataset import dataset_notices, scaling_notices
from knn_gui.learning.encoders.encoder import fit_encoder
from knn_gui.learning.experiment import Experiment
from knn_gui.learning.inspection.case import Case
from knn_gui.learning.inspection.explanation import explain
from knn_gui.learning.metrics import METRICS
from knn_gui.learning.model.index.exact import Index
from knn_gui.learning.predictors import build_predictor
from knn_gui.learning.scoring.hold_out import hold_out
from knn_gui.learning.scoring.score import wilson_interval
from knn_gui.learning.scoring.splits import deal, make_splits
from knn_gui.learning.settings import Settings, Validation
from knn_gui.learning.training import train_folds
from knn_gui.learning.view.projection import AxisKind
from knn_gui.learning.view.scene import AxisChoice, build_scene
from knn_gui.messages import Code, Refusal
from knn_gui.session.jobs.cache import ResultCache
from tests.tables import as_csv, blobs, codes, dataset_of, sample, table_of

SCALERS = {"minmax": MinMaxScaler, "standard": StandardScaler, "none": FunctionTransformer}


@pytest.mark.parametrize("scaling", SCALERS)
@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("metric", [name for name in METRICS if name != "forest"])
def test_every_metric_agrees_with_scikit_learn(metric, weights, scaling):
    points, labels = blobs(150, 4, classes=2, spread=0.6)
    points *= [1, 10, 0.1, 3]
    dataset = dataset_of(as_csv(points, labels))
    settings, validation = Settings(5, metric, 3.5, weights, scaling), Validation("holdout", share=0.3)
    [split] = splits = make_splits(dataset, validation)
    metrics = list(train_folds(dataset, splits, settings)) if settings.learned else None
    tested = hold_out(dataset, settings, validation, metrics)

    scaled = SCALERS[scaling]().fit(points[split.train]).transform(points)
    if metrics:
        scaled = scaled @ metrics[0].mapping().T
    peer = KNeighborsClassifier(5, weights=weights, metric="euclidean" if metrics else metric, p=3.5)
    distances, rows = peer.fit(scaled[split.train], labels[split.train]).kneighbors(scaled[split.test])
    np.testing.assert_array_equal(tested.neighbors.rows, split.train[rows])
    np.testing.assert_allclose(tested.neighbors.distances, distances, rtol=1e-7, atol=1e-11)
    np.testing.assert_array_equal(tested.score(settings).answers.predicted, peer.predict(scaled[split.test]))


@given(
    seed=st.integers(0, 999),
    rows=st.sampled_from([12, 300, 1500]),
    features=st.sampled_from([1, 3, 9]),
    p=st.sampled_from([1, 2, 3, math.inf]),
    unit=st.sampled_from([1, 2.0**-200, 2.0**200]),
)
def test_search_is_exact_on_a_grid_full_of_ties(seed, rows, features, p, unit):
    grid = np.random.default_rng(seed).integers(-4, 5, (rows, features))
    own = np.arange(min(rows, 250))
    found = Index(grid * float(unit), p).search(grid[own] * float(unit), 7, own)
    steps = np.abs(grid[own, None] - grid)
    exact = steps.max(axis=2) if math.isinf(p) else (steps**p).sum(axis=2)
    exact[own, own] = 10**9
    np.testing.assert_array_equal(found.rows, np.argsort(exact, axis=1, kind="stable")[:, :7])


@pytest.mark.parametrize("p", [1.5, 7, 40, 1000])
def test_any_real_p_neither_overflows_nor_underflows(p):
    points = np.random.default_rng(0).random((400, 5))
    steps = np.abs(points[:50, None] - points[50:])
    largest = steps.max(axis=2)
    with np.errstate(under="ignore"):
        exact = largest * ((steps / largest[..., None]) ** p).sum(axis=2) ** (1 / p)
    for unit in (1e-30, 1e30):
        found = Index(points[50:] * unit, p).search(points[:50] * unit, 3)
        np.testing.assert_allclose(found.distances, np.sort(exact)[:, :3] * unit, rtol=1e-10)


def test_a_zero_vector_is_at_cosine_distance_one():
    found = Index(np.array([[0.0, 0], [1, 0], [1, 1]]), angular=True).search(np.zeros((1, 2)), 3)
    np.testing.assert_allclose(found.distances, 1)
    assert found.rows.tolist() == [[0, 1, 2]]


def test_scaling_medians_and_categories_come_from_the_training_rows_alone():
    dataset = dataset_of("size,color,flat,class\n0,red,7,a\n2,blue,7,b\n10,red,7,a\n,green,7,b\n30,red,9,b\n")
    encoder = fit_encoder(dataset, np.arange(3), "minmax")
    assert encoder.names(dataset) == ["size", "color = blue", "color = red"]
    assert encoder.points(dataset, np.array([3, 4])).tolist() == [[0.2, 0, 0], [3, 0, 1]]


def test_the_summary_figures_agree_with_scikit_learn_and_scipy():
    score = hold_out(sample("sheets"), Settings(), Validation()).score(Settings())
    actual, predicted = score.actual, score.answers.predicted
    np.testing.assert_array_equal(score.confusion, confusion_matrix(actual, predicted))
    np.testing.assert_allclose(score.precision, precision_score(actual, predicted, average=None))
    np.testing.assert_allclose(score.recall, recall_score(actual, predicted, average=None))
    for errors in (0, 16, 200):
        np.testing.assert_allclose(
            wilson_interval(errors / 200, 200), binomtest(errors, 200).proportion_ci(method="wilson"), atol=1e-12
        )


def test_a_deeper_search_serves_every_smaller_k():
    dataset = sample("iris")
    curve = hold_out(dataset, Settings(), Validation(), depth=25).score(Settings()).cost_by_k() * 150
    for k in (1, 2, 8, 25):
        assert round(curve[k - 1]) == hold_out(dataset, Settings(k), Validation()).score(Settings(k)).errors


def test_folds_are_stratified_and_the_same_in_every_release():
    labels = np.array([0] * 10 + [1] * 5)
    assert deal(labels, 5, 0).tolist() == [2, 0, 0, 4, 1, 4, 2, 1, 3, 3, 0, 4, 1, 2, 3]
    assert all(sorted(labels[deal(labels, 5, 7) == fold]) == [0, 0, 1] for fold in range(5))
    np.testing.assert_array_equal(deal(1 - labels, 5, 0), deal(labels, 5, 0))


def test_testing_the_first_rows_of_a_sorted_table_gets_a_notice():
    tested = hold_out(sample("iris"), Settings(), Validation("first"))
    assert tested.rows.tolist() == list(range(30)) and Code.UNEVEN_FIRST_ROWS in codes(tested.notices)


@pytest.mark.parametrize("change", [{"k": 0}, {"p": 0.5}, {"p": math.nan}, {"margin": 0}, {"strength": 2}, {"k": 121}])
def test_impossible_settings_are_refused_by_name(change):
    with pytest.raises(Refusal) as refusal:
        hold_out(sample("iris"), Settings().changed(**change), Validation())
    assert str(refusal.value.message).startswith(next(iter(change)))


def test_advice_appears_where_it_is_due_and_only_there():
    points, labels = blobs(120, 3, spread=0.5)
    assert dataset_notices(dataset_of(as_csv(points, labels))) == []
    assert codes(dataset_notices(dataset_of(as_csv(np.column_stack([points, labels * 2.5]), labels)))) == [
        Code.GIVEAWAY
    ]
    numbers = dataset_of(as_csv(points, np.arange(120), [f"{at / 7:.2f}" for at in range(120)]))
    measured = build_dataset(numbers.table, numbers.roles.with_task(Task.CLASSES))
    assert Code.MEASURED_CLASS in codes(dataset_notices(measured))
    assert "proline" in str(scaling_notices(sample("wine"), Settings(scaling="none"))[0])
    assert scaling_notices(sample("wine"), Settings()) == []


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "minkowski", "chebyshev", "cosine"])
@pytest.mark.parametrize("numbers", [0, 2])
def test_codes_give_the_neighbors_and_the_explanation_that_flags_do(metric, numbers):
    random = np.random.default_rng(0)
    towns = ["", *["big"] * 30, *(f"town{at}" for at in range(150))]
    lines = [
        ",".join(
            [*map(str, random.integers(5, size=numbers)), random.choice(towns), f"job{random.integers(90)}", label]
        )
        for label in random.choice(["a", "b"], 400)
    ]
    table = table_of("\n".join([",".join([*"xy"[:numbers], "town,job,class"]), *lines]))
    dataset, rows = build_dataset(table, guess_roles(table).with_use(range(numbers + 2), True)), np.arange(400)
    settings = Settings(7, metric, 3)
    codes = build_predictor(dataset, rows[:300], settings)
    with patch("knn_gui.learning.encoders.columns.MOST_FLAGS", 1000):
        flags = build_predictor(dataset, rows[:300], settings)
    assert codes.search.points.shape[1] == numbers + 3 and flags.search.points.shape[1] > 190
    expected, found = (each.answer(dataset.values(rows), rows).neighbors for each in (flags, codes))
    np.testing.assert_array_equal(found.rows, expected.rows)
    np.testing.assert_allclose(found.distances, expected.distances, atol=1e-12)
    for row in (0, 350, 399):
        np.testing.assert_allclose(
            *(explain(Case(dataset, each, settings, row)).feature_shares for each in (flags, codes))
        )
    scene = build_scene(dataset, codes.search, AxisChoice(AxisKind.COMPONENTS, ()), 1.0)
    assert np.abs(scene.volume.coordinates).max() < 3 and scene.volume.share < 0.5


def test_a_predictor_outlives_its_dataset():
    points, labels = blobs(60, 3)
    dataset = dataset_of(as_csv(points, labels))
    experiment, gone = Experiment(dataset, Settings(k=1)), weakref.ref(dataset)
    predictor = replace(experiment.predictor(), far_test=experiment.far_test())
    del dataset, experiment
    Experiment(sample("iris")).splits()  # The search for copies remembers the latest dataset.
    gc.collect()
    answers = predictor.predict(np.vstack([points, 100 * points[0]]))
    assert gone() is None and answers.predicted[:60].tolist() == labels.tolist()
    assert np.flatnonzero(answers.far).tolist() == [60]


def test_a_new_k_weighting_or_cost_needs_no_new_search():
    dataset, cache = sample("iris"), ResultCache()
    first = Experiment(dataset).score(cache=cache, depth=25)
    other = Settings(k=9, weights="distance", costs=(("virginica", 4),))
    with patch.object(Index, "search", side_effect=AssertionError):
        score = Experiment(dataset, other).score(cache=cache, depth=25)
    np.testing.assert_array_equal(score.confusion, Experiment(dataset, other).score().confusion)
    assert (score.confusion != first.confusion).any()
