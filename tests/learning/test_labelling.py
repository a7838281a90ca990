"""Similar rows, questions, guesses and their check, against brute force and arithmetic."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from scipy.spatial.distance import cdist
from scipy.stats import binomtest

from knn_gui.data.building import build_dataset
from knn_gui.data.edits.edit import Action, Edit
from knn_gui.data.guessing import guess_roles
from knn_gui.data.media.vectors import digests_of, remember
from knn_gui.learning.experiment import Experiment, Keeping
from knn_gui.learning.labelling.checking import drawn_rows, last_check, rows_left
from knn_gui.learning.labelling.guesses import guessed_parts
from knn_gui.learning.labelling.questions import next_questions
from knn_gui.learning.labelling.similar import standouts_of
from knn_gui.learning.settings import Settings
from knn_gui.learning.view.clusters import lay_out
from knn_gui.messages import Code
from knn_gui.project.archive import load_project, save_project
from knn_gui.project.contents import Project
from knn_gui.project.revising import on_table, with_class_renamed, with_edit, with_new_column, with_roles
from knn_gui.reading.reader import read_table
from knn_gui.work import UNWATCHED
from tests.tables import as_csv, blobs, codes, dataset_of, min_max, partly_labelled, table_of, with_second

POINTS, LABELS = blobs(90, 3)


def edited(project, *edits):
    for edit in edits:
        project = with_edit(project, edit, project.dataset, UNWATCHED)
    return project


def brute_questions(distances, given, labels, count):
    others = [row for row in range(len(distances)) if row not in given]
    near, weights = np.full(len(distances), distances.max()), np.ones(len(distances))
    for row in others if given else ():
        nearest = min(given, key=distances[row].__getitem__)
        near[row] = distances[row, nearest]
        if rivals := [distances[row, each] for each in given if labels[each] != labels[nearest]]:
            weights[row] = (near[row] / min(rivals)) ** 4
    chosen = []
    for _ in range(count):
        gains = {j: sum(weights[i] * max(0, near[i] - distances[i, j]) for i in others) for j in others}
        chosen.append(max(gains, key=gains.get))
        near = np.minimum(near, distances[chosen[-1]])
    return chosen


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "cosine", "minkowski"])
@pytest.mark.parametrize("given", [[], [0], [0, 1, 2, 3, 4, 5]])
def test_the_questions_are_the_greedy_steps_of_weighted_medoids(metric, given):
    scaled, options = min_max(POINTS, slice(None)), {"p": 3} if metric == "minkowski" else {}
    distances = cdist(scaled, scaled, "cityblock" if metric == "manhattan" else metric, **options)
    experiment = Experiment(dataset_of(partly_labelled(POINTS, LABELS, given)), Settings(metric=metric, p=3))
    assert next_questions(experiment, 3).tolist() == brute_questions(distances, given, LABELS, 3)


def test_no_row_is_asked_about_twice_nor_a_skipped_one_even_among_copies():
    experiment = Experiment(dataset_of("x,class\n1,a\n1,\n1,\n1,\n2,\n2,\n"))
    assert sorted(next_questions(experiment, 10, skipped=[1]).tolist()) == [2, 3, 4, 5]


def test_questions_need_no_array_of_every_row_by_every_row():
    experiment = Experiment(dataset_of(partly_labelled(*blobs(20_000, 3), range(5))))
    tracemalloc.start()
    next_questions(experiment, 5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20_000**2 / 4


@pytest.mark.parametrize(("given", "scaled_by"), [(6, 90), (50, 50)])
def test_scaling_comes_from_all_rows_only_where_most_have_no_class_and_no_guess_votes(given, scaled_by):
    dataset = dataset_of(partly_labelled(POINTS, LABELS, range(given)))
    answers = Experiment(dataset, Settings(k=1)).predict(dataset.unlabelled)
    scaled = min_max(POINTS, slice(scaled_by))
    distances = cdist(scaled[given:], scaled[:given])
    assert answers.predicted.tolist() == LABELS[distances.argmin(axis=1)].tolist()
    assert answers.neighbors.distances[:, 0] == pytest.approx(distances.min(axis=1))


def test_a_metric_is_outdated_once_an_unlabelled_row_that_set_its_scaling_changes():
    project = Project(dataset_of(partly_labelled(POINTS, LABELS, range(20))), Settings(metric="lmnn")).trained()
    assert project.metric and not edited(project, Edit.fill([80], 0, "99")).metric


def test_giving_a_class_reads_and_encodes_no_feature_again_and_keeps_the_classes_in_order():
    project = with_new_column(Project(dataset_of(as_csv(POINTS, LABELS))), "kind", UNWATCHED)
    later = edited(project, Edit.fill([5], 4, "zebra"), Edit.fill([1], 4, "ant"))
    assert later.dataset.features is project.dataset.features and later.dataset.classes == ("zebra", "ant")
    assert edited(later, Edit.fill([0], 0, "7")).dataset.features[0].values[0] == 7
    assert project.dataset.roles.features == [0, 1, 2] and project.settings.k == 1


def test_a_blank_column_goes_again_but_one_with_classes_is_saved_and_outlasts_a_reload(tmp_path):
    text = as_csv(POINTS, LABELS)
    project = with_new_column(Project(dataset_of(text)), None, UNWATCHED)
    back = with_roles(project, project.dataset.roles.with_label(3), project.dataset, UNWATCHED)
    assert project.dataset.table.names[3:] == ["class", "class (2)"] and len(back.dataset.table.names) == 4
    assert (project.settings.k, back.settings.k) == (5, 3)
    save_project(edited(project, Edit.fill([0], 4, "x"), Edit.fill([1], 4, "y")), tmp_path / "p.knn")
    header, *lines = text.splitlines()
    reversed_table = table_of("\n".join([header, *lines[::-1]]))
    dataset = on_table(load_project(tmp_path / "p.knn"), reversed_table, None, UNWATCHED).dataset
    assert {row: dataset.actual_text(row) for row in dataset.labelled} == {89: "x", 88: "y"}


@pytest.mark.parametrize(
    ("in_file", "by_hand", "has_score"),
    [(0, 0, False), (6, 0, False), (35, 0, True), (0, 60, False), (50, 20, True), (0, 85, True)],
)
def test_there_is_a_score_only_where_the_rows_with_a_class_are_a_fair_sample(in_file, by_hand, has_score):
    project = Project(dataset_of(partly_labelled(POINTS, LABELS, range(in_file))))
    project = edited(project, *(Edit.fill([row], 3, "abc"[LABELS[row]]) for row in range(in_file, in_file + by_hand)))
    assert project.dataset.is_being_labelled is not has_score
    if by_hand:
        assert (Code.CHOSEN_ROWS in codes(project.notices(project.score()))) is not has_score


@pytest.mark.parametrize("wrong", [0, 3, 18])
def test_a_check_counts_each_answer_against_its_guess_with_an_exact_interval(wrong):
    project = Project(dataset_of(partly_labelled(POINTS, LABELS, range(6))))
    rows = drawn_rows(project.dataset).tolist()
    assert len(set(rows) - set(range(6))) == 20
    project = edited(project, Edit(Action.DRAW, tuple(rows), (3,), (("",),) * 20))
    assert last_check(project.dataset) is None and set(drawn_rows(project.dataset)) != set(rows)
    for at, row in enumerate(rows[:18]):
        project = edited(project, Edit(Action.CHECK, (row,), (3,), (("a",),)), Edit.fill([row], 3, "ab"[at < wrong]))
    project = edited(project, Edit(Action.CHECK, (rows[18],), (3,), (("a",),)))
    assert rows_left(project.dataset).tolist() == rows[19:]
    check, interval = last_check(project.dataset), binomtest(18 - wrong, 18).proportion_ci(0.95, "exact")
    assert (check.skipped, check.answered, check.right) == (1, 18, 18 - wrong)
    assert (check.low, check.high) == pytest.approx(tuple(interval))


def test_renaming_a_class_reaches_the_files_rows_and_the_given_ones():
    project = edited(Project(dataset_of("x,class\n1,Oak\n2,oak\n3,elm\n4,\n")), Edit.fill([3], 1, "Oak"))
    table = with_class_renamed(project, "Oak", "ash", UNWATCHED).dataset.table
    assert list(table.columns[1].cells) == ["ash", "ash", "elm", "ash"]


def standouts(dataset):
    return standouts_of(dataset, guessed_parts(Experiment(dataset), UNWATCHED, Keeping()), False)


def test_strangers_and_copies_are_found_in_both_files():
    points = np.vstack([POINTS, POINTS[7] + 1e-5, [20, 20, 20], [20, 20, 20.1]])
    new = "x0,x1,x2\n0,0,0\n" + ",".join(map(str, POINTS[3])) + "\n-30,0,0\n"
    own, second = standouts(with_second(table_of(partly_labelled(points, [0] * 93, ())), new))
    assert set(own.unusual[:2]) == {91, 92} and own.copies.tolist()[:2] == [7, 90] and 90 in own.spare
    assert (second.unusual.tolist(), second.copies.tolist()) == ([95], [94])


def test_a_text_with_one_word_added_is_a_near_copy():
    random = np.random.default_rng(0)
    lines = [
        " ".join(f"word{at}" for at in random.choice(300, random.integers(20, 30), replace=False)) for _ in range(40)
    ]
    [found] = standouts(dataset_of("\n".join([*lines, f"{lines[4]} please"])))
    assert found.copies.tolist() == [4, 40]


def test_a_resized_photo_is_a_near_copy_whatever_the_model_makes_of_it(tmp_path):
    random = np.random.default_rng(0)
    for at in range(12):
        picture = Image.fromarray(random.integers(0, 255, (4, 4, 3), np.uint8)).resize((160, 160))
        picture.save(tmp_path / f"{at:02}.jpg")
    picture.resize((70, 70)).save(tmp_path / "small.jpg")
    table = read_table(tmp_path)
    digests = digests_of([table.columns[0].pictures.stored(row) for row in range(13)])
    remember("photos", digests, np.eye(13, 384, dtype=np.float32))
    [found] = standouts(build_dataset(table, replace(guess_roles(table), picture_encoder="photos")))
    assert found.copies.tolist() == [11, 12]


def test_clusters_places_rows_with_no_class_by_their_own_neighbors():
    points, labels = blobs(90, 4, spread=9)
    dataset = dataset_of(partly_labelled(points, labels, np.flatnonzero(labels == 0)[:2].tolist()))
    *_, clusters = lay_out(dataset, Experiment(dataset).search())
    apart = cdist(clusters.places, clusters.places) + np.diag(np.full(90, np.inf))
    assert apart.min() > 0 and (labels[apart.argmin(axis=1)] == labels).all()
