"""The main window: it owns the session, remembers its looks, and closes cleanly."""

from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import QLibraryInfo, QTimer, QTranslator
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QIcon
from PySide6.QtWidgets import QApplication, QMainWindow

from knn_gui.data.samples import DEFAULT_SAMPLE, sample_path
from knn_gui.language import tr, use_language
from knn_gui.messages import Message
from knn_gui.session import Session
from knn_gui.session.state import Origin
from knn_gui.ui.common.theme import theme, use_theme
from knn_gui.ui.faults import show_fault
from knn_gui.ui.help import show_about, show_controls
from knn_gui.ui.preferences import Preferences
from knn_gui.ui.workspace import Workspace

LAYOUT_VERSION = 1


class MainWindow(QMainWindow):
    def __init__(self, path: Path | None = None, preferences: Preferences | None = None) -> None:
        super().__init__()
        self.session = Session(self)
        self._preferences = preferences or Preferences()
        self._translator = QTranslator(self)
        self._may_close = False
        self._closer = QTimer(self, interval=30)
        self._closer.timeout.connect(self._close_when_written)
        document = self.session.document
        document.open(Origin.of(path or sample_path(DEFAULT_SAMPLE)))
        self.setWindowIcon(QIcon(str(files("knn_gui.resources") / "icons" / "knn-gui.svg")))
        self.setWindowTitle("knn-gui[*]")
        self.setAcceptDrops(True)
        if not self.restoreGeometry(self._preferences.layout("geometry")):
            room = self.screen().availableGeometry()
            self.resize(min(1500, room.width()), min(900, room.height() - 38))
        self._build()
        if self.workspace.scatter.volume is None:
            self.workspace.banner.warn(
                tr("The 3D view needs OpenGL 2.1, which this display does not offer. The Map shows the same rows."),
                lasting=True,
            )
        self.session.lanes.refused.connect(self._refuse)
        self.session.lanes.faulted.connect(self.report_fault)
        document.open_refused.connect(self._never_empty)
        for signal in (document.changed, document.saved):
            signal.connect(self._entitle)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)

    def open(self, path: Path) -> None:
        self.workspace.opening.open(path)

    def report_fault(self, fault: BaseException) -> None:
        show_fault(self.workspace.banner, fault)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        path = next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
        event.acceptProposedAction()
        # A question asked during the drop would hold up the program that the file came from.
        QTimer.singleShot(0, self, lambda: self.open(path))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_close:
            self.workspace.opening.guarded(self._allow_closing)
        if not self._may_close or self._is_writing():
            event.ignore()
            return
        self._keep_layout()
        self.session.lanes.close()
        super().closeEvent(event)

    def _is_writing(self) -> bool:
        return self.session.document.saving.busy or self.session.exporter.lane.busy

    def _allow_closing(self) -> None:
        """A file that is being written is finished first."""
        self._may_close = True
        self._closer.start()

    def _close_when_written(self) -> None:
        if not self._may_close or not self._is_writing():
            self._closer.stop()
            if self._may_close and self.isVisible():
                self.close()

    def _refuse(self, message: Message) -> None:
        self._may_close = False
        self.workspace.banner.warn(str(message))

    def _never_empty(self, _why: Message, origin: Origin | None) -> None:
        sample = Origin.of(sample_path(DEFAULT_SAMPLE))
        if self.session.document.history is None and origin != sample:
            self.workspace.banner.lasting = True
            self.session.document.open(sample)

    def _entitle(self) -> None:
        document = self.session.document
        name = document.path.name if document.path else document.state.dataset.table.name
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – knn-gui")
        self.setWindowModified(document.has_unsaved_training)

    def _build(self) -> None:
        preferences = self._preferences
        use_language(preferences.language)
        use_theme(preferences.choice("theme"), preferences.large_text)
        QApplication.removeTranslator(self._translator)
        if self._translator.load(
            f"qtbase_{preferences.language}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        ):
            QApplication.installTranslator(self._translator)
        self.workspace = Workspace(self, self.session, preferences)
        self.workspace.reset_layout()
        self.restoreState(preferences.layout(self._layout_name()), LAYOUT_VERSION)
        self.workspace.show_point_dock()
        actions = self.workspace.actions
        for name, group in (("theme", actions.themes), ("language", actions.languages)):
            group.setObjectName(name)
            group.triggered.connect(self._prefer)
            for action in group.actions():
                action.setChecked(action.data() == preferences.choice(name))
        actions.large_text.setChecked(preferences.large_text)
        actions.large_text.triggered.connect(self._prefer_large_text)
        actions.quit.triggered.connect(self.close)
        actions.controls.triggered.connect(lambda: show_controls(self))
        actions.about.triggered.connect(lambda: show_about(self))

    def _layout_name(self) -> str:
        return "large_layout" if self._preferences.large_text else "layout"

    def _keep_layout(self) -> None:
        self._preferences.keep("geometry", self.saveGeometry())
        self._preferences.keep(self._layout_name(), self.saveState(LAYOUT_VERSION))

    def _prefer(self, action: QAction) -> None:
        self._change_looks(action.actionGroup().objectName(), action.data())

    def _prefer_large_text(self) -> None:
        self._change_looks("text", "normal" if self._preferences.large_text else "large")

    def _follow_system(self) -> None:
        was = theme()
        use_theme(self._preferences.choice("theme"), self._preferences.large_text)
        if theme() is not was:
            self._change_looks("theme", self._preferences.choice("theme"))

    def _change_looks(self, name: str, value: str) -> None:
        self._keep_layout()
        self._preferences.keep(name, value)
        # The menu that asked for this is still on the stack.
        QTimer.singleShot(0, self, self._rebuild)

    def _rebuild(self) -> None:
        old = self.workspace
        tab, on_map, lesson = old.results.currentIndex(), old.scatter.flat, old.tour.isVisible() and old.tour.number + 1
        old.dismantle()
        self._build()
        self.workspace.results.setCurrentIndex(tab)
        if on_map:
            self.workspace.scatter.show_map()
        if lesson:
            self.workspace.tour.show_lesson(lesson - 1)
