"""An unexpected exception is logged and shown, and the window goes on."""

import logging
import platform
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QStandardPaths, qVersion
from PySide6.QtWidgets import QApplication

from knn_gui import __version__
from knn_gui.language import tr
from knn_gui.messages import Code
from knn_gui.ui.common.banner import Banner

log = logging.getLogger("knn_gui")
Result = TypeVar("Result")


def start_log() -> None:
    folder = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation))
    # With nowhere to write, Python logs to standard error.
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(folder / "faults.log", maxBytes=500_000, backupCount=1, encoding="utf-8")
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        log.addHandler(handler)


def outlasting_faults(run_events: Callable[[], Result]) -> Result:
    """Keeps an exception in one of Qt's event methods from ending the process.

    Python 3.11 puts off making an exception's object, and PySide crashes on reading one that is not made yet.
    While another exception is being handled, Python makes it at once.
    """
    if sys.version_info >= (3, 12):
        return run_events()
    try:
        raise RuntimeError("Not the fault, which follows: the window runs inside this handler.")
    except RuntimeError:
        return run_events()


def show_fault(banner: Banner, fault: BaseException) -> None:
    versions = f"knn-gui {__version__}, Python {platform.python_version()}, Qt {qVersion()}, {platform.platform()}"
    details = f"{versions}\n{''.join(traceback.format_exception(fault))}"
    log.error("%s", details)
    message = Code.FAILURE(reason=f"{type(fault).__name__}: {fault}")
    banner.withdraw("fault")
    banner.stand("fault", str(message), (tr("Copy details"), lambda: QApplication.clipboard().setText(details)))
