"""An earlier project takes on the automatic rules, and keeps in use all that they do not contradict."""

import zipfile
from dataclasses import replace

import numpy as np
import pytest

from knn_gui.data.building import build_dataset
from knn_gui.data.guessing import guess_roles
from knn_gui.data.matching import match_columns
from knn_gui.learning.scoring.compare.ranking import rankings
from knn_gui.learning.settings import Settings, Validation
from knn_gui.messages import Code
from knn_gui.project.archive import load_project, save_project
from knn_gui.project.automatic import under_automatic_rules
from knn_gui.project.contents import Comparison, Project
from knn_gui.project.revising import without_edits
from knn_gui.work import UNWATCHED
from tests.tables import (
    FORMAT_2,
    as_csv,
    blobs,
    codes,
    dataset_of,
    patients,
    patients_joined_by_a_second_file,
    table_of,
)

POINTS, LABELS = blobs(40, 4)
FLAGS = np.random.default_rng(0).integers(2, size=(60, 3)).astype(float)


def as_migrated(text):
    """Trained with copies voting and compared with them together, as the release did, and now with no rule given."""
    old = (
        Project(dataset_of(text), Settings(metric="lmnn"), Validation(copies_together=False))
        .trained()
        .trained_for_test()
    )
    comparing = replace(old, validation=Validation(copies_together=True))
    ranking, balanced = next(rankings(comparing.plan()))
    return replace(old, validation=Validation(), comparison=Comparison(ranking, comparing.subject, balanced, True))


@pytest.mark.parametrize(
    ("text", "keeps_folds", "keeps_ranking"),
    [
        (as_csv(POINTS, LABELS), True, True),
        (as_csv(np.tile(POINTS, (2, 1)), np.tile(LABELS, 2)), False, True),
        (as_csv(FLAGS, np.arange(60) % 2), True, False),
        (patients(12, 5), False, False),
    ],
    ids=["plain", "copies", "honest repeats", "subjects"],
)
def test_only_what_was_misled_goes_stale(text, keeps_folds, keeps_ranking):
    old = as_migrated(text)
    new = under_automatic_rules(old, UNWATCHED)
    assert new.metric is old.metric and len(new.store.entries) == 2 and new.comparison.ranking is old.comparison.ranking
    assert (new.test_metrics is not None, new.ranking is not None) == (keeps_folds, keeps_ranking)
    assert (new.dataset.roles.group == 0) is text.startswith("patient")


def test_fold_metrics_go_stale_where_a_second_file_had_shaped_the_folds():
    for dataset, stays in zip(patients_joined_by_a_second_file(), (True, False), strict=True):
        old = Project(dataset, Settings(metric="lmnn"), Validation(copies_together=True)).trained().trained_for_test()
        new = under_automatic_rules(old, UNWATCHED)
        assert new.metric is old.metric and (new.test_metrics is not None) is stays


def test_the_releases_projects_are_automatic_where_they_did_not_ask():
    asked_group, asked_copies, neither = (
        load_project(FORMAT_2 / name) for name in ("lmnn.knn", "forest.knn", "trained.knn")
    )
    assert not asked_group.dataset.roles.group_guessed and asked_copies.validation.copies_together is True
    assert neither.dataset.roles.group_guessed and neither.validation.copies_together is None
    # Its metric was learned with -999 as a number.
    assert neither.finished_metric and Code.MARKS_KEPT in codes(neither.dataset.notices)


def test_a_project_opens_and_can_be_edited_with_a_second_file_that_would_now_be_refused(tmp_path):
    table = table_of("price,class\n$5,a\n$6,b\n$9,a\n")
    roles = guess_roles(table)
    second = match_columns(table, roles, table_of("price,note\n€4,x\n€7,y\n"))
    save_project(Project(build_dataset(table, roles, second, excused=lambda _: True)), tmp_path / "old.knn")
    assert Code.OTHER_UNITS in codes(without_edits(load_project(tmp_path / "old.knn"), UNWATCHED).dataset.notices)


@pytest.mark.parametrize("name", ["patient_id", "subject"])
def test_a_model_that_is_handed_on_keeps_its_subjects_together_but_not_their_names(report, write, tmp_path, name):
    path = write(patients(name=name).replace("\nP", "\nprivate-"))
    report("train", path, "--metric", "lmnn", "-o", tmp_path / "model.knn")
    with zipfile.ZipFile(tmp_path / "model.knn") as archive:
        assert not any(b"private-" in archive.read(member) for member in archive.namelist())
    assert load_project(tmp_path / "model.knn").finished_metric
    ours, theirs = (report("evaluate", each, "--metric", "euclidean") for each in (path, tmp_path / "model.knn"))
    assert ours["predictions"] == theirs["predictions"]


def test_a_metric_of_words_that_were_cut_otherwise_is_outdated_and_is_learned_again(tmp_path):
    save_project(load_project(FORMAT_2.parent / "version-2-hindi.knn"), tmp_path / "again.knn")
    project = load_project(tmp_path / "again.knn")
    assert project.metric is None and project.store.find(project.key().on_any_rows())
    rows = project.dataset.labelled
    assert project.trained().predict(rows).predicted.tolist() == project.dataset.labels.tolist()
