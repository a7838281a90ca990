"""Starts the application, or says in a sentence why it cannot."""

import builtins
import gc
import os
import signal
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from knn_gui.messages import Code, Refusal
from knn_gui.pool import use_one_blas_thread
from knn_gui.ui.shell.advice import give_up, qt_advice

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

SWITCH_SECONDS = 0.0005  # how long a worker may keep Python's lock from the window


def launch(path: Path | None, only_test: bool = False) -> int:
    with prepare() as application:
        from knn_gui.ui.shell.faults import outlasting_faults, start_log
        from knn_gui.ui.shell.main_window import FinderRequests, MainWindow

        if only_test:
            from knn_gui.ui.shell.self_test import self_test

            return self_test()
        start_log()
        window = MainWindow(path)
        sys.excepthook = lambda _kind, fault, _trace: window.report_fault(fault)
        # pyqtgraph turns an error in painting into a warning, which nobody would see.
        warnings.showwarning = lambda warning, *_where, **_options: window.report_warning(warning)
        if sys.platform == "darwin":
            application.installEventFilter(FinderRequests(window))
        window.show_when_ready()
        status = outlasting_faults(application.exec)
        sys.excepthook = sys.__excepthook__
        window.session.close()
        if window.session.lanes.stalled:  # Python would wait for that thread, or crash under it.
            os._exit(status)
        window.deleteLater()
    return status


@contextmanager
def prepare() -> Iterator["QApplication"]:
    """Sets the process up for a window over worker threads."""
    named = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, named)):
        raise Refusal(Code.NO_DISPLAY())
    gc.disable()
    try:
        _load_pyside()
        from knn_gui.ui.shell.application import start_application
        from knn_gui.ui.shell.garbage import GarbageCollector

        application = start_application()
        import pyqtgraph  # noqa: F401
    except ImportError as fault:
        give_up(qt_advice(str(fault).split(":")[0]))
    use_one_blas_thread()
    sys.setswitchinterval(SWITCH_SECONDS)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    collector = GarbageCollector()
    yield application
    collector.stop()


def _load_pyside() -> None:
    """Without its hook, which reads the source of every later module for `__feature__` imports. We have none."""
    usual_import = builtins.__import__
    import PySide6.QtCore  # noqa: F401

    builtins.__import__ = usual_import
