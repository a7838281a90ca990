"""A learner that is only registered appears everywhere."""

import json
from dataclasses import dataclass
from unittest.mock import patch

import numpy as np
import pytest

from knn_gui.cli import main
from knn_gui.learning.learners.interface import Learner, Option
from knn_gui.learning.learners.metric import LearnedMetric
from knn_gui.learning.metrics import LEARNERS, METRICS, register
from knn_gui.learning.model.index.exact import Index
from knn_gui.learning.model.search import Distance
from knn_gui.project.forms import FLAG, WHOLE, array, record
from knn_gui.project.metrics import METRIC_FORMS
from tests.tables import as_csv


@dataclass(frozen=True, eq=False)
class Leading(LearnedMetric):
    """Distance on the first few columns alone."""

    columns: int

    def distance(self, strength=1.0, dims=None):
        return Distance(space=lambda points, _: LeadingSpace(Index(points[:, : self.columns].copy()), self.columns))


@dataclass
class LeadingSpace:
    index: Index
    columns: int

    def search(self, queries, *arguments, **named):
        return self.index.search(self.places(queries), *arguments, **named)

    def places(self, points, work=None):
        return np.ascontiguousarray(points[:, : self.columns])

    def contributions(self, point, neighbors):
        return (np.arange(len(point)) < self.columns) / self.columns


@pytest.fixture
def toy():
    def fit(examples, options, work, effort):
        yield Leading(int(options["leading"]), rows=np.arange(len(examples.labels)), finished=True)

    form = record(Leading, {"rows": array("i"), "columns": WHOLE, "finished": FLAG})
    with patch.dict(LEARNERS), patch.dict(METRICS), patch.dict(METRIC_FORMS, {Leading: form}):
        option = Option("leading", "Leading", "How many columns count.", 1, (1, 9), whole=True)
        register(Learner("toy", "Toy", "It heeds the first columns.", (option,), fit, Leading))
        yield


def test_it_is_in_the_flags_the_dock_compare_and_a_project(toy, start, write, tmp_path, capsys):
    points = np.random.default_rng(0).random((40, 6))
    labels = np.arange(40) % 2
    points[:, 0] = labels + points[:, 0] / 2
    points[0, 0] = 40  # which leaves the column no weight under min-max
    path = write(as_csv(points, labels))

    def errors(*arguments):
        assert main(["evaluate", *map(str, arguments), "--json"]) == 0
        return json.loads(capsys.readouterr().out)["errors"]

    one, all_six = (errors(path, "--metric", "toy", "--leading", count) for count in (1, 6))
    assert one == 1 < all_six == errors(path)
    app = start(path)
    app.choose("test", "5 folds")
    app.choose("metric", "Learned: Toy")
    app.type("leading", 6)
    app.click("train")
    assert (app.score.settings.metric, app.score.errors) == ("toy", all_six)
    app.type("leading", 1)
    app.click("train")
    app.trigger(app.actions.compare)
    assert "Toy" in app.text("verdict")
    app.trigger(app.actions.save, tmp_path / "toy.knn")
    assert errors(tmp_path / "toy.knn") == one
