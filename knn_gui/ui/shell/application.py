"""Makes the QApplication. Where Qt would abort for want of a display or a library, this exits with advice."""

import sys

from PySide6.QtCore import QMessageLogContext, Qt, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from knn_gui.messages import Code
from knn_gui.ui.shell.advice import give_up, qt_advice


def start_application() -> QApplication:
    if isinstance(running := QApplication.instance(), QApplication):
        return running
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)
    if sys.platform == "win32":  # Else Qt may load its software OpenGL, and PyOpenGL the system's.
        QApplication.setAttribute(Qt.ApplicationAttribute.AA_UseDesktopOpenGL)
    QApplication.setDesktopFileName("knn-gui")
    QApplication.setApplicationName("knn-gui")
    said: list[str] = []

    def listen(kind: QtMsgType, _context: QMessageLogContext, text: str) -> None:
        said.append(text)
        if kind == QtMsgType.QtFatalMsg:
            unreachable = any("could not connect to display" in line for line in said)
            give_up(str(Code.NO_DISPLAY()) if unreachable else qt_advice(said[0]))

    qInstallMessageHandler(listen)
    application = QApplication(sys.argv[:1])
    qInstallMessageHandler(None)
    return application
