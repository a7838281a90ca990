"""The main window: it owns the session, remembers its looks, and closes cleanly."""

import threading
from pathlib import Path
from typing import cast

from PySide6.QtCore import QEvent, QEventLoop, QLibraryInfo, QObject, Qt, QTimer, QTranslator
from PySide6.QtGui import (
    QAction,
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QFileOpenEvent,
    QGuiApplication,
    QIcon,
    QPixmapCache,
)
from PySide6.QtWidgets import QApplication, QDialog, QMainWindow

from knn_gui.language import tr, use_language
from knn_gui.messages import Message
from knn_gui.reading.samples import DEFAULT_SAMPLE, sample_path
from knn_gui.session import Session
from knn_gui.session.document.origin import Origin
from knn_gui.session.jobs.turns import soon
from knn_gui.ui.common.fields import finish_typing
from knn_gui.ui.common.icons import icon_path
from knn_gui.ui.common.style import use_theme
from knn_gui.ui.common.theme import LARGE_TEXT, PRESENTED_TEXT, choose_theme, scaled, theme
from knn_gui.ui.scatter.canvas import has_opengl
from knn_gui.ui.scatter.display import Display
from knn_gui.ui.shell.faults import log, show_fault
from knn_gui.ui.shell.help import show_about, show_controls
from knn_gui.ui.shell.painting import BeforePainting
from knn_gui.ui.shell.preferences import Preferences
from knn_gui.ui.shell.workspace import Workspace

LAYOUT_VERSION = 2


LONGEST_START_MS = 300


class MainWindow(QMainWindow):
    def __init__(self, path: Path | None = None, preferences: Preferences | None = None) -> None:
        super().__init__()
        self._preferences = preferences or Preferences()
        self.session, self.display = Session(self, self._preferences.recovery_folder), Display(self)
        self.session.bookmarks.screen = self.display.screen
        self.installEventFilter(BeforePainting(self, self.session))
        self._translator = QTranslator(self)
        self._rebuild_soon = QTimer(self, singleShot=True, interval=0)  # The menu that asks is still on the stack.
        self._rebuild_soon.timeout.connect(self._rebuild)
        self._may_close_at: int | None = None  # the document's revision when the user agreed to close
        for lane in (self.session.saver.lane, self.session.exporter.lane):
            lane.changed.connect(self._close_when_written, Qt.ConnectionType.QueuedConnection)
        document = self.session.document
        document.open(Origin.of(path or sample_path(DEFAULT_SAMPLE)))
        self.setWindowIcon(QIcon(icon_path("knn-gui")))
        self.setWindowTitle("knn-gui[*]")
        self.setAcceptDrops(True)
        if not self.restoreGeometry(self._preferences.layout("geometry")):
            room = self.screen().availableGeometry()
            self.resize(min(1500, room.width()), min(900, room.height() - 38))
        self.session.recovery.find_orphan()
        self._build()
        if not has_opengl():
            self.workspace.banner.stand(
                "opengl",
                tr("The 3D view needs OpenGL 2.1, which this display does not offer. The Map shows the same rows."),
            )
        self.session.lanes.refused.connect(self._refuse)
        self.session.lanes.faulted.connect(self.report_fault)
        document.open_refused.connect(self._never_empty)
        document.typing_ends.connect(finish_typing)
        for signal in (document.changed, document.touched, self.session.saver.saved, self.session.trainer.lane.changed):
            signal.connect(self._entitle)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)

    def show_when_ready(self) -> None:
        """A small table is scored in less time than it would take to draw the empty window."""
        loop = QEventLoop()
        self.session.lanes.settled.connect(loop.quit)
        QTimer.singleShot(LONGEST_START_MS, loop, loop.quit)
        loop.exec()
        self.show()

    def open(self, path: Path) -> None:
        self.workspace.opening.open(path)

    def report_fault(self, fault: BaseException) -> None:
        show_fault(self.workspace.banner, fault)

    def report_warning(self, warning: Warning | str) -> None:
        log.warning("%s", warning)
        if "Traceback" in str(warning) and threading.current_thread() is threading.main_thread():
            soon(self, lambda: self.report_fault(RuntimeError(str(warning).strip().splitlines()[-1])))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        path = next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
        event.acceptProposedAction()
        # A question asked during the drop would hold up the program that the file came from.
        soon(self, lambda: self.open(path))

    def closeEvent(self, event: QCloseEvent) -> None:
        finish_typing()
        if self._may_close_at != self.session.document.revision:
            self._may_close_at = None
            self.workspace.saving.guarded(self._allow_closing)
        if self._may_close_at is None or self._is_writing():
            event.ignore()
            return
        self._keep_layout()
        self.session.close()
        super().closeEvent(event)

    def _is_writing(self) -> bool:
        return self.session.saver.busy or self.session.exporter.lane.busy

    def _allow_closing(self) -> None:
        """A file that is being written is finished first."""
        self._may_close_at = self.session.document.revision

    def _close_when_written(self) -> None:
        if self._may_close_at is not None and not self._is_writing() and self.isVisible():
            self.close()

    def _refuse(self, message: Message) -> None:
        self._may_close_at = None
        self.workspace.refuse(message)

    def _never_empty(self, _why: Message, origin: Origin) -> None:
        sample = Origin.of(sample_path(DEFAULT_SAMPLE))
        if not self.session.document.is_open and origin != sample:
            self.session.document.open(sample)

    def _entitle(self) -> None:
        document = self.session.document
        if not document.is_open:
            return
        name = document.path.name if document.path else document.title
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – knn-gui")
        self.setWindowModified(self.session.has_unsaved_work)

    def _build(self) -> None:
        preferences = self._preferences
        use_language(preferences.language)
        scale = PRESENTED_TEXT if self.display.presenting else LARGE_TEXT if preferences.large_text else 1.0
        self.setStyleSheet(use_theme(choose_theme(preferences.choice("theme")), scale))
        # Qt keeps the style rules of widgets that were never shown, and their icons, after they are gone.
        self.style().unpolish(cast(QApplication, QApplication.instance()))
        QPixmapCache.clear()
        QApplication.removeTranslator(self._translator)
        if self._translator.load(
            f"qtbase_{preferences.language}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        ):
            QApplication.installTranslator(self._translator)
        self.workspace = Workspace(self, self.session, self.display, preferences)
        self.workspace.reset_layout()
        if not self.display.presenting and self.restoreState(preferences.layout("layout"), LAYOUT_VERSION):
            self._widen_docks(scale / float(preferences.choice("layout_scale").replace("system", "1")))
        actions = self.workspace.actions
        for name, group in (("theme", actions.themes), ("language", actions.languages)):
            group.setObjectName(name)
            group.triggered.connect(self._prefer)
            for action in group.actions():
                action.setChecked(action.data() == preferences.choice(name))
        actions.large_text.setChecked(preferences.large_text)
        actions.large_text.triggered.connect(self._prefer_large_text)
        actions.present.triggered.connect(self._toggle_presenting)
        if self.display.presenting:
            actions.present.setShortcuts([actions.present.shortcut(), *actions.deselect.shortcuts()])
            actions.deselect.setShortcuts([])
        actions.quit.triggered.connect(self.close)
        actions.controls.triggered.connect(lambda: show_controls(self))
        actions.about.triggered.connect(lambda: show_about(self))

    def _widen_docks(self, factor: float) -> None:
        """By as much as the text has grown since their widths were kept."""
        widths = self._preferences.choice("dock_widths").split()
        if factor != 1 and len(widths) == len(docks := list(self.workspace.docks.values())):
            self.resizeDocks(docks, [round(int(width) * factor) for width in widths], Qt.Orientation.Horizontal)

    def _keep_layout(self) -> None:
        if not self.display.presenting:
            self._preferences.keep("geometry", self.saveGeometry())
            self._preferences.keep("layout", self.saveState(LAYOUT_VERSION))
            self._preferences.keep("layout_scale", str(scaled(100) / 100))
            self._preferences.keep("dock_widths", " ".join(str(dock.width()) for dock in self.workspace.docks.values()))

    def _toggle_presenting(self) -> None:
        self._keep_layout()
        self.display.presenting = not self.display.presenting
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)
        self._rebuild_soon.start()

    def _prefer(self, action: QAction) -> None:
        self._change_looks(action.actionGroup().objectName(), action.data())

    def _prefer_large_text(self) -> None:
        self._change_looks("text", "normal" if self._preferences.large_text else "large")

    def _follow_system(self) -> None:
        if choose_theme(self._preferences.choice("theme")) is not theme():
            self._change_looks("theme", self._preferences.choice("theme"))

    def _change_looks(self, name: str, value: str) -> None:
        self._keep_layout()
        self._preferences.keep(name, value)
        self._rebuild_soon.start()

    def _rebuild(self) -> None:
        """The session and the display stay, and with them the page, the view and the selection."""
        finish_typing()
        for dialog in self.findChildren(QDialog):
            dialog.close()
        self.workspace.dismantle()
        self._build()
        self._entitle()


class FinderRequests(QObject):
    """On macOS a double-clicked file arrives as an event of the application, and not as an argument."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self._window.open(Path(event.file()))
        return isinstance(event, QFileOpenEvent)
