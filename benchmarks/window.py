"""The real window at 1366 x 730: event-loop gaps on every page, Stop, rotating, dragging, and start-up."""

import compileall
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from functools import partial
from pathlib import Path

from benchmarks.gaps import report_gaps
from benchmarks.harness import ROOT, in_fresh_process
from benchmarks.stopwatch import opened
from benchmarks.tables import blobs, write_csv

BARE_START = """
import os, numpy, scipy.spatial, pyqtgraph, pyqtgraph.opengl as gl
application = pyqtgraph.mkQApp()
view = gl.GLViewWidget()
view.addItem(gl.GLScatterPlotItem(pos=numpy.random.rand(178, 3)))
view.resize(1366, 730)
view.frameSwapped.connect(lambda: os._exit(0))
view.show()
application.exec()
"""
# It watches from inside the start, since loading the window's modules any sooner would change their order.
OUR_START = """
import contextlib, os
from knn_gui.cli import main
from knn_gui.ui.shell import launch
prepare = launch.prepare
@contextlib.contextmanager
def prepare_and_watch():
    with prepare() as application:
        from knn_gui.ui.scatter.volume.view import Volume
        from PySide6.QtWidgets import QLabel
        paint = Volume.paintGL
        def paint_and_check(view):
            paint(view)
            if view.points.sprites:
                score = view.window().findChild(QLabel, "score")
                view.frameSwapped.connect(lambda: " of " in score.text() and os._exit(0))
        Volume.paintGL = paint_and_check
        yield application
launch.prepare = prepare_and_watch
main([])
"""


def frame_and_stop(path: str) -> tuple[float, float]:
    """Milliseconds for one frame of a rotation, and from Stop until every worker thread has ended."""
    with opened("3D", Path(path)) as watch:
        volume, trainer = watch.app.volume, watch.app.session.trainer
        frame = statistics.median(watch.until(volume.frameSwapped, lambda: volume.turn(6, 0)) for _ in range(30))
        watch.longest_gap(trainer.start, 0.3)
        workers = [thread for thread in threading.enumerate() if thread.name.startswith("knn-")]
        assert trainer.lane.busy
        began = time.perf_counter()
        trainer.stop()
        watch.app.wait_until(lambda: not any(worker.is_alive() for worker in workers))
        return frame, 1000 * (time.perf_counter() - began)


def training_seconds(path: str, view: str) -> float:
    with opened(view, Path(path)) as watch:
        trainer = watch.app.session.trainer
        trainer.start()
        watch.app.wait_until(lambda: not trainer.lane.busy, 900)
        return float(trainer.seconds)


def drag() -> tuple[float, float]:
    """Milliseconds from a move of the mouse until the new regions are on the screen, and for an idle repaint."""
    from PySide6.QtCore import QEvent, QObject, Qt, Signal
    from PySide6.QtTest import QTest

    from knn_gui.reading.shapes import Shape
    from tests.ui.driver import point

    class Watcher(QObject):
        painting, painted = Signal(), Signal()

        def eventFilter(self, watched: QObject, event: QEvent) -> bool:
            if event.type() == QEvent.Type.Paint and mapper.drawn_for.dataset is not before:
                self.painting.emit()
            return False

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "moons.csv")
        write_csv(path, *Shape("moons", 300).points())
        with opened("Map", path) as watch:
            session, flat, watcher, moves = watch.app.session, watch.app.scatter.map, Watcher(), []
            mapper, before = session.mappers[session.viewer], session.document.dataset
            watcher.painting.connect(watcher.painted, Qt.ConnectionType.QueuedConnection)
            flat.installEventFilter(watcher)
            x, y = flat.to_screen(before.labelled[:1])[0]
            QTest.mousePress(flat, Qt.MouseButton.LeftButton, pos=point((x, y)))
            for step in range(1, 16):
                watch.app.settle()
                before = session.document.dataset
                moves.append(watch.until(watcher.painted, partial(QTest.mouseMove, flat, point((x + 8 * step, y)))))
            return statistics.median(moves), watch.idle_repaint()


def start_time(code: str) -> float:
    began = time.perf_counter()
    subprocess.run([sys.executable, "-c", code], check=True, timeout=60)
    return time.perf_counter() - began


def run() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CONFIG_HOME"] = os.environ["XDG_DATA_HOME"] = folder
        small, large = (write_csv(Path(folder, f"{rows}.csv"), *blobs(rows, 10)) for rows in (5000, 100_000))
        report_gaps(Path(folder), large)
        (few, _), (many, stop) = (in_fresh_process(frame_and_stop, str(path)) for path in (small, large))
        print(
            f"A frame of 100,000 rotating points takes {many / few:.1f} times one of 5,000. Stop takes {stop:.0f} ms."
        )
        moved, idle = in_fresh_process(drag)
        print(f"A drag among 300 points shows new regions in {moved:.0f} ms: {moved / idle:.1f} idle repaints.")
        wide = str(write_csv(Path(folder, "wide.csv"), *blobs(100, 4999, spread=0.05)))
        flat, deep = (in_fresh_process(training_seconds, wide, view) for view in ("Map", "3D"))
        print(f"Training 100 × 4,999 takes {flat:.1f} s on the Map: {flat / deep:.2f} times as long as in 3D.")
        compileall.compile_dir(ROOT / "knn_gui", quiet=1)  # as pip has done for the libraries
        starts = [(start_time(OUR_START), start_time(BARE_START)) for _ in range(15)]
    # Each start is held against the one right after it, since the machine's speed drifts.
    ours, ratio = statistics.median(ours for ours, _ in starts), statistics.median(ours / bare for ours, bare in starts)
    print(f"Start to a scored sample: {ours:.2f} s, or {ratio:.2f} times the bare script.")
