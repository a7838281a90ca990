import threading

import pytest
from PySide6.QtCore import QObject

from knn_gui.session.lanes import Lane, Lanes


@pytest.fixture
def lanes(qtbot):
    owner = QObject()
    made = Lanes(owner)
    yield made
    made.close()


def test_jobs_run_on_a_worker_and_report_on_the_main_thread(lanes, qtbot):
    seen = []
    with qtbot.waitSignal(lanes.settled):
        Lane(lanes).start(
            lambda _: threading.current_thread(), lambda ran: seen.extend([ran, threading.current_thread()])
        )
    assert seen[0] is not threading.main_thread() and seen[1] is threading.main_thread()


def test_a_late_result_never_replaces_a_newer_one(lanes, qtbot, qapp):
    lane, release, results = Lane(lanes), threading.Event(), []
    lane.start(lambda _: release.wait() and "old", results.append)
    with qtbot.waitSignal(lanes.settled):
        lane.start(lambda _: "new", results.append)
    release.set()
    for thread in threading.enumerate():
        if thread.name == "knn-job":
            thread.join()
    qapp.processEvents()
    assert results == ["new"]


def test_patient_jobs_let_the_running_one_finish_and_only_the_latest_follows(lanes, qtbot):
    lane, results = Lane(lanes), []
    with qtbot.waitSignal(lanes.settled):
        for number in range(4):
            lane.start(lambda _, number=number: number, results.append, patient=True)
    assert results == [0, 3]
