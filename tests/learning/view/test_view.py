from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial import ConvexHull
from sklearn.decomposition import PCA

from knn_gui.learning.experiment import Experiment
from knn_gui.learning.inspection.case import Case
from knn_gui.learning.inspection.explanation import explain
from knn_gui.learning.inspection.margin import row_lesson
from knn_gui.learning.model.predictor import Predictor
from knn_gui.learning.model.search import Distance
from knn_gui.learning.predictors import build_rule
from knn_gui.learning.settings import Settings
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


def test_the_lessons_show_true_distances_and_counts():
    dataset, settings = sample("wine"), Settings(metric="lmnn").changed(margin=4)
    experiment = Experiment(dataset, settings).trained()
    search, metric, rows, labels = experiment.predictor().search, experiment.metric, dataset.labelled, dataset.labels
    points = min_max(dataset.values(rows), rows)
    before, after = (
        Case(dataset, each.predictor(), each.settings, 83) for each in (experiment.euclidean(), experiment)
    )
    lesson, wrong = row_lesson(before, after, metric), []
    # Before learning, the unit is Euclidean distance's own, as in the results pane.
    for side, strength, unit in ((lesson.before, 0, 1 / metric.even_scale()), (lesson.after, 1, 2)):
        mapped, shown = unit * points @ metric.mapping(strength).T, side.surroundings.rows
        distances = np.linalg.norm(mapped - mapped[83], axis=1)
        shell = np.hypot(distances[metric.targets[83]].max(), unit)
        assert set(shown[side.is_target]) == set(metric.targets[83])
        np.testing.assert_allclose(side.surroundings.distances, distances[shown])
        assert side.shell_radius == pytest.approx(shell)
        assert sorted(side.impostors) == np.flatnonzero((distances < shell) & (labels != labels[83])).tolist()
        assert shown[side.is_impostor].tolist() == side.impostors.tolist()
        wrong.append(
            sum(
                (labels[brute_neighbors(mapped, np.delete(rows, at), mapped[at], 3)] != labels[at]).sum() for at in rows
            )
        )
    assert metric_lesson(dataset, search, metric, settings, True).wrong_neighbors == tuple(wrong)
