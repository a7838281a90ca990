"""`knn-gui --self-test`: whether this installation can draw, train, save and reopen. It leaves nothing behind."""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, QSettings, QTimer
from PySide6.QtGui import QImage
from PySide6.QtOpenGLWidgets import QOpenGLWidget
from PySide6.QtWidgets import QAbstractButton

from knn_gui.ui.commands.actions import PAGES
from knn_gui.ui.common.symbols import class_color
from knn_gui.ui.scatter.display import Mode
from knn_gui.ui.shell.main_window import MainWindow
from knn_gui.ui.shell.preferences import Preferences

MOST_SECONDS = 120
LEAST_PIXELS = 200  # of each class's color


def self_test() -> int:
    """Prints a line for each check, and returns the exit status."""
    with tempfile.TemporaryDirectory() as folder:
        settings = QSettings(str(Path(folder, "settings.ini")), QSettings.Format.IniFormat)
        window = MainWindow(None, Preferences(settings))
        faults: list[object] = []
        sys.excepthook = lambda _kind, fault, _trace: faults.append(fault)
        for signal in (window.session.lanes.faulted, window.session.lanes.refused):
            signal.connect(faults.append)
        window.show()
        checks = _checks(window, Path(folder, "wine.knn")) | {"Nothing went wrong on the way": not faults}
        window.session.close()
        settings.sync()
    sys.excepthook = sys.__excepthook__
    print(*(f"{'ok' if passed else 'FAILED'}: {name}" for name, passed in checks.items()), *faults, sep="\n")
    return 0 if all(checks.values()) else 1


def _checks(window: MainWindow, project: Path) -> dict[str, bool]:
    session, checks = window.session, {}

    def after(act: Callable[[], object]) -> int | None:
        """The errors of the learned metric's score, once the window is at rest."""
        act()
        loop, deadline, quiet = QEventLoop(), time.monotonic() + MOST_SECONDS, 0
        while quiet < 15 and time.monotonic() < deadline:
            QTimer.singleShot(40, loop.quit)
            loop.exec()
            quiet = 0 if session.lanes.busy else quiet + 1
        results = session.scorer.current
        return results.score.errors if results and results.score.settings.learned else None

    after(window.update)
    checks["A sample opens with a score"] = session.scorer.current is not None
    checks["The 3D view shows its three classes"] = _shows_classes(window.findChild(QOpenGLWidget, "scatter"))
    train = window.findChild(QAbstractButton, "train")
    assert train is not None
    errors = after(train.click)
    checks["LMNN trains"] = errors is not None
    after(lambda: session.saver.save(project))
    trained = session.document.dataset
    reopened = after(lambda: window.open(project)) if not session.has_unsaved_work else None
    checks["A project saves and reopens with its score"] = (
        session.document.dataset is not trained and errors is not None and reopened == errors
    )
    after(lambda: window.display.change(mode=Mode.CLUSTERS))
    checks["Clusters are laid out"] = session.analyses.clusters.result is not None
    for page in PAGES:
        after(lambda page=page: window.display.change(page=page))  # type: ignore[misc]
    return checks


def _shows_classes(view: QOpenGLWidget | None) -> bool:
    if view is None:
        return False
    image = view.grabFramebuffer().convertToFormat(QImage.Format.Format_RGBX8888)
    pixels = np.array(image.constBits()).reshape(-1, 4)[:, :3].astype(int)
    colors = [class_color(label) for label in range(3)]
    near = (np.abs(pixels - (color.red(), color.green(), color.blue())).max(axis=1) <= 6 for color in colors)
    return all(np.count_nonzero(each) >= LEAST_PIXELS for each in near)
