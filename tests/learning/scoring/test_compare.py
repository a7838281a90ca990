from itertools import islice, takewhile

import numpy as np
import pytest
from scipy.stats import t
from sklearn.metrics import balanced_accuracy_score

from knn_gui.data.building import build_dataset
from knn_gui.data.guessing import guess_roles
from knn_gui.learning.scoring.compare.choice import corrected_t_test
from knn_gui.learning.scoring.compare.ranking import Verdict, rank
from knn_gui.learning.scoring.compare.trials import Measure, Plan
from knn_gui.learning.scoring.hold_out import hold_out
from knn_gui.learning.settings import Settings, Validation
from knn_gui.reading.reader import read_table
from tests.tables import SHARED, as_csv, blobs, dataset_of, needs_shared, sample


def compared(dataset):
    plan = Plan(dataset)
    return plan, [trial for batch in plan.trials() for trial in batch]


@pytest.fixture(scope="module")
def lopsided():
    """Two clear classes, one of them small, and row 3 mislabelled."""
    points, labels = blobs(80, 2, classes=5, seed=1)
    labels = (labels == 0).astype(int)
    points = np.random.default_rng(0).normal(size=(80, 2)) + 5 * labels[:, None]
    labels[3] = 1 - labels[3]
    return compared(dataset_of(as_csv(points, labels)))


def test_lmnn_helps_on_sheets():
    ranking = rank(*compared(sample("sheets")))
    assert ranking.duels[0].verdict is Verdict.HELPED and ranking.recommended.settings.learned
    assert ranking.fair_error < 0.03 < 0.15 < ranking.duels[0].loss_without


@pytest.mark.parametrize("balanced", [False, True])
def test_ranked_errors_equal_separate_cross_validations(lopsided, balanced):
    plan, trials = lopsided
    entries = [entry for entry in rank(plan, trials, balanced).entries if not entry.settings.learned]
    for entry in entries[::61]:
        tests = [hold_out(plan.dataset, entry.settings, Validation(seed=seed)) for seed in range(plan.repeats)]
        scores = [tested.score(entry.settings) for tested in tests]
        errors = [
            1 - balanced_accuracy_score(each.actual, each.answers.predicted) if balanced else each.wrong.mean()
            for each in scores
        ]
        assert entry.error == pytest.approx(np.mean(errors))


def test_where_nothing_differs_a_simple_setting_is_recommended_and_the_mislabelled_row_found(lopsided):
    ranking = rank(*lopsided)
    assert ranking.recommended.like_best and ranking.recommended.settings.metric == "euclidean"
    assert ranking.duels[0].verdict is Verdict.UNCLEAR and ranking.lopsided
    assert [suspect.row for suspect in ranking.doubts] == [3]


def noise(seed):
    random = np.random.default_rng(seed)
    return dataset_of(as_csv(random.random((40, 3)), random.permutation([0, 1] * 20)))


def test_on_random_labels_the_best_score_flatters_and_the_fair_estimate_does_not():
    # One table's estimate varies by about 0.09, so it takes many tables. The cheapest trials keep that quick.
    plans = [Plan(noise(seed)) for seed in range(30)]
    rankings = [rank(plan, [trial for [trial] in islice(plan.trials(), 6)]) for plan in plans]
    assert np.mean([ranking.entries[0].error for ranking in rankings]) < 0.43
    assert np.mean([ranking.fair_error for ranking in rankings]) == pytest.approx(0.5, abs=0.04)


def test_on_random_labels_lmnn_does_not_help():
    assert all(rank(*compared(noise(seed))).duels[0].verdict is Verdict.UNCLEAR for seed in range(2))


def test_the_corrected_t_test_by_arithmetic():
    differences = np.array([[0.01, 0.03, 0.02, 0.00, 0.04]])
    statistic = 0.02 / np.sqrt(0.00025 * (1 / 5 + 1 / 4))
    assert corrected_t_test(differences, 5)[0] == pytest.approx(2 * t.sf(statistic, 4))


def test_every_learner_gets_a_verdict_and_large_k_is_tried(lopsided):
    plan, _ = lopsided
    assert [duel.learner for duel in rank(*lopsided).duels] == ["lmnn", "nca", "forest"]
    assert plan.ks[-1] == 25 and Plan(sample("penguins")).ks[-1] == 100


def test_jittered_copies_of_random_labels_are_estimated_at_chance():
    random = np.random.default_rng(0)
    points = np.repeat(random.random((150, 4)), 3, axis=0) + random.normal(0, 1e-3, (450, 4))
    dataset = dataset_of(as_csv(points, np.repeat(random.integers(2, size=150), 3)))
    plan = Plan(dataset)
    assert hold_out(dataset, Settings(k=1), Validation(copies_together=False)).score(Settings(k=1)).wrong.mean() < 0.1
    assert rank(plan, [trial for [trial] in islice(plan.trials(), 4)]).fair_error > 0.38


@needs_shared
def test_on_credit_the_recommendation_costs_under_0_58_a_row():
    table = read_table(SHARED / "credit-g.arff")
    plan = Plan(build_dataset(table, guess_roles(table)), settings=Settings(costs=(("bad", 5),)))
    # The linear learners come last, and take most of the time.
    batches = takewhile(lambda batch: batch[0].candidates[0].metric != "nca", plan.trials())
    ranking = rank(plan, [trial for batch in batches for trial in batch])
    assert ranking.by_cost and ranking.recommended.cost < 0.58


def test_inner_models_that_are_scored_on_a_sample_change_no_ranked_error(monkeypatch):
    plan = Plan(dataset_of(as_csv(*blobs(600, 2, spread=0.7))))
    [whole] = next(plan.trials())
    monkeypatch.setattr("knn_gui.learning.scoring.compare.trials.MOST_INNER_ROWS", 60)
    [sampled] = next(plan.trials())
    assert rank(plan, [sampled]).entries == rank(plan, [whole]).entries
    inner = [trial.losses[Measure.ERROR][..., ~np.eye(5, dtype=bool)] for trial in (sampled, whole)]
    assert (inner[0] != inner[1]).any() and inner[0].sum() == pytest.approx(inner[1].sum(), rel=0.15)
