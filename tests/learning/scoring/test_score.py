"""Costs, curves, importance, groups, and the warnings against a flattering score."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binomtest, norm
from sklearn.metrics import average_precision_score, f1_score

from knn_gui.data.building import build_dataset
from knn_gui.data.guessing import guess_roles
from knn_gui.learning.caveats.dataset import dataset_notices
from knn_gui.learning.caveats.score import CAVEATS, QUIET_LINES
from knn_gui.learning.experiment import Experiment
from knn_gui.learning.scoring.curves import class_curve, sureness
from knn_gui.learning.scoring.doubts import find_doubts
from knn_gui.learning.scoring.gain import mcnemar
from knn_gui.learning.scoring.importance import feature_importance
from knn_gui.learning.settings import Settings, Validation
from knn_gui.messages import Code
from tests.tables import SHARED, as_csv, blobs, codes, dataset_of, needs_shared, sample, table_of

OVERLAPPING = dataset_of(as_csv(*blobs(200, 3, classes=2, spread=0.4)))


def test_a_row_gets_the_largest_cost_times_share():
    score = Experiment(OVERLAPPING, Settings(k=9, costs=(("b", 2.5),))).score()
    votes = score.answers.neighbors.labels.sum(axis=1)
    assert score.answers.predicted.tolist() == (2.5 * votes > 9 - votes).tolist()
    assert score.cost == pytest.approx((score.confusion[0, 1] + 2.5 * score.confusion[1, 0]) / 200)
    assert score.constant_answer == (1, 0.5) and score.cost_by_k()[8] == pytest.approx(score.cost)


def test_the_roc_area_by_counting_pairs_and_each_point_by_its_cost():
    score = Experiment(OVERLAPPING, Settings(k=7)).score()
    shares, curve = score.answers.shares()[:, 1], class_curve(score, 1)
    ours, theirs = shares[score.actual == 1, None], shares[score.actual == 0]
    assert curve.roc_area == pytest.approx(np.mean((ours > theirs) + 0.5 * (ours == theirs)))
    assert curve.average_precision == pytest.approx(average_precision_score(score.actual, shares))
    assert score.f1 == pytest.approx(f1_score(score.actual, score.answers.predicted, average=None))
    for point in range(1, len(curve.caught) - 1):
        traded = score.held_out.score(Settings(k=7, costs=(("b", curve.cost_for(point)),)))
        assert traded.confusion[:, 1].tolist() == [curve.false_alarms[point], curve.caught[point]]
    assert sureness(score)[0].rows == np.count_nonzero(score.answers.share == 1)


@pytest.mark.parametrize(("fixed", "broken"), [(11, 6), (4, 4), (0, 7), (1500, 1400)])
def test_a_gain_is_held_against_coins(fixed, broken):
    savings = np.r_[np.ones(fixed), -np.ones(broken)]
    assert mcnemar(savings, weighted=False) == pytest.approx(binomtest(broken, fixed + broken).pvalue)


def test_a_gain_is_weighed_by_the_costs_and_no_change_is_no_gain():
    assert mcnemar(np.r_[np.ones(40), np.full(20, -5.0)], weighted=True) == pytest.approx(2 * norm.sf(60 / 540**0.5))
    assert mcnemar(np.empty(0), weighted=True) == mcnemar(np.empty(0), weighted=False) == 1


@pytest.mark.parametrize(("agreeing", "found"), [(True, [(11, 2, 0.8)]), (False, [(12, 1, 1.0), (11, 2, 0.8)])])
def test_doubts_by_hand(agreeing, found):
    opinions = np.array([[0, 0, 1, 1, 1], [2, 2, 0, 2, 2], [2, 1, 3, 1, 2]])
    assert find_doubts(np.arange(10, 13), np.zeros(3, int), opinions, 0.7, agreeing) == found


def test_only_the_feature_behind_the_class_matters():
    points = np.random.default_rng(0).random((300, 3))
    importance = feature_importance(
        Experiment(dataset_of(as_csv(points, (points[:, 2] > 0.5).astype(int))), Settings(k=9))
    )
    assert importance.loss[2] == pytest.approx(0.45, abs=0.06) and np.abs(importance.loss[:2]).max() < 0.03
    assert importance.is_clear[2] and not importance.does_nothing[2]


@needs_shared
def test_on_credit_the_checking_account_leads(report):
    assert next(iter(report("evaluate", SHARED / "credit-g.arff", "--importance")["importance"])) == "checking_status"


@pytest.mark.parametrize("kind", ["folds", "holdout", "first", "loo"])
def test_no_row_hears_from_its_own_group(kind):
    table = table_of(
        "who,x,class\n" + "".join(f"s{at // 3},{at // 3 + at % 3 / 10},{at // 3 % 2}\n" for at in range(60))
    )
    dataset = build_dataset(table, replace(guess_roles(table, 2), group=0))
    tested = Experiment(dataset, Settings(), Validation(kind)).score().held_out
    assert (tested.neighbors.rows // 3 != tested.rows[:, None] // 3).all() and len(dataset.features) == 1


@pytest.mark.parametrize("leak", ["many small classes", "a rising id"])
def test_a_giveaway_is_found_in_every_guise(leak):
    labels = np.arange(90) // (3 if leak == "many small classes" else 30)
    lines = (
        f"{x},{f'c{label}' if leak != 'a rising id' else 1000 + 7 * at + at % 3},k{label}\n"
        for at, (x, label) in enumerate(zip(np.random.default_rng(0).random(90), labels, strict=True))
    )
    assert Code.GIVEAWAY(column="leak") in dataset_notices(dataset_of("x,leak,class\n" + "".join(lines)))


@pytest.mark.parametrize("name", ["wine", "iris", "penguins", "sheets"])
def test_the_samples_raise_no_false_alarm(name):
    experiment = Experiment(sample(name))
    assert not (CAVEATS | QUIET_LINES) & set(codes(experiment.notices(experiment.score())))
