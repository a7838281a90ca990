"""Starts the application, or says in a sentence why it cannot."""

import gc
import os
import signal
import sys
from pathlib import Path

from knn_gui.messages import Code, Refusal
from knn_gui.pool import use_one_blas_thread

SWITCH_SECONDS = 0.0005  # how long a worker may keep Python's lock from the window


def launch(path: Path | None) -> int:
    named = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, named)):
        raise Refusal(Code.NO_DISPLAY())
    try:
        from pyqtgraph.util.garbage_collector import GarbageCollector

        from knn_gui.ui.application import start_application
        from knn_gui.ui.faults import start_log
        from knn_gui.ui.main_window import MainWindow
    except ImportError as fault:
        raise Refusal(Code.NO_QT_LIBRARY(reason=str(fault).split(":")[0])) from fault

    application = start_application()
    start_log()
    use_one_blas_thread()
    sys.setswitchinterval(SWITCH_SECONDS)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Left to itself, the collector could destroy a Qt object on a worker thread.
    collector = GarbageCollector()
    gc.freeze()
    window = MainWindow(path)
    sys.excepthook = lambda _kind, fault, _trace: window.report_fault(fault)
    window.show()
    status = application.exec()
    sys.excepthook = sys.__excepthook__
    collector.timer.stop()
    window.session.lanes.close()
    window.deleteLater()
    return status
