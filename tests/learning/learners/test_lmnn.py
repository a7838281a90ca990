import cvxpy
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knn_gui.learning.learners.lmnn.edges import Graph
from knn_gui.learning.learners.lmnn.fit import fit_lmnn
from knn_gui.learning.learners.lmnn.tiles import tiles_of
from knn_gui.learning.scoring.hold_out import hold_out
from knn_gui.learning.scoring.splits import make_splits
from knn_gui.learning.settings import Settings, Validation
from knn_gui.learning.training import finish, train_folds, train_rows, training_notices
from knn_gui.messages import Code
from knn_gui.pool import pooled
from knn_gui.work import UNWATCHED
from tests.tables import as_csv, blobs, brute_neighbors, codes, dataset_of, sample

LMNN = Settings(metric="lmnn")


def triplets(points, labels, count=3):
    """The differences of the target pairs, and of both pairs of every triplet."""
    pulled, near, far = [], [], []
    for row, point in enumerate(points):
        own = np.flatnonzero((labels == labels[row]) & (np.arange(len(points)) != row))
        for target in brute_neighbors(points, own, point, count):
            others = point - points[labels != labels[row]]
            pulled.append(point - points[target])
            near += [pulled[-1]] * len(others)
            far += list(others)
    return np.array(pulled), np.array(near), np.array(far)


def objective(points, labels, transform, push=1.0):
    pulled, near, far = (((steps @ transform.T) ** 2).sum(axis=1) for steps in triplets(points, labels))
    ridge = 1e-6 * len(pulled) * (transform**2).sum(axis=0) @ points.var(axis=0)
    return pulled.sum() + push * np.maximum(0, 1 + near - far).sum() + ridge


def sdp_optimum(points, labels, push, margin):
    matrix = cvxpy.Variable((points.shape[1],) * 2, PSD=True)
    pulled, near, far = (
        np.einsum("ni,nj->nij", steps, steps).reshape(len(steps), -1) @ cvxpy.vec(matrix, order="C")
        for steps in triplets(points, labels)
    )
    ridge = 1e-6 * pulled.shape[0] * cvxpy.diag(matrix) @ points.var(axis=0)
    cost = cvxpy.sum(pulled) + push * cvxpy.sum(cvxpy.pos(margin + near - far)) + ridge
    return cvxpy.Problem(cvxpy.Minimize(cost)).solve(solver="CLARABEL")


@pytest.mark.parametrize(("flag", "push", "margin"), [(False, 1, 1), (False, 0.2, 1), (False, 5, 3), (True, 1, 1)])
def test_the_solver_brackets_the_optimum_of_a_generic_sdp_solver(flag, push, margin):
    points, labels = blobs(27, 3, spread=0.8)
    if flag:
        points[:, 0] = 4 * (labels == 0)  # constant among all target pairs
    last = finish(fit_lmnn(points, labels, push)).last
    optimum = sdp_optimum(points, labels, push, margin)
    assert margin * last.bound <= optimum * (1 + 1e-6) <= margin * last.objective * (1 + 2e-6)
    assert margin * last.objective <= optimum * 1.0011


@settings(max_examples=20)
@given(seed=st.integers(0, 999), features=st.integers(1, 6), classes=st.integers(2, 5), grid=st.booleans())
def test_every_step_reports_its_true_objective_and_the_gap_closes(seed, features, classes, grid):
    points, labels = blobs(36, features, classes, seed=seed)
    points = points.round() if grid else points * 10.0 ** np.linspace(-2, 2, features)
    steps = finish(fit_lmnn(points, labels)).steps
    for step in (steps[0], steps[-1]):
        assert step.objective == pytest.approx(objective(points, labels, step.transform), rel=1e-6)
    assert np.all(np.diff([step.objective for step in steps]) <= 0)
    assert steps[-1].gap <= 1e-3


def test_sheets_defeats_euclidean_distance_and_not_lmnn():
    dataset = sample("sheets")
    metrics = list(train_folds(dataset, make_splits(dataset, Validation()), LMNN))
    assert 0.4 < hold_out(dataset, Settings(), Validation()).score(Settings()).errors / 240 < 0.6
    assert hold_out(dataset, LMNN, Validation(), metrics).score(LMNN).errors <= 2


def test_a_fold_learns_nothing_from_its_test_rows():
    points, labels = blobs(60, 3)
    dataset = dataset_of(as_csv(points, labels))
    splits = make_splits(dataset, Validation())[:1]
    points[splits[0].test] *= 50
    one, other = (next(train_folds(each, splits, LMNN)) for each in (dataset, dataset_of(as_csv(points, labels))))
    np.testing.assert_array_equal(one.last.transform, other.last.transform)


def test_threads_change_no_result():
    points, labels = blobs(1600, 4, spread=2)
    with pooled(lambda share: None) as work:
        together = finish(fit_lmnn(points, labels, work=work))
    np.testing.assert_array_equal(together.last.transform, finish(fit_lmnn(points, labels)).last.transform)


def test_strength_runs_from_euclidean_to_learned_and_dims_keeps_the_leading_directions():
    points, labels = blobs(60, 4)
    learned = finish(fit_lmnn(points, labels, measure_before=True))
    transform, start = learned.last.transform, learned.mapping(0)
    sizes, axes = np.linalg.eigh(transform.T @ transform)
    root = axes * np.sqrt(sizes.clip(min=0)) @ axes.T
    np.testing.assert_allclose(start, start[0, 0] * np.eye(4), atol=1e-12)
    assert (points @ start).var(axis=0).sum() == pytest.approx((points @ root).var(axis=0).sum())
    np.testing.assert_allclose(learned.mapping(0.3), 0.7 * start + 0.3 * root, atol=1e-6)
    assert learned.before.objective == pytest.approx(objective(points, labels, start))
    leading = np.linalg.eigvalsh(np.cov((points @ root).T, bias=True))[::-1][:2]
    np.testing.assert_allclose((points @ learned.mapping(1, 2).T).var(axis=0), leading, rtol=1e-6)


def test_a_further_pass_picks_targets_under_the_metric_so_far():
    points, labels = blobs(60, 4, spread=0.7)
    first, second = (finish(fit_lmnn(points, labels, passes=passes)) for passes in (1, 2))
    mapped = points @ first.last.transform.T
    for row in range(60):
        own = np.flatnonzero((labels == labels[row]) & (np.arange(60) != row))
        assert second.targets[row].tolist() == brute_neighbors(mapped, own, mapped[row], 3).tolist()


def test_a_one_row_class_and_a_reduction_get_notices():
    points, labels = blobs(30, 210, classes=2)
    labels[0] = 2
    dataset = dataset_of(as_csv(points, labels))
    learned = finish(train_rows(dataset, dataset.labelled, LMNN))
    assert codes(training_notices(dataset, LMNN, [learned])) == [Code.LONE_CLASSES, Code.ON_COMPONENTS]
    assert learned.mapping().shape == (29, 210)


@pytest.mark.parametrize(("distinct", "features"), [(200, 4), (120, 10)])
def test_mostly_duplicate_rows_reach_the_proof(distinct, features):
    points, labels = blobs(distinct, features, spread=0.7)
    picks = np.random.default_rng(0).integers(distinct, size=20 * distinct)
    last = finish(fit_lmnn(points[picks], labels[picks])).last
    assert last.gap <= 1e-3 and last.impostors == 0


@pytest.mark.parametrize("precision", [np.float32, np.float64])
def test_a_graph_of_edges_gives_the_sums_of_the_differences(precision, monkeypatch):
    monkeypatch.setattr("knn_gui.learning.learners.lmnn.edges.CELLS_PER_TASK", 2000)
    random = np.random.default_rng(0)
    points, (heads, tails) = random.normal(size=(60, 5)), random.integers(50, size=(2, 900))
    metric, weights, steps = np.cov(random.normal(size=(5, 9))), random.normal(size=900), points[heads] - points[tails]
    graph, slack = Graph(points, heads, tails, UNWATCHED), 3000 * np.finfo(precision).eps
    np.testing.assert_allclose(
        graph.lengths(metric.astype(precision)), ((steps @ metric) * steps).sum(axis=1), atol=slack
    )
    np.testing.assert_allclose(graph.scatter(weights.astype(precision)), (steps.T * weights) @ steps, atol=slack)


@pytest.mark.parametrize("spread", [0, 1, 4])
def test_tiles_hold_every_pair_in_reach_once_and_skip_most_where_classes_lie_apart(monkeypatch, spread):
    for name, value in {"ROWS_AT_ONCE": 8, "PAIRS_AT_ONCE": 200, "LEAST_PAIRS_TO_SIFT": 2000}.items():
        monkeypatch.setattr(f"knn_gui.learning.learners.lmnn.tiles.{name}", value)
    random, sizes = np.random.default_rng(0), [90, 3, 120, 1, 70]
    labels = np.repeat(np.arange(5), sizes)
    points = spread * random.normal(size=(5, 4))[labels] + random.normal(size=(284, 4))
    limits = random.exponential(2, 284)
    limits[213] = -np.inf  # a class of one has no targets
    counts, everyone = np.zeros((284, 284), int), np.arange(284)
    for ours, theirs in tiles_of(np.cumsum(sizes), points, limits):
        counts[np.ix_(everyone[ours], everyone[theirs])] += 1
    are_rivals = labels[:, None] < labels
    in_reach = are_rivals & (((points[:, None] - points) ** 2).sum(axis=2) < np.maximum(limits[:, None], limits))
    assert counts[in_reach].all() and counts.max() == 1 and not counts[~are_rivals].any()
    assert spread < 4 or counts[are_rivals].mean() < 0.1
