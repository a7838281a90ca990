"""The real window: event-loop gaps, Stop, rotation, and start-up."""

import gc
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

from benchmarks.harness import heading, in_fresh_process, line
from benchmarks.tables import FILES, FOLDER, blobs, write_csv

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
OUR_START = """
import os
from knn_gui.cli import main
from knn_gui.ui.scatter.volume import Volume
from PySide6.QtWidgets import QLabel
paint = Volume.paintGL
def paint_and_check(view):
    paint(view)
    window = view.window()
    if window.workspace.scatter.stage.sprites:
        view.frameSwapped.connect(lambda: " of " in window.findChild(QLabel, "score").text() and os._exit(0))
Volume.paintGL = paint_and_check
main([])
"""
TRAINING_SECONDS = 8


def drive(path: str) -> dict[str, float]:
    """In a process of its own, set up as `knn-gui` sets itself up."""
    from PySide6.QtCore import QEventLoop, Qt, QTimer

    from knn_gui.ui.launch import prepare
    from knn_gui.ui.main_window import MainWindow

    with prepare():
        window = MainWindow()
        window.resize(1366, 730)
        window.show()
        session, scatter = window.session, window.workspace.scatter
        volume = scatter.volume
        assert volume is not None

        def longest_gap(begin: Callable[[], object], seconds: float = 600) -> float:
            """Until the window has had nothing to do for half a second."""
            loop, timer, ticks, active = QEventLoop(), QTimer(), [time.perf_counter()], [time.perf_counter()]

            def tick() -> None:
                ticks.append(time.perf_counter())
                if session.lanes.busy or scatter.stage.gliding:
                    active[0] = ticks[-1]
                if ticks[-1] > min(active[0] + 0.5, ticks[0] + seconds):
                    loop.quit()

            timer.setTimerType(Qt.TimerType.PreciseTimer)
            timer.timeout.connect(tick)
            timer.start(2)
            QTimer.singleShot(0, begin)
            loop.exec()
            timer.stop()
            return 1000 * max(later - earlier for earlier, later in pairwise(ticks))

        def repaint() -> None:
            """Everything anew, as after a resize."""
            scatter.map.forget_layers()
            scatter.map.viewport().update()
            volume.update()
            window.update()

        def frame() -> float:
            loop, began = QEventLoop(), time.perf_counter()
            volume.frameSwapped.connect(loop.quit)
            volume.turn(6, 0)
            loop.exec()
            return 1000 * (time.perf_counter() - began)

        def stop() -> None:
            def time_threads(began: float) -> None:
                for worker in workers:
                    worker.join()
                figures["stop"] = 1000 * (time.perf_counter() - began)

            workers = [thread for thread in threading.enumerate() if thread.name.startswith("knn-")]
            if session.trainer.lane.busy:
                threading.Thread(target=time_threads, args=[time.perf_counter()]).start()
                session.trainer.stop()

        gc.freeze()
        longest_gap(lambda: None)
        figures = {"loading": longest_gap(lambda: window.open(Path(path)))}
        figures["idle"] = statistics.median(longest_gap(repaint) for _ in range(5))
        figures["frame"] = statistics.median(frame() for _ in range(30))
        longest_gap(lambda: None)
        figures["scoring"] = longest_gap(lambda: session.document.change_settings(scaling="standard"))
        figures["map"] = longest_gap(scatter.show_map)
        figures["idle map"] = statistics.median(longest_gap(repaint) for _ in range(5))
        longest_gap(scatter.show_3d)
        figures["training"] = longest_gap(session.trainer.start, TRAINING_SECONDS)
        longest_gap(stop, 2)
        session.lanes.close()
    return figures


def start_time(code: str) -> float:
    began = time.perf_counter()
    subprocess.run([sys.executable, "-c", code], check=True, timeout=60)
    return time.perf_counter() - began


def run() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CONFIG_HOME"] = folder
        paths = {"letter": FOLDER / FILES["letter"]}
        paths |= {
            f"{rows:,} × 10": write_csv(Path(folder, f"{rows}.csv"), *blobs(rows, 10)) for rows in (100_000, 5000)
        }
        results = {name: in_fresh_process(drive, str(path)) for name, path in paths.items()}
        starts = [(start_time(OUR_START), start_time(BARE_START)) for _ in range(7)]
    heading(
        "Milliseconds",
        "Idle repaint",
        "Loading",
        "Scoring",
        "Training",
        "Idle Map",
        "Drawing the Map",
        "Stop",
        "Rotating",
    )
    keys = ("idle", "loading", "scoring", "training", "idle map", "map", "stop", "frame")
    for name, figures in results.items():
        line([name, *(f"{figures[key]:.0f}" if key in figures else "–" for key in keys)])
    ours, bare = map(min, zip(*starts, strict=True))
    print(
        f"\nStart to a scored sample: {ours:.2f} s, against {bare:.2f} s for the bare script: {ours / bare:.2f} times."
    )
