from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import ks_2samp
from sklearn.neighbors import KNeighborsClassifier

from knn_gui.data.building import build_dataset
from knn_gui.learning.experiment import Experiment
from knn_gui.learning.inspection.case import Case, NewPoint
from knn_gui.learning.inspection.differences import contrast_of, differences_of, separation
from knn_gui.learning.inspection.explanation import explain
from knn_gui.learning.inspection.flip import find_flip
from knn_gui.learning.inspection.reliance import Reliance
from knn_gui.learning.inspection.surroundings import surroundings_of
from knn_gui.learning.metrics import METRICS
from knn_gui.learning.scoring.row_answers import RowAnswers
from knn_gui.learning.settings import Settings, Validation
from tests.tables import as_csv, blobs, brute_neighbors, brute_vote, dataset_of, min_max, sample

LINE = "x,z,class\n" + "".join(f"{x},{x % 2},{'ab'[x > 9]}\n" for x in (0, 1, 2, 3, 5, 14, 15, 17, 18, 21))


def case_of(dataset, subject, **settings):
    experiment = Experiment(dataset, Settings().changed(**settings)).trained()
    return Case(dataset, experiment.predictor(), experiment.settings, subject)


@pytest.mark.parametrize("metric", METRICS)
def test_the_ring_parts_the_rows_that_the_score_counted_from_the_others(metric):
    experiment = Experiment(sample("penguins"), Settings(k=5, metric=metric).changed(trees=30, p=3)).trained_for_test()
    score, split = experiment.score(), experiment.splits()[1]
    for row in split.test[::9].tolist():
        around = surroundings_of(
            explain(Case(experiment.dataset, experiment.tester(split, 1), experiment.settings, row))
        )
        counted = score.answers.neighbors[np.flatnonzero(score.rows == row)]
        assert around.rows[: around.voting].tolist() == counted.rows[0].tolist()
        np.testing.assert_allclose(around.distances[:5], counted.distances[0])
        assert around.distances[4] <= around.ring <= around.distances[5]
        assert np.isfinite(around.directions).all()


def test_in_a_plane_the_directions_are_true_too():
    dataset = dataset_of(as_csv(*blobs(50, 2)))
    around = surroundings_of(explain(case_of(dataset, 7, scaling="none")))
    steps = dataset.values(around.rows) - dataset.values(np.array([7]))
    np.testing.assert_allclose(around.directions * around.distances[:, None], steps, atol=1e-12)


def test_with_votes_by_distance_a_copy_alone_is_inside_the_ring():
    dataset = dataset_of("x,class\n1,a\n1,b\n2,a\n3,a\n9,b\n")
    around = surroundings_of(explain(case_of(dataset, 0, weights="distance")))
    assert (around.rows.tolist(), around.voting, around.ring) == ([1, 2, 3, 4], 1, 0)


def test_a_flip_goes_to_the_nearest_value_that_the_class_has():
    flip = find_flip(case_of(dataset_of(LINE), 2, k=1))
    assert (flip.label, flip.values.tolist()) == (1, [14, 0])
    assert [(change.feature, change.source) for change in flip.changes] == [(0, 5)]
    assert find_flip(case_of(dataset_of(LINE), 2, k=1), locked=[0]) is None


@pytest.mark.parametrize("k", [1, 5])
def test_scikit_learn_agrees_that_each_flip_flips_and_that_no_change_is_needless(k):
    dataset = dataset_of(as_csv(*blobs(150, 6)))
    rows, locked = dataset.labelled, [1]
    values = dataset.values(rows)
    for row in range(0, 150, 6):
        others = np.delete(rows, row)
        peer = KNeighborsClassifier(k).fit(min_max(values, rows)[others], dataset.labels[others])

        def class_of(tried, peer=peer, others=others):
            nearest = peer.kneighbors(min_max(np.vstack([values, tried]), rows)[-1:])[1][0]
            return brute_vote(dataset.labels[others[nearest]].tolist())

        wanted = (class_of(values[row]) + 1) % 3
        flip = find_flip(case_of(dataset, row, k=k), wanted, locked)
        changed = [change.feature for change in flip.changes]
        assert class_of(flip.values) == flip.label == wanted
        assert sorted(changed) == np.flatnonzero(flip.values != values[row]).tolist() and 1 not in changed
        for change in flip.changes:
            at = change.feature
            assert (values[change.source, at], dataset.labels[change.source]) == (flip.values[at], wanted)
            assert class_of(np.where(np.arange(6) == at, values[row], flip.values)) != wanted


@pytest.mark.parametrize("metric", ["cosine", "lmnn", "forest"])
def test_a_flip_holds_as_a_new_point_that_its_row_has_no_vote_on(metric):
    case = case_of(sample("penguins"), 0, metric=metric, trees=30)
    for row in (0, 3, 9, 200, 300):  # The second and third lack values.
        flip = find_flip(replace(case, subject=row))
        tried = explain(replace(case, subject=NewPoint(flip.values.tobytes(), row)))
        assert tried.predicted == flip.label != explain(replace(case, subject=row)).predicted
        assert row not in tried.nearest.rows


def test_who_relies_on_a_row_by_brute_force():
    dataset = dataset_of(as_csv(*blobs(90, 3, spread=0.5)))
    score = Experiment(dataset, validation=Validation("loo")).score()
    reliance = Reliance.of(RowAnswers.of(dataset, (score.rows, score.answers), (score.rows, score.answers)))
    rows, labels = dataset.labelled, dataset.labels
    points = min_max(dataset.values(rows), rows)
    voters = [brute_neighbors(points, np.delete(rows, row), points[row], 3) for row in rows]
    winners = [brute_vote(labels[each].tolist()) for each in voters]
    for row in rows:
        voted_for = [other for other in rows if row in voters[other]]
        misled = [other for other in voted_for if labels[row] == winners[other] != labels[other]]
        assert [reliance.rows_relying_on(row, only).tolist() for only in (False, True)] == [voted_for, misled]
        assert (reliance.votes_for[row], reliance.misleads[row]) == (len(voted_for), len(misled))
    assert reliance.misleads.sum() > 10


def test_strips_are_in_the_users_units_and_the_largest_difference_leads():
    lines = [
        "size,color,class",
        "10.0,red,a",
        *(f"{size},blue,a" for size in (11, 12, 13, 14)),
        *(f"{size},green,b" for size in (30, 40, 50)),
    ]
    differences = differences_of(explain(case_of(dataset_of("\n".join(lines)), 0)))
    color, size = differences.strips
    assert (color.name, color.text, color.slots, color.other_texts) == (
        "color",
        "red",
        ("blue", "green", "red"),
        ("blue",) * 3,
    )
    assert (color.own, color.others.tolist()) == (2.5 / 3, [0.5 / 3] * 3)
    assert (size.text, size.ends, size.own) == ("10.0", ("10", "50"), 0)
    np.testing.assert_allclose(10 + 40 * size.others, [11, 12, 13])
    np.testing.assert_allclose(10 + 40 * np.array(size.bands[0][1:]), np.quantile([10, 11, 12, 13, 14], [0.25, 0.75]))


def test_a_text_differs_in_words():
    texts = [
        "the parcel is lost",
        "the parcel is late",
        "my parcel is late again",
        "the bill is wrong",
        "the bill is high",
        "a bill is due",
    ]
    dataset = dataset_of("text,class\n" + "".join(f"{text},{'ab'[at > 2]}\n" for at, text in enumerate(texts)))
    strips = differences_of(explain(case_of(dataset, 0, k=1))).strips
    assert [(strip.name, strip.text, strip.other_texts) for strip in strips[:2]] == [
        ("“lost”", "has it", ("lacks it",)),
        ("“late”", "lacks it", ("has it",)),
    ]
    contrast = contrast_of(dataset, {0: np.arange(3), 1: np.arange(3, 6)})
    assert {(strip.name, strip.text) for strip in contrast.strips[:2]} == {
        ("“parcel”", "100% vs 0%"),
        ("“bill”", "0% vs 100%"),
    }


def test_columns_tell_two_classes_apart_as_scipy_ranks_them():
    dataset = sample("wine")
    ones, others = (np.flatnonzero(dataset.labels == label) for label in (1, 2))
    peer = {each.name: ks_2samp(each.values[ones], each.values[others]).statistic for each in dataset.features}
    strips = contrast_of(dataset, {1: ones, 2: others}).strips
    assert [strip.name for strip in strips] == sorted(peer, key=lambda name: -peer[name])[:5]
    assert separation(np.array([0, 0, 1, np.nan]), np.array([0.0, 2]), True) == 0.5


def test_a_focus_scores_and_learns_as_a_table_of_those_classes_alone():
    points, labels = blobs(200, 4, classes=5, spread=0.6)
    whole, kept = dataset_of(as_csv(points, labels)), np.isin(labels, [1, 3, 4])
    focused = build_dataset(whole.table, replace(whole.roles, only=("b", "d", "e")))
    ours, theirs = (
        Experiment(each, Settings(metric="lmnn")).trained_for_test().score()
        for each in (focused, dataset_of(as_csv(points[kept], labels[kept])))
    )
    assert ours.confusion[np.ix_(focused.focus, focused.focus)].tolist() == theirs.confusion.tolist()
    assert ours.count == 120 and ours.errors > 0 and focused.classes == whole.classes and not focused.table.edits
    assert build_dataset(whole.table, replace(whole.roles, only=("b", "gone"))).focus == ()
