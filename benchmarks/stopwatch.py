"""Times the event loop of the real window, in a process that is set up as `knn-gui` sets itself up."""

import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import Any

VIEWS = ("3D", "Map", "Learn", "Evaluate", "Compare", "Table")
QUIET_SECONDS = 0.6  # longer than a glide


@contextmanager
def opened(view: str, path: Path | None = None) -> Iterator["Stopwatch"]:
    from knn_gui.ui.shell.launch import prepare

    with prepare(), tempfile.TemporaryDirectory() as folder:
        from tests.ui.driver import Driver

        app = Driver(Path(folder), path)
        watch = Stopwatch(app, Path(folder))
        if view != "3D":
            button = app.find(f"show_{view.lower()}" if view in ("Map", "Neighbors") else f"page_{view.lower()}")
            watch.first_showing = watch.longest_gap(button.click)
            app.settle()
        yield watch
        app.session.close()
        assert not app.faults


class Stopwatch:
    def __init__(self, app: Any, folder: Path) -> None:
        self.app, self.folder = app, folder
        self.first_showing: float | None = None  # the longest gap when its view was chosen

    def longest_gap(
        self, begin: Callable[[], object], seconds: float = 600, is_awaited: Callable[[], bool] = lambda: False
    ) -> float:
        """Milliseconds between two ticks of a 2 ms timer, until the window is quiet.

        Or else until the time is up, and what `is_awaited` has been on the screen for a moment.
        """
        from PySide6.QtCore import QEventLoop, Qt, QTimer

        loop, timer, ticks, active = QEventLoop(), QTimer(), [time.perf_counter()], [time.perf_counter()]
        deadline = [ticks[0] + seconds]

        def tick() -> None:
            ticks.append(time.perf_counter())
            if self.app.session.lanes.busy:
                active[0] = ticks[-1]
            if is_awaited():
                deadline[0] = max(deadline[0], ticks[-1] + QUIET_SECONDS)
            if ticks[-1] > min(active[0] + QUIET_SECONDS, deadline[0]):
                loop.quit()

        timer.setTimerType(Qt.TimerType.PreciseTimer)
        timer.timeout.connect(tick)
        timer.start(2)
        QTimer.singleShot(0, begin)
        loop.exec()
        timer.stop()
        return 1000 * max(later - earlier for earlier, later in pairwise(ticks))

    def idle_repaint(self) -> float:
        """Milliseconds to draw everything anew, with no work running."""
        from PySide6.QtWidgets import QWidget

        from knn_gui.ui.scatter.flat.view import FlatView

        def repaint() -> None:
            for view in self.app.window.findChildren(FlatView):
                view.forget_layers()
            for widget in self.app.window.findChildren(QWidget):
                QWidget.update(widget)

        self.longest_gap(lambda: None)
        return statistics.median(self.longest_gap(repaint) for _ in range(5))

    def frame(self, begin: Callable[[], object]) -> float:
        """Milliseconds for a change, and for the turns of the loop that draw it."""
        from PySide6.QtWidgets import QApplication

        began = time.perf_counter()
        begin()
        for _ in range(3):
            QApplication.processEvents()
        return 1000 * (time.perf_counter() - began)

    def until(self, signal: Any, begin: Callable[[], object]) -> float:
        """Milliseconds from `begin` to the signal."""
        from PySide6.QtCore import QEventLoop

        loop, times = QEventLoop(), [time.perf_counter()]

        def note() -> None:
            times.append(time.perf_counter())
            loop.quit()

        signal.connect(note)
        begin()
        loop.exec()
        signal.disconnect(note)
        return 1000 * (times[1] - times[0])
