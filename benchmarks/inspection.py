"""Inspecting one row: how soon a click is answered on letter, and how short the changes that flip an answer are."""

import statistics
import time
from functools import partial
from itertools import pairwise

import numpy as np

from benchmarks.harness import QUICK, heading, in_fresh_process, line
from benchmarks.recommendation import TABLES
from benchmarks.stopwatch import opened
from benchmarks.tables import FILES, FOLDER, distinct
from knn_gui.learning.experiment import Experiment
from knn_gui.learning.inspection.case import Case
from knn_gui.learning.inspection.flip import find_flip

CLICKS, FLIPPED_ROWS = 20, 200


def walk() -> dict[str, list[float]]:
    """Clicks on a row of the Neighbors view, one after the other. Each figure is in milliseconds."""
    from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal

    class Watcher(QObject):
        painting, painted = Signal(), Signal()

        def eventFilter(self, watched: QObject, event: QEvent) -> bool:
            if event.type() == QEvent.Type.Paint and app.session.inspector.inspection is not before:
                self.painting.emit()
            return False

    with opened("Neighbors", FOLDER / FILES["letter"]) as watch:
        app, watcher, ticks = watch.app, Watcher(), []
        figures: dict[str, list[float]] = {"filled": [], "flipped": [], "gap": []}
        app.select(0)
        ring, flip, before = app.find("ring"), app.session.what_if.flip, app.session.inspector.inspection
        watcher.painting.connect(watcher.painted, Qt.ConnectionType.QueuedConnection)
        ring.installEventFilter(watcher)
        timer = QTimer(timerType=Qt.TimerType.PreciseTimer, interval=2)
        timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
        timer.start()
        for _ in range(CLICKS):
            app.settle()
            before, places = app.session.inspector.inspection, ring.drawn.places
            ticks[:] = [time.perf_counter()]
            farthest = places[np.isfinite(places[:, 0])][-1]
            figures["filled"].append(watch.until(watcher.painted, partial(app.click_at, ring, farthest, wait=False)))
            assert app.text("row_title") == f"Row {app.session.selection.row + 1}"
            app.wait_until(lambda: not flip.stale)
            figures["flipped"].append(1000 * (time.perf_counter() - ticks[0]))
            app.settle()
            figures["gap"].append(1000 * max(later - earlier for earlier, later in pairwise(ticks)))
        timer.stop()
        return figures | {"idle": [watch.idle_repaint()]}


def flips(table: str) -> list[float]:
    """By leave-one-out with the default settings: the share of rows with a flip, and its mean number of columns."""
    experiment = Experiment(distinct(table, 1000))
    dataset, predictor = experiment.dataset, experiment.predictor()
    rows = np.random.default_rng(0).permutation(dataset.labelled)[:FLIPPED_ROWS].tolist()
    found = [flip for row in rows if (flip := find_flip(Case(dataset, predictor, experiment.settings, row)))]
    return [len(found) / len(rows), statistics.mean(len(flip.changes) for flip in found)]


def run() -> None:
    figures = in_fresh_process(walk)
    idle = figures["idle"][0]
    heading(f"{CLICKS} clicks on letter", "Median (ms)", "Longest (ms)", "Median, in idle repaints")
    titles = {"filled": "Card and Neighbors view", "flipped": "Flip", "gap": "Longest gap in the event loop"}
    for name, title in titles.items():
        median = statistics.median(figures[name])
        line([title, f"{median:.0f}", f"{max(figures[name]):.0f}", f"{median / idle:.1f}"])
    heading("Table", "Rows with a flip", "Columns changed")
    results = []
    for table in TABLES[:4] if QUICK else TABLES:
        results.append(flips(table))
        line([table, f"{results[-1][0]:.1%}", f"{results[-1][1]:.2f}"])
    share, columns = np.mean(results, axis=0)
    line(["All", f"{share:.1%}", f"{columns:.2f}"])
