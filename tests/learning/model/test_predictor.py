import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.metrics import confusion_matrix, precision_score, recall_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, StandardScaler

from knn_gui.data.building import build_dataset
from knn_gui.data.roles import guess_roles
from knn_gui.learning.caveats.dataset import dataset_notices, scaling_notices
from knn_gui.learning.encoders.encoder import fit_encoder
from knn_gui.learning.model.distances import METRICS
from knn_gui.learning.model.index.exact import Index
from knn_gui.learning.model.rule import count_votes, winners_by_k
from knn_gui.learning.model.search import Model
from knn_gui.learning.scoring.score import run_test, wilson_interval
from knn_gui.learning.scoring.splits import deal, make_splits
from knn_gui.learning.settings import Settings, Validation
from knn_gui.learning.training import train_folds
from knn_gui.learning.view.explanation import explain_vote
from knn_gui.learning.view.projection import AxisKind
from knn_gui.learning.view.scene import AxisChoice, build_scene
from knn_gui.messages import Code, Refusal
from tests.tables import as_csv, blobs, brute_vote, codes, dataset_of, sample, table_of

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
    tested = run_test(dataset, settings, validation, metrics)

    scaled = SCALERS[scaling]().fit(points[split.train]).transform(points)
    if metrics:
        scaled = scaled @ metrics[0].mapping().T
    peer = KNeighborsClassifier(5, weights=weights, metric="euclidean" if metrics else metric, p=3.5)
    distances, rows = peer.fit(scaled[split.train], labels[split.train]).kneighbors(scaled[split.test])
    np.testing.assert_array_equal(tested.neighbors.rows, split.train[rows])
    np.testing.assert_allclose(tested.neighbors.distances, distances, rtol=1e-7, atol=1e-11)
    np.testing.assert_array_equal(tested.score(settings).votes.winner, peer.predict(scaled[split.test]))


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


@given(seed=st.integers(0, 999), weights=st.sampled_from(["uniform", "distance"]))
def test_votes_for_every_k_at_once_equal_a_count_by_hand(seed, weights):
    random = np.random.default_rng(seed)
    labels, distances = random.integers(4, size=(30, 9)), np.sort(random.integers(0, 5, (30, 9))).astype(float)
    for k, winners in enumerate(winners_by_k(labels, distances, weights), 1):
        for own, apart, winner in zip(labels[:, :k].tolist(), distances[:, :k], winners, strict=True):
            # 12 / d is a whole number of ballots for every distance here.
            ballots = [1] * k if weights == "uniform" else 12 / apart if apart[0] else apart == 0
            assert winner == brute_vote(np.repeat(own, np.array(ballots, int)).tolist())
        np.testing.assert_array_equal(count_votes(labels[:, :k], distances[:, :k], weights).winner, winners)


def test_a_tied_vote_is_shown_as_a_tie():
    votes = count_votes(np.array([[2, 0], [1, 1]]), np.array([[1.0, 2.0]] * 2), "uniform")
    assert (votes.winner.tolist(), votes.tied.tolist()) == ([2, 1], [True, False])


def test_scaling_medians_and_categories_come_from_the_training_rows_alone():
    dataset = dataset_of("size,color,flat,class\n0,red,7,a\n2,blue,7,b\n10,red,7,a\n,green,7,b\n30,red,9,b\n")
    encoder = fit_encoder(dataset, np.arange(3), "minmax")
    assert encoder.names(dataset) == ["size", "color = blue", "color = red"]
    assert encoder.points(dataset, np.array([3, 4])).tolist() == [[0.2, 0, 0], [3, 0, 1]]


def test_the_summary_figures_agree_with_scikit_learn_and_scipy():
    score = run_test(sample("sheets"), Settings(), Validation()).score(Settings())
    actual, predicted = score.actual, score.votes.winner
    np.testing.assert_array_equal(score.confusion, confusion_matrix(actual, predicted))
    np.testing.assert_allclose(score.precision, precision_score(actual, predicted, average=None))
    np.testing.assert_allclose(score.recall, recall_score(actual, predicted, average=None))
    for errors in (0, 16, 200):
        np.testing.assert_allclose(
            wilson_interval(errors, 200), binomtest(errors, 200).proportion_ci(method="wilson"), atol=1e-12
        )


def test_a_deeper_search_serves_every_smaller_k():
    dataset = sample("iris")
    curve = run_test(dataset, Settings(), Validation(), depth=25).errors_by_k("uniform")
    for k in (1, 2, 8, 25):
        assert curve[k - 1] == run_test(dataset, Settings(k), Validation()).score(Settings(k)).errors


def test_folds_are_stratified_and_the_same_in_every_release():
    labels = np.array([0] * 10 + [1] * 5)
    assert deal(labels, 5, 0).tolist() == [2, 0, 0, 4, 1, 4, 2, 1, 3, 3, 0, 4, 1, 2, 3]
    assert all(sorted(labels[deal(labels, 5, 7) == fold]) == [0, 0, 1] for fold in range(5))
    np.testing.assert_array_equal(deal(1 - labels, 5, 0), deal(labels, 5, 0))


def test_testing_the_first_rows_of_a_sorted_table_gets_a_notice():
    tested = run_test(sample("iris"), Settings(), Validation("first"))
    assert tested.rows.tolist() == list(range(30)) and Code.UNEVEN_FIRST_ROWS in codes(tested.notices)


@pytest.mark.parametrize("change", [{"k": 0}, {"p": 0.5}, {"p": math.nan}, {"margin": 0}, {"strength": 2}, {"k": 121}])
def test_impossible_settings_are_refused_by_name(change):
    with pytest.raises(Refusal) as refusal:
        run_test(sample("iris"), replace(Settings(), **change), Validation())
    assert str(refusal.value.message).startswith(next(iter(change)))


def test_advice_appears_where_it_is_due_and_only_there():
    points, labels = blobs(120, 3, spread=0.5)
    assert dataset_notices(dataset_of(as_csv(points, labels))) == []
    assert codes(dataset_notices(dataset_of(as_csv(np.column_stack([points, labels * 2.5]), labels)))) == [
        Code.GIVEAWAY
    ]
    assert Code.DUPLICATES in codes(dataset_notices(dataset_of(as_csv(np.tile(points, (2, 1)), np.tile(labels, 2)))))
    measured = dataset_of(as_csv(points, np.arange(120), [f"{at / 7:.2f}" for at in range(120)]))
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
    flags, codes = (Model(dataset, rows[:300], settings, compact=compact) for compact in (False, True))
    assert codes.points.shape[1] == numbers + 3 and flags.points.shape[1] > 190
    expected, found = (model.neighbors_of_rows(rows, 7) for model in (flags, codes))
    np.testing.assert_array_equal(found.rows, expected.rows)
    np.testing.assert_allclose(found.distances, expected.distances, atol=1e-12)
    for row in (0, 350, 399):
        np.testing.assert_allclose(*(explain_vote(model, settings, row).feature_shares for model in (flags, codes)))
    scene = build_scene(codes, AxisChoice(AxisKind.COMPONENTS, ()), 1.0, rows[:0])
    assert np.abs(scene.volume.coordinates).max() < 3 and scene.volume.share < 0.5
