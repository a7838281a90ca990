from dataclasses import replace

import numpy as np
import pytest
from sklearn.decomposition import PCA

from knn_gui.learning.experiment import Experiment
from knn_gui.learning.inspection.explanation import explain_vote, placed
from knn_gui.learning.model.predictor import Predictor
from knn_gui.learning.model.search import Distance
from knn_gui.learning.predictors import build_rule
from knn_gui.learning.settings import Settings
from knn_gui.learning.view.lesson import metric_lesson, row_lesson
from knn_gui.learning.view.projection import AxisKind
from knn_gui.learning.view.regions import Slice
from knn_gui.learning.view.scene import AxisChoice, build_scene, way_back
from tests.tables import brute_neighbors, dataset_of, min_max, sample

NOBODY = np.empty(0, int)


def scene_of(dataset, settings, kind=AxisKind.COMPONENTS, previous=None):
    search = Experiment(dataset, settings).trained().predictor().search
    return build_scene(dataset, search, AxisChoice(kind, (0, 1, 2)), settings.unit, NOBODY, previous)


def explain(scene, settings, row):
    predictor = Predictor(scene.search, build_rule(scene.dataset, settings))
    return placed(explain_vote(scene.dataset, predictor, settings, row), scene)


def test_components_and_their_share_of_the_spread_agree_with_scikit_learn():
    scene = scene_of(sample("wine"), Settings())
    peer = PCA(3).fit(scene.search.points)
    assert scene.volume.share == pytest.approx(peer.explained_variance_ratio_.sum())
    np.testing.assert_allclose(np.abs(scene.volume.coordinates), np.abs(peer.transform(scene.search.points)), atol=1e-9)


def test_no_ball_is_drawn_in_a_projection_but_three_learned_dimensions_are_exact():
    dataset, exact = sample("wine"), Settings(metric="lmnn", dims=3)
    assert explain(scene_of(dataset, Settings()), Settings(), 5).in_volume.ball is None
    scene = scene_of(dataset, exact, AxisKind.LEARNED)
    explanation, places = explain(scene, exact, 5), scene.volume.coordinates
    assert explanation.in_volume.ball is not None and explanation.in_plane.ball is None
    np.testing.assert_allclose(np.linalg.norm(places[explanation.neighbors] - places[5], axis=1), explanation.distances)


def test_a_map_that_has_collapsed_to_a_point_has_no_ball():
    scene = scene_of(sample("wine"), Settings(metric="lmnn", dims=3), AxisKind.LEARNED)
    collapsed = replace(scene.search, distance=Distance(transform=0 * scene.search.distance.transform))
    assert way_back(scene.search, scene.volume) is not None and way_back(collapsed, scene.volume) is None


def test_the_picture_never_flips_between_strengths():
    dataset = sample("wine")
    scene = scene_of(dataset, Settings())
    for strength in np.linspace(0, 1, 11):
        before, scene = scene, scene_of(dataset, Settings(metric="lmnn", strength=strength), AxisKind.LEARNED, scene)
        assert all(
            np.corrcoef(one, other)[0, 1] > 0.8
            for one, other in zip(before.positions.T, scene.positions.T, strict=True)
        )


def test_an_explanation_by_arithmetic():
    dataset = dataset_of("x,y,class\n0,0,a\n3,4,b\n0,5,a\n5,0,b\n40,40,a\n")
    settings = Settings(k=2, scaling="none")
    explanation = explain(scene_of(dataset, settings), settings, 0)
    assert (explanation.neighbors.tolist(), explanation.distances.tolist()) == ([1, 2], [5, 5])
    assert (explanation.predicted, explanation.tied, explanation.left_out) == (1, True, 3)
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
    lesson, wrong = row_lesson(search, metric, metric, 83, settings), []
    for side, strength in ((lesson.before, 0), (lesson.after, 1)):
        mapped = 2 * points @ metric.mapping(strength).T
        distances = np.linalg.norm(mapped - mapped[83], axis=1)
        shell = np.sqrt(distances[lesson.rows[lesson.is_target]].max() ** 2 + 4)
        np.testing.assert_allclose(side.distances, distances[lesson.rows])
        assert side.shell_radius == pytest.approx(shell)
        assert side.impostors.tolist() == np.flatnonzero((distances < shell) & (labels != labels[83])).tolist()
        assert lesson.rows[side.is_impostor].tolist() == side.impostors.tolist()
        wrong.append(
            sum(
                (labels[brute_neighbors(mapped, np.delete(rows, at), mapped[at], 3)] != labels[at]).sum() for at in rows
            )
        )
    assert metric_lesson(dataset, search, metric, settings, True).wrong_neighbors == tuple(wrong)
