"""A number to predict: the mean, its adjustment, its range and its learners, against scikit-learn and arithmetic."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_absolute_error, r2_score, root_mean_squared_error
from sklearn.neighbors import KNeighborsRegressor

from knn_gui.data.building import build_dataset
from knn_gui.data.guessing import guess_roles
from knn_gui.data.roles import Task
from knn_gui.learning.experiment import Experiment
from knn_gui.learning.inspection.case import Case, NewPoint
from knn_gui.learning.inspection.explanation import explain
from knn_gui.learning.model import adjustment
from knn_gui.learning.predictors import build_appraiser
from knn_gui.learning.scoring.compare.ranking import rank
from knn_gui.learning.scoring.compare.trials import Plan
from knn_gui.learning.scoring.gain import Gain
from knn_gui.learning.scoring.importance import feature_importance
from knn_gui.learning.scoring.loss import Loss
from knn_gui.learning.scoring.number import ranges
from knn_gui.learning.scoring.number.misses import largest_misses
from knn_gui.learning.settings import Settings, Validation
from knn_gui.messages import Code
from tests.tables import codes, dataset_of, min_max, priced, priced_csv, table_of

LOO = Validation("loo")


def priced_dataset(rows, **options):
    return dataset_of(priced_csv(*priced(rows, **options)))


def with_new_rows(points, prices, new):
    return dataset_of(priced_csv(np.vstack([points, new]), [*prices, *[""] * len(new)]))


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize(("k", "p"), [(1, 2), (4, 1), (9, 3)])
def test_the_plain_mean_and_its_figures_are_scikit_learns(k, p, weights):
    points, prices = priced(200)
    settings = Settings(k=k, metric="minkowski", p=p, weights=weights, adjust=False)
    score = Experiment(dataset_of(priced_csv(points, prices)), settings).score(depth=12)
    expected, medians = np.empty(200), np.empty(200)
    for split in score.held_out.splits:
        unit = min_max(points, split.train)
        peer = KNeighborsRegressor(k, weights=weights, p=p).fit(unit[split.train], prices[split.train])
        expected[split.test], medians[split.test] = peer.predict(unit[split.test]), np.median(prices[split.train])
    assert score.answers.predicted == pytest.approx(expected)
    figures = [measure(prices, expected) for measure in (mean_absolute_error, root_mean_squared_error, r2_score)]
    assert [score.misses.mae, score.misses.rmse, score.misses.r2] == pytest.approx(figures)
    assert score.guessing_cost == pytest.approx(mean_absolute_error(prices, medians))
    assert score.cost_by_k()[k - 1] == pytest.approx(score.cost)


def test_the_additive_model_is_a_ridge_regression(monkeypatch):
    monkeypatch.setattr(adjustment, "PENALTIES", np.array([3.0]))
    dataset = priced_dataset(80)
    rows, prices = dataset.labelled, dataset.target.values
    model = build_appraiser(dataset, rows, True).model
    design = np.hstack([terms.of(dataset.features[terms.feature].values) for terms in model.terms])
    assert np.hstack(model.slopes)[0] == pytest.approx(Ridge(3.0).fit(design, prices).coef_)


def test_adjusting_follows_a_line_exactly_and_halves_the_miss_on_a_curve():
    points = priced(60)[0]
    new = np.array([[11.0, 5, 5], [0.5, -1, 9]])
    dataset = with_new_rows(points, (100 + points @ [7, -3, 0]).round(6), new)
    assert Experiment(dataset).predict(dataset.new_rows).predicted == pytest.approx(100 + new @ [7, -3, 0], abs=0.2)
    plain, adjusted = (Experiment(priced_dataset(200), Settings(adjust=on)).score().cost for on in (False, True))
    assert adjusted < plain / 2


@pytest.mark.parametrize("validation", [LOO, Validation("first"), Validation("loo", copies_together=True)], ids=str)
def test_a_tested_rows_own_number_has_no_say_in_its_answer(validation):
    points, prices = priced(60)
    twins = [0, 59] if validation.copies_together else [0]
    points[twins] = points[0]
    changed = prices.copy()
    changed[twins] += 1000
    before, after = (
        Experiment(dataset_of(priced_csv(points, each)), validation=validation).score() for each in (prices, changed)
    )
    assert before.rows[0] == 0 and after.answers.predicted[0] == pytest.approx(before.answers.predicted[0], rel=1e-9)


def test_the_working_adds_up_and_a_missing_column_adjusts_nothing():
    points, prices = priced(100)
    dataset = dataset_of(priced_csv(points, prices))
    settings = Settings(k=5, weights="distance")
    for values in ([3.0, 4, 5], [3.0, np.nan, 5]):
        point = NewPoint(np.array(values).tobytes())
        explanation = explain(Case(dataset, Experiment(dataset, settings).predictor(), settings, point))
        estimate = explanation.estimate
        assert estimate.own_numbers == pytest.approx(prices[explanation.neighbors])
        assert estimate.own_numbers + estimate.reasons.sum(axis=1) == pytest.approx(estimate.counts_as)
        assert estimate.counts_as @ explanation.vote_shares == pytest.approx(estimate.predicted)
        worth = 0 if np.isnan(values[1]) else 5 * (4 - points[explanation.neighbors, 1])
        assert estimate.reasons[:, 1] == pytest.approx(worth, abs=0.6)


@pytest.mark.parametrize(("shift", "is_held"), [(0, True), (-5, False)])
def test_only_a_target_that_is_never_negative_is_held_at_zero(shift, is_held):
    points = np.linspace(0, 10, 40)[:, None] ** 1.1
    dataset = with_new_rows(points, (10 * points[:, 0] + shift).round(3), np.array([[-3.0]]))
    answers = Experiment(dataset).predict(dataset.new_rows)
    assert answers.predicted[0] == pytest.approx(0 if is_held else -35, abs=0.5)
    assert bool(answers.ends[0, 0] == 0) is is_held and answers.far[0]


@pytest.mark.parametrize("unit", [1e-9, 1e12])
def test_the_unit_changes_nothing(unit):
    points, prices = priced(80)
    usual, other = (
        Experiment(dataset_of(priced_csv(points, each)), validation=LOO).score() for each in (prices, prices * unit)
    )
    assert other.cost / unit == pytest.approx(usual.cost) and other.misses.coverage == usual.misses.coverage


def test_ranges_hold_nine_in_ten_new_rows_and_widen_where_the_neighbors_disagree():
    random = np.random.default_rng(1)
    points = random.uniform(0, 1, (6000, 1)).round(6)
    is_noisy = points[:, 0] > 0.5
    prices = (100 + np.where(is_noisy, 10, 1) * random.normal(size=6000)).round(3)
    dataset = with_new_rows(points[:2000], prices[:2000], points[2000:])
    experiment = Experiment(dataset, Settings(k=7))
    answers = experiment.predict(dataset.new_rows)
    low, high = answers.ends.T
    assert np.mean((low <= prices[2000:]) & (prices[2000:] <= high)) == pytest.approx(0.9, abs=0.02)
    assert experiment.score().misses.coverage == pytest.approx(0.9, abs=0.01)
    assert (high - low)[is_noisy[2000:]].mean() > 2 * (high - low)[~is_noisy[2000:]].mean()


def test_rows_with_gaps_get_ranges_that_hold_for_such_rows():
    points, prices = priced(6000)
    new = points[3000:].copy()
    new[:1000, 0], new[1000:2000, 1] = np.nan, np.nan
    dataset = with_new_rows(points[:3000], prices[:3000], new)
    low, high = Experiment(dataset).predict(dataset.new_rows).ends.T
    held = (low <= prices[3000:]) & (prices[3000:] <= high)
    assert held.reshape(3, 1000).mean(axis=1) == pytest.approx([0.9] * 3, abs=0.03)


@pytest.mark.parametrize("rows", [6, 7])
def test_the_median_is_left_one_out_too(rows):
    points, prices = priced(rows)
    score = Experiment(dataset_of(priced_csv(points, prices)), validation=LOO).score()
    medians = [np.median(np.delete(prices, row)) for row in range(rows)]
    assert score.guessing_cost == pytest.approx(mean_absolute_error(prices, medians))


def test_a_tested_rows_range_is_set_without_it():
    answers = Experiment(priced_dataset(30)).score().answers
    rows, misses = np.arange(30), np.linspace(1, 2, 30)
    usual, wild = (ranges.fair_ranges(rows, answers, each, None, 0)[1] for each in (misses, np.r_[1e6, misses[1:]]))
    assert (wild[0] == usual[0]).all() and (wild != usual).any()


def test_a_sample_sets_the_same_range_as_the_whole_score_does():
    experiment = Experiment(priced_dataset(ranges.RANGING_ROWS + 500))
    assert vars(experiment.ranges()) == pytest.approx(vars(experiment.score().ranges))


def test_a_few_rows_get_no_range_and_say_so():
    experiment = Experiment(priced_dataset(8), validation=LOO)
    score = experiment.score()
    assert score.answers.ends is None and score.misses.coverage is None
    assert Code.NO_RANGE in codes(experiment.notices(score))


@pytest.mark.parametrize(("metric", "needs_classes"), [("lmnn", True), ("nca", True), ("forest", False)])
def test_each_learner_learns_to_ignore_noise(metric, needs_classes):
    points, prices = priced(200)
    noisy = np.hstack([points, np.random.default_rng(2).uniform(0, 10, (200, 6)).round(3)])
    plain = Experiment(dataset_of(priced_csv(noisy, prices)), Settings(adjust=False))
    learned = replace(plain, settings=plain.settings.changed(metric=metric, trees=60)).trained_for_test()
    gain = Gain.of(learned.score(), plain.score())
    assert learned.score().cost < 0.6 * plain.score().cost and gain.is_clear and gain.net > 0
    assert (Code.LEARNED_FROM_FIFTHS in codes(learned.notices())) is needs_classes


def test_importance_is_the_added_miss():
    importance = feature_importance(Experiment(priced_dataset(200)))
    # Two uniform values from 0 to 10 are 10/3 apart on average, and the second feature is worth 5 a unit.
    assert importance.loss[1] == pytest.approx(5 * 10 / 3 - 1, abs=1.5)
    assert importance.loss[0] > importance.loss[1] and abs(importance.loss[2]) < 0.2


def test_compare_ranks_by_the_miss_and_finds_nothing_in_shuffled_prices():
    points, prices = priced(110)
    rankings = []
    for each in (prices, np.random.default_rng(3).permutation(prices)):
        plan = Plan(dataset := dataset_of(priced_csv(points, each)))
        rankings.append(rank(plan, [trial for batch in plan.trials() for trial in batch]))
    real, shuffled = rankings
    assert real.loss is Loss.MISS and real.recommended.settings.adjust and real.fair_error < 1.5
    plain = Settings(k=5, adjust=False)
    scores = [Experiment(plan.dataset, plain, Validation(seed=seed)).score().cost for seed in range(plan.repeats)]
    [entry] = [entry for entry in shuffled.entries if entry.settings == plain]
    assert entry.error == pytest.approx(np.mean(scores)) and entry.interval[0] < entry.error < entry.interval[1]
    assert shuffled.fair_error > 0.98 * Experiment(dataset).score().guessing_cost


def test_too_many_columns_are_not_adjusted_for_and_a_line_says_so(monkeypatch):
    monkeypatch.setattr(adjustment, "MOST_TERMS", 2)
    experiment = Experiment(priced_dataset(40))
    assert experiment.score().cost == replace(experiment, settings=Settings(adjust=False)).score().cost
    assert Code.TOO_WIDE_TO_ADJUST in codes(experiment.notices())


@pytest.mark.parametrize(
    ("rows", "values", "count"), [(3, 9, 3), (30, 9, 5), (400, 9, 40), (5000, 900, 100), (30, 1, 0)]
)
def test_the_largest_misses_come_first_and_equal_ones_in_table_order(rows, values, count):
    sizes = np.random.default_rng(0).integers(values, size=rows).astype(float)
    assert largest_misses(sizes).tolist() == sorted(range(rows), key=lambda at: -sizes[at])[:count]


def test_an_exact_fit_misses_by_nothing_whatever_its_last_digit():
    points = np.repeat([[0.0], [10.0], [20.0]], 4, axis=0) + np.arange(12)[:, None] / 100
    table = table_of(priced_csv(points, np.repeat([0.1, 0.7, 1.1], 4)))
    dataset = build_dataset(table, replace(guess_roles(table), task=Task.NUMBER))
    score = Experiment(dataset, Settings(k=3, adjust=False), LOO).score()
    assert (score.answers.predicted != score.actual).any()
    assert score.cost == score.misses.mae == score.misses.rmse == 0
