"""The session by itself, with no window."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from knn_gui.data.edits.edit import Action
from knn_gui.data.matching import match_columns
from knn_gui.export.columns import Offer
from knn_gui.learning.view.projection import AxisKind
from knn_gui.learning.view.scene import AxisChoice
from knn_gui.project.archive import load_project
from knn_gui.reading.shapes import Shape
from knn_gui.session import Session
from knn_gui.session.document.origin import Origin
from tests.tables import as_csv, blobs, table_of

TABLE = as_csv(*blobs(60, 3))


@pytest.fixture
def opened(qtbot, write, tmp_path):
    sessions = []

    def open_session(origin=None):
        sessions.append(session := Session(None, tmp_path / "recovery"))
        session.settle = lambda: qtbot.waitUntil(lambda: not session.lanes.busy, timeout=60_000)
        session.document.open(origin or Origin.of(write(TABLE)))
        session.settle()
        return session

    yield open_session
    for session in sessions:
        session.close()


def test_ticking_a_feature_keeps_a_second_file_that_is_on_its_way(opened):
    document = (session := opened()).document
    document.change_second(match_columns(document.dataset.table, document.roles, table_of(TABLE)))
    document.change_roles(document.roles.with_use([0], False))
    session.settle()
    assert document.dataset.second and len(document.dataset.features) == 2


def test_what_counts_as_unsaved_work(opened, tmp_path):
    document = (session := opened()).document
    document.change_settings(k=5)
    assert not session.has_unsaved_work
    session.trainer.start()
    assert session.has_unsaved_work
    session.settle()
    session.saver.save(tmp_path / "work.knn")
    session.settle()
    assert not session.has_unsaved_work
    document.change_settings(k=7)
    assert session.has_unsaved_work and opened(Origin("Pasted", TABLE.encode())).has_unsaved_work


def test_an_edit_makes_a_metric_stale_and_undo_brings_it_back(opened):
    document = (session := opened()).document
    session.trainer.start()
    session.settle()
    metric = document.project.metric
    session.editor.mark(Action.LEAVE_OUT, [3])
    session.settle()
    assert (
        session.scorer.results.awaits_training
        and session.trainer.outdated is metric
        and session.scorer.results.score.count == 59
    )
    document.undo()
    assert document.project.metric is metric


def test_a_drawing_retrains_by_itself_and_one_drag_is_one_edit(opened):
    document = (session := opened(Origin("stripes", Shape("stripes", 60)))).document
    session.trainer.start()
    session.settle()
    for step in range(5):
        session.editor.move(0, document.dataset.values([0])[0] + step, "drag")
    session.settle()
    assert len(document.dataset.table.edits) == 1 and session.scorer.results.score.settings.learned


@pytest.mark.parametrize("learner", ["lmnn", "forest"])
def test_a_drawing_whose_constant_columns_change_is_not_shown_in_its_old_metric(opened, write, learner):
    rows = "".join(f"{at}.5,1.5,{'ab'[at > 9]}\n" for at in range(20))
    session = opened(Origin.of(write("x,y,class\n0.25,2.5,a\n" + rows)))
    session.document.change_settings(metric=learner, trees=10)
    session.trainer.start()
    session.settle()
    trainer, stood_in = session.trainer, []
    session.document.changed.connect(lambda: session.document.project.metric or stood_in.append(bool(trainer.metric)))
    for y in ("3.5", "1.5", "2.75"):
        session.editor.write(0, 1, y)
        session.settle()
        assert session.scorer.results.score.settings.learned
    assert stood_in == [True, False, False]


@pytest.mark.parametrize("features", [(), (0, 1, 7)])
def test_axes_that_the_table_does_not_have_are_not_taken(opened, features):
    viewer = opened().viewer
    viewer.choose_axes(AxisChoice(AxisKind.FEATURES, (2, 1, 0)))
    viewer.choose_axes(AxisChoice(AxisKind.FEATURES, features))
    assert viewer.axes.features == (2, 1, 0)


def test_roles_for_columns_that_the_table_does_not_have_are_not_taken(opened):
    document = (session := opened()).document
    dataset, roles = document.dataset, document.roles
    for other in (roles.with_label(9), replace(roles, group=9), roles.with_use([9], True)):
        document.change_roles(other)
        session.settle()
        assert document.dataset is dataset and document.roles == roles


def test_exports_that_wait_behind_each_other_are_all_written(opened, tmp_path):
    session = opened()
    dataset = session.document.dataset
    offer = Offer(dataset, np.arange(len(dataset)))
    for number in range(3):
        session.exporter.rows(tmp_path / f"{number}.csv", offer, offer.usual())
        session.saver.save(tmp_path / f"{number}.knn")
    session.settle()
    assert all((tmp_path / f"{number}{suffix}").exists() for number in range(3) for suffix in (".csv", ".knn"))


CRASH = """
import pathlib, sys
from PySide6.QtCore import QCoreApplication
from knn_gui.session import Session
from knn_gui.session.document.origin import Origin
application = QCoreApplication()
session = Session(None, pathlib.Path(sys.argv[1]))
session.document.opened.connect(lambda: session.editor.relabel([2], "mine"))
session.recovery.lane.changed.connect(lambda: session.recovery.lane.busy or print("written", flush=True))
session.document.open(Origin.of_sample("iris"))
application.exec()
"""


def test_work_outlives_a_kill_and_only_one_window_gets_it(opened, tmp_path):
    with subprocess.Popen(
        [sys.executable, "-c", CRASH, tmp_path / "recovery"], stdout=subprocess.PIPE, text=True
    ) as process:
        written, first = process.stdout.readline(), opened()
        while_alive = first.recovery.find_orphan()
        process.kill()
    assert (written, while_alive) == ("written\n", None)
    assert load_project(first.recovery.find_orphan()).dataset.table.edits and opened().recovery.find_orphan() is None
    first.recovery.recover()
    first.settle()
    assert first.document.dataset.cell(2, 4) == "mine" and first.has_unsaved_work and first.document.path is None
