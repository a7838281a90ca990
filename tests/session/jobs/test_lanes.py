import threading

import pytest
from PySide6.QtCore import QObject

from knn_gui.session.jobs.lanes import Lane, Lanes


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


def test_jobs_that_write_all_run_in_their_turn(lanes, qtbot):
    lane, results = Lane(lanes), []
    with qtbot.waitSignal(lanes.settled):
        for number in range(4):
            lane.enqueue(lambda _, number=number: number, results.append)
    assert results == [0, 1, 2, 3]


def test_closing_does_not_wait_for_a_stalled_job(lanes, monkeypatch):
    monkeypatch.setattr("knn_gui.session.jobs.lanes.CLOSING_SECONDS", 0.01)
    release = threading.Event()
    Lane(lanes).start(lambda _: release.wait(), print)
    lanes.close()
    assert lanes.stalled
    release.set()


def test_tasks_that_start_tasks_finish(lanes, qtbot):
    def nested(job):
        return sum(job.work.each(lambda one: sum(job.work.each(lambda other: one * other, range(8))), range(8)))

    results = []
    with qtbot.waitSignal(lanes.settled):
        Lane(lanes).start(nested, results.append)
    assert results == [28**2]
