"""The cut of a promise, its score, and whether it holds on new rows."""

from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import beta

from knn_gui.data.values.categories import NONE
from knn_gui.learning.experiment import Experiment, Keeping
from knn_gui.learning.model.search import Search
from knn_gui.learning.model.sureness import sureness_of
from knn_gui.learning.scoring.promise import NEVER, Lineup
from knn_gui.learning.settings import Settings, Validation
from knn_gui.messages import Code
from tests.tables import as_csv, blobs, codes, corners, dataset_of, refusal_of, table_of, with_second


def slow_cut(sureness, right, share):
    """Every cut is tried."""
    for cut in np.unique(sureness[np.isfinite(sureness)]):
        good, bad = (right & (sureness >= cut)).sum(), (~right & (sureness >= cut)).sum()
        if good and beta.ppf(0.1, good, bad + 1) >= share:
            return cut
    return NEVER


def with_new_rows(rows=3600, known=600):
    points, labels = corners(rows)
    return with_second(table_of(as_csv(points[:known], labels[:known])), as_csv(points[known:], labels[known:]))


def test_sureness_by_arithmetic():
    labels, distances = np.array([[0, 1, 0]]), np.array([[1.0, 2.0, 4.0]])
    share = (1 / 3 + 1 / 5) / (1 / 3 + 1 / 4 + 1 / 5)
    same, other = (1 + 4 + 3 * 4) / 5, (2 + 4 * 4) / 5
    assert sureness_of(labels, distances, np.array([0])) == pytest.approx(share + other / (same + other))
    assert sureness_of(labels * 0, distances * 0, np.array([0])) == pytest.approx(1.5)


@given(st.integers(0, 1000), st.integers(1, 300), st.sampled_from([0.5, 0.8, 0.95]), st.sampled_from([3, 40, 1000]))
def test_the_cut_is_that_of_trying_every_one_and_no_row_has_a_say_in_its_own(seed, rows, share, levels):
    random = np.random.default_rng(seed)
    sureness = random.integers(levels, size=rows) / levels
    right = random.random(rows) < 0.7 + 0.45 * sureness
    sureness[random.random(rows) < 0.05] = -np.inf
    lineup = Lineup.of(sureness, right, None)
    assert lineup.heads.cut_for(share) == slow_cut(sureness, right, share)
    cut, fair_cuts = lineup.cuts_for(share)
    part = lineup.places[lineup.part == 0]
    others = np.delete(np.arange(rows), part)
    assert (fair_cuts[part] == (NEVER if cut == NEVER else slow_cut(sureness[others], right[others], share))).all()


@pytest.mark.parametrize(("share", "needed"), [(0.95, 45), (0.99, 230)])
def test_how_many_faultless_rows_a_promise_takes(share, needed):
    def cut(rows, groups=None):
        return Lineup.of(np.arange(rows, dtype=float), np.ones(rows, bool), groups).heads.cut_for(share)

    assert (cut(needed - 1), cut(needed)) == (NEVER, 0)
    # Ten rows of one subject are one piece of evidence.
    assert [cut(10 * count, np.arange(10 * count) // 10) for count in (needed - 1, needed)] == [NEVER, 0]


@pytest.mark.parametrize(
    "settings",
    [
        Settings(k=5),
        Settings(k=1, metric="cosine", scaling="standard"),
        Settings(k=15, costs=(("a", 4.0),)),
        Settings(k=5, metric="lmnn"),
        Settings(k=9, metric="nca", weights="soft"),
        Settings(k=9).changed(metric="forest", trees=60, weights="soft"),
    ],
    ids=lambda settings: " ".join(settings.flags()),
)
def test_the_promise_holds_on_a_second_file_which_has_no_say_in_it(settings):
    dataset = with_new_rows()
    experiment = Experiment(dataset, settings, Validation("file"), promise=0.93).trained_for_test()
    score = experiment.score()
    assert score.errors > 0.08 * score.count
    assert score.answered_count > 0.4 * score.count and score.answered_errors <= 0.07 * score.answered_count
    assert not (score.answered & score.answers.far).any()
    on_table = replace(experiment, validation=Validation("loo"))
    assert on_table.score().promise.cut == score.promise.cut
    assert np.array_equal(on_table.predict(dataset.new_rows).sure, score.answered)
    assert np.array_equal(experiment.essentials().score().answers.predicted, score.answers.predicted)


@pytest.mark.parametrize("seed", range(5))
def test_on_random_labels_nothing_is_answered(seed):
    experiment = Experiment(dataset_of(as_csv(*blobs(400, 3, 2, spread=0, seed=seed))), Settings(k=5), promise=0.95)
    score = experiment.score()
    assert (score.answered_count, score.answered_errors, score.promise.is_made) == (0, 0, False)
    assert {Code.NO_PROMISE, Code.PROMISE_TOO_HIGH} & set(codes(experiment.notices(score)))


def test_the_best_promise_that_is_named_can_be_kept_and_the_next_cannot():
    experiment = Experiment(dataset_of(as_csv(*corners(200))), Settings(k=5), promise=0.999)
    [best] = [each.values["offer"] for each in experiment.notices(experiment.score()) if "offer" in each.values]
    assert replace(experiment, promise=best).score().answered_count > 0
    assert replace(experiment, promise=best + 0.01).score().answered_count == 0


def test_a_promise_that_a_second_file_breaks_is_said_to_be_missed():
    points, labels = blobs(600, 3, spread=3)
    dataset = with_second(table_of(as_csv(points[:400], labels[:400])), as_csv(points[400:], labels[400:] % 2))
    experiment = Experiment(dataset, validation=Validation("file"), promise=0.95)
    assert Code.PROMISE_MISSED in codes(experiment.notices(experiment.score()))


def test_a_row_that_is_not_sure_is_in_no_other_cell():
    score = Experiment(dataset_of(as_csv(*corners(400))), Settings(k=5), promise=0.9).score()
    cells = [[score.rows_in_cell(actual, given) for given in (0, 1, 2, NONE)] for actual in range(3)]
    counts = np.array([list(map(len, line)) for line in cells])
    assert np.array_equal(counts, np.column_stack([score.answered_confusion, score.unanswered_by_class]))
    assert np.array_equal(np.sort(np.concatenate([rows for line in cells for rows in line])), score.rows)
    assert counts[:, 3].all() and score.confusion.sum() == 400 and score.answered_errors < score.errors


def test_moving_the_promise_needs_no_search():
    dataset, cache = with_new_rows(700), Keeping()
    experiment = Experiment(dataset, promise=0.95)
    before = experiment.score(cache=cache).answered_count, experiment.predict(dataset.new_rows, cache=cache).sure.sum()
    with patch.object(Search, "neighbors", side_effect=AssertionError):
        lower = replace(experiment, promise=0.9)
        assert lower.score(cache=cache).answered_count > before[0]
        assert lower.predict(dataset.new_rows, cache=cache).sure.sum() > before[1]


@pytest.mark.parametrize("share", [0.2, 1, 95, float("nan")])
def test_a_promise_that_is_no_share_is_refused(share):
    assert refusal_of(Experiment, dataset_of(as_csv(*blobs(20, 2))), promise=share).code is Code.BAD_SETTING
