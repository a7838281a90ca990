from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial import ConvexHull
from sklearn.decomposition import PCA

from knn_gui.learning.experiment import Experiment
from knn_gui.learning.inspection.case import Case
from knn_gui.learning.inspection.explanation import explain
from knn_gui.learning.inspection.margin import euclidean_start, row_lesson, targets_of
from knn_gui.learning.model.predictor import Predictor
from knn_gui.learning.model.search import Distance
from knn_gui.learning.predictors import build_rule
from knn_gui.learning.settings import Settings
from knn_gui.learning.view.borders import borders_of
from knn_gui.learning.view.lesson import metric_lesson
from knn_gui.learning.view.placing import place_in
from knn_gui.learning.view.projection import AxisKind
from knn_gui.learning.view.regions import Slice
from knn_gui.learning.view.scene import AxisChoice, build_scene, way_back
from tests.tables import as_csv, blobs, brute_neighbors, dataset_of, min_max, sample


def scene_of(dataset, settings, kind=AxisKind.COMPONENTS, guide=None):
    search = Experiment(dataset, settings).trained().predictor().search
    return build_scene(dataset, search, AxisChoice(kind, (0, 1, 2)), settings.unit, guide)


def explained(scene, settings, row):
    return explain(Case(scene.dataset, Predictor(scene.search, build_rule(scene.dataset, settings)), settings, row))


def test_components_and_their_share_of_the_spread_agree_with_scikit_learn():
    scene = scene_of(sample("wine"), Settings())
    peer = PCA(3).fit(scene.search.points)
    assert scene.volume.share == pytest.approx(peer.explained_variance_ratio_.sum())
    np.testing.assert_allclose(np.abs(scene.volume.coordinates), np.abs(peer.transform(scene.search.points)), atol=1e-9)


def test_no_ball_is_drawn_in_a_projection_but_three_learned_dimensions_are_exact():
    dataset, exact = sample("wine"), Settings(metric="lmnn", dims=3)
    plain = scene_of(dataset, Settings())
    assert place_in(plain, plain.volume, explained(plain, Settings(), 5)).ball is None
    scene = scene_of(dataset, exact, AxisKind.LEARNED)
    explanation, places = explained(scene, exact, 5), scene.volume.coordinates
    assert [place_in(scene, each, explanation).ball is None for each in (scene.volume, scene.plane)] == [False, True]
    np.testing.assert_allclose(
        np.linalg.norm(places[explanation.neighbors] - places[5], axis=1), explanation.distances[:3]
    )


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "lmnn"])
def test_a_folds_ball_holds_its_voters_in_the_picture_of_all_rows(metric):
    dataset = dataset_of(as_csv(*blobs(60, 2)))
    experiment = Experiment(dataset, Settings(k=5, metric=metric)).trained().trained_for_test()
    scene = build_scene(dataset, experiment.predictor().search, AxisChoice(AxisKind.FEATURES, (0, 1)), 1.0)
    for number, split in enumerate(experiment.splits()):
        explanation = explain(Case(dataset, experiment.tester(split, number), experiment.settings, int(split.test[0])))
        hull = ConvexHull(place_in(scene, scene.plane, explanation).ball.vertices).equations
        is_inside = (dataset.values(split.train) @ hull[:, :2].T + hull[:, 2]).max(axis=1) < 1e-9
        assert split.train[is_inside].tolist() == sorted(explanation.neighbors)


def test_a_components_heaviest_columns_are_its_largest_loadings():
    scene = scene_of(sample("wine"), Settings(scaling="standard"))
    loadings = np.abs(PCA(3).fit(scene.search.points).components_)
    assert scene.volume.heaviest == tuple(tuple(np.argsort(-each)[:2]) for each in loadings)


def test_a_constant_column_is_never_an_axis():
    dataset = dataset_of("c,x,y,d,class\n7,1,5,0,a\n7,2,3,0,b\n7,4,4,0,a\n7,3,9,0,b\n")
    assert AxisChoice.suited_to(dataset) == AxisChoice(AxisKind.FEATURES, (1, 2))
    assert not AxisChoice(AxisKind.FEATURES, (0, 1)).exist_in(dataset)


def test_a_map_that_has_collapsed_to_a_point_has_no_ball():
    scene = scene_of(sample("wine"), Settings(metric="lmnn", dims=3), AxisKind.LEARNED)
    collapsed = replace(scene.search, distance=Distance(transform=0 * scene.search.distance.transform))
    assert way_back(scene.search, scene.volume) is not None and way_back(collapsed, scene.volume) is None


def test_the_picture_never_flips_between_strengths():
    dataset = sample("wine")
    guide = scene = scene_of(dataset, Settings())
    for strength in np.linspace(0, 1, 11):
        before, scene = scene, scene_of(dataset, Settings(metric="lmnn", strength=strength), AxisKind.LEARNED, guide)
        assert all(
            np.corrcoef(one, other)[0, 1] > 0.8
            for one, other in zip(before.positions.T, scene.positions.T, strict=True)
        )


def test_an_explanation_by_arithmetic():
    dataset = dataset_of("x,y,class\n0,0,a\n3,4,b\n0,5,a\n5,0,b\n40,40,a\n")
    settings = Settings(k=2, scaling="none")
    explanation = explained(scene_of(dataset, settings), settings, 0)
    assert (explanation.neighbors.tolist(), explanation.distances[:2].tolist()) == ([1, 2], [5, 5])
    assert (explanation.predicted, explanation.tied, explanation.lost_by_order) == (1, True, 3)
    np.testing.assert_allclose(explanation.feature_shares, [9 / 50, 41 / 50])


@pytest.mark.parametrize("name", ["wine", "penguins"])
def test_a_place_on_the_map_stands_for_values_that_land_there(name):
    scene = scene_of(dataset := sample(name), Settings())
    places = np.array([[0.3, -0.2], [-1.0, 0.5]])
    values = Slice(scene, dataset.values(np.array([2]))[0]).values_at(places)
    np.testing.assert_allclose(scene.plane.place(scene.search.encoder.encode(values)), places, atol=1e-9)


@pytest.mark.parametrize("now", ["b", ""])
def test_a_lesson_has_no_target_that_has_left_the_class_since_the_metric_was_learned(now):
    text = "x,y,class\n0,0,a\n1,0,{}\n0,2,a\n3,1,a\n4,4,a\n9,9,b\n8,9,b\n9,7,b\n"
    metric = Experiment(dataset_of(text.format("a")), Settings(metric="lmnn")).trained().metric
    edited = Experiment(dataset_of(text.format(now)))
    before = Case(edited.dataset, edited.predictor(), edited.settings, 0)
    assert 1 in metric.targets[0]
    assert targets_of(before, 3, metric).tolist() == [2, 3, 4]


def test_the_lessons_show_true_distances_and_counts():
    dataset, settings = sample("wine"), Settings(metric="lmnn").changed(margin=4)
    experiment = Experiment(dataset, settings).trained()
    search, metric, rows, labels = experiment.predictor().search, experiment.metric, dataset.labelled, dataset.labels
    points = min_max(dataset.values(rows), rows)
    before, after = (
        Case(dataset, each.predictor(), each.settings, 83) for each in (experiment.euclidean(), experiment)
    )
    lesson, wrong = row_lesson(before, after, targets_of(before, 3, metric), 0.3), []
    # Before learning, the unit is Euclidean distance's own, as in the results pane.
    for side, mapped, margin in ((lesson.before, points, 0.3), (lesson.after, 2 * points @ metric.mapping().T, 2)):
        distances = np.linalg.norm(mapped - mapped[83], axis=1)
        shell = np.hypot(distances[metric.targets[83]].max(), margin)
        impostors = np.flatnonzero((distances < shell) & (labels != labels[83]))
        assert set(lesson.rows[lesson.is_target]) == set(metric.targets[83])
        np.testing.assert_allclose(side.distances, distances[lesson.rows])
        assert side.shell_radius == pytest.approx(shell) and side.impostors == len(impostors)
        assert sorted(lesson.rows[side.is_impostor]) == impostors.tolist()
        wrong.append(
            sum(
                (labels[brute_neighbors(mapped, np.delete(rows, at), mapped[at], 3)] != labels[at]).sum() for at in rows
            )
        )
    assert metric_lesson(dataset, search, metric, settings, True).wrong_neighbors == tuple(wrong)


@pytest.mark.parametrize("push", [0.3, 1, 5])
def test_the_margin_before_training_is_the_one_at_which_lmnn_costs_least(push):
    dataset = sample("iris")
    search = Experiment(dataset).predictor().search.among(np.arange(150) % 5 > 1)
    squares = ((search.points[:, None] - search.points) ** 2).sum(axis=2)
    same = search.labels[:, None] == search.labels
    pulled = np.sort(np.where(same & ~np.eye(90, dtype=bool), squares, np.inf), axis=1)[:, :3]

    def cost(margin):
        hinges = 1 + (pulled[:, :, None] - squares[:, None]) / margin**2
        return pulled.sum() / margin**2 + push * (hinges.clip(min=0) * ~same[:, None]).sum()

    start = euclidean_start(search, 3, push)
    assert cost(start.margin) <= min(map(cost, np.geomspace(0.02, 2, 300))) + 1e-9


def test_the_borders_follow_a_circle_and_a_slope_and_part_three_classes():
    across, up = np.meshgrid(np.arange(60), np.arange(50))
    disc = borders_of((np.hypot(across - 30, up - 25) < 15.3).astype(int))
    assert np.hypot(*(disc - (30, 25)).reshape(-1, 2).T) == pytest.approx(15.3, abs=0.6)
    assert np.linalg.norm(disc[:, 0] - disc[:, 1], axis=1).sum() == pytest.approx(2 * np.pi * 15.3, rel=0.02)
    three = borders_of(np.where(across < 20, 0, np.where(up < 10, 1, 2))).reshape(-1, 2)
    assert np.minimum(abs(three[:, 0] - 19.5), abs(three[:, 1] - 9.5)).max() < 0.5
    assert three.min(axis=0)[1] <= -0.5 and three.max(axis=0).tolist() >= [59.5, 49.5]
    assert len(borders_of(np.zeros((4, 4), int))) == 0
