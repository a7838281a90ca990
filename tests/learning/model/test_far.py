"""Rows that are unlike any training row."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from knn_gui.data.building import build_dataset
from knn_gui.data.guessing import guess_roles
from knn_gui.learning.experiment import Experiment
from knn_gui.learning.inspection.case import Case
from knn_gui.learning.inspection.explanation import explain
from knn_gui.learning.settings import Settings, Validation
from knn_gui.reading.reader import read_table
from tests.tables import (
    SHARED,
    as_csv,
    blobs,
    dataset_of,
    min_max,
    needs_shared,
    patients,
    sample,
    table_of,
    with_second,
)

EVERY_KIND = [
    Settings(),
    Settings(metric="cosine"),
    Settings(metric="chebyshev", scaling="none"),
    Settings(scaling="quartiles"),
    Settings(metric="lmnn", dims=1),
    Settings(metric="nca"),
    Settings().changed(metric="forest", trees=30),
]


def far_among(training, new, settings=EVERY_KIND[0]):
    dataset = with_second(table_of(training), new)
    return Experiment(dataset, settings).trained().predict(dataset.new_rows).far


@pytest.mark.parametrize("settings", EVERY_KIND, ids=lambda settings: " ".join(settings.flags()))
def test_the_far_rows_are_those_of_a_brute_force_count_under_every_metric(settings):
    points, labels = blobs(500, 4)
    train, new = np.arange(300), np.arange(300, 500)
    points[-1], points[-2] = (500, 300, 100, 200), 40 * points[0]
    scaled = min_max(points, train)
    own = np.sort(cdist(scaled[train], scaled[train]), axis=1)[:, 1]
    reach = np.sort(own)[int(np.ceil(0.95 * 301)) - 1]
    expected = cdist(scaled[new], scaled[train]).min(axis=1) > reach
    training = as_csv(points[train], labels[train])
    assert np.array_equal(far_among(training, as_csv(points[new], labels[new]), settings), expected)
    assert expected[-2:].all() and 0.02 < expected.mean() < 0.1
    tested = Experiment(dataset_of(training), settings).trained_for_test().score(with_far=True)
    assert np.array_equal(tested.answers.far, own > reach * (1 + 1e-9))


def test_a_row_is_as_far_in_its_explanation_as_in_the_score():
    experiment = Experiment(sample("penguins"), Settings(k=5, metric="manhattan"), Validation("loo"))
    score, predictor, far_test = (
        experiment.score(depth=25, with_far=True),
        experiment.predictor(),
        experiment.far_test(),
    )
    cases = (Case(experiment.dataset, predictor, experiment.settings, row) for row in score.rows.tolist())
    explained = [explain(case, far_test=far_test) for case in cases]
    assert [each.far for each in explained] == score.answers.far.tolist() and score.answers.far.any()
    assert [each.sureness for each in explained] == score.answers.sureness.tolist()


@pytest.mark.parametrize("jitter", [0, 1e-4])
def test_copies_do_not_make_ordinary_rows_far(jitter):
    points, labels = blobs(500, 4)
    copies = np.tile(points[:200], (3, 1)) + np.random.default_rng(1).normal(0, jitter, (600, 4))
    assert 0.01 < far_among(as_csv(copies, np.tile(labels[:200], 3)), as_csv(points[200:], labels[200:])).mean() < 0.12


def test_a_new_subject_is_as_far_as_one_subject_is_from_another():
    table = table_of(patients(100, 6, spread=0.05))
    roles = guess_roles(table).with_group(0)
    dataset = with_second(table, patients(100, 2, seed=1).replace("\nP", "\nQ"), roles)
    assert Experiment(dataset).predict(dataset.new_rows).far.mean() < 0.15


def test_few_distinct_rows_keep_a_cut_and_a_row_of_gaps_is_far():
    training = "x,y,class\n" + "0,0,a\n0,1,a\n1,0,b\n1,1,b\n" * 30
    assert far_among(training, "id,x,y\np,0,1\nq,0.4,0.1\nr,5,1\ns,?,?\nt,?,1\n").tolist() == [
        False,
        False,
        True,
        True,
        False,
    ]


@needs_shared
def test_unrelated_words_are_far_from_the_bank_questions():
    table = read_table(SHARED / "bank-questions.csv")
    dataset = build_dataset(table, guess_roles(table))
    texts = ["Why is the sky blue?", "What is the weather like in Oslo?", "Wie spät ist es?", "Where is my new card?"]
    values = np.array([[dataset.text_feature.content.add(text)] for text in texts], float)
    experiment = Experiment(dataset)
    far = replace(experiment.predictor(), far_test=experiment.far_test()).predict(values).far
    assert far.tolist() == [True, True, True, False]
    assert 0.03 < experiment.score(with_far=True).answers.far.mean() < 0.07
