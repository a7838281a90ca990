"""All that the main window holds. A new language, theme or text size builds it afresh."""

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDockWidget, QMainWindow, QMenuBar, QTabWidget, QWidget

from knn_gui.language import tr
from knn_gui.session import Session
from knn_gui.ui.actions import Actions
from knn_gui.ui.banner import Banner, Transfers
from knn_gui.ui.common.layouts import column, holding
from knn_gui.ui.common.theme import scaled, theme
from knn_gui.ui.common.widgets import described
from knn_gui.ui.data_panel import DataPanel
from knn_gui.ui.exporting import Exporting
from knn_gui.ui.neighbors import NeighborsPanel
from knn_gui.ui.new_point import NewPointPanel
from knn_gui.ui.opening import Opening
from knn_gui.ui.parameters import parameters_panel
from knn_gui.ui.preferences import Preferences
from knn_gui.ui.results.compare import CompareTab
from knn_gui.ui.results.learning import LearningTab
from knn_gui.ui.results.rows import RowsTab
from knn_gui.ui.results.summary import SummaryTab
from knn_gui.ui.scatter.panel import ScatterPanel
from knn_gui.ui.tour import Tour

Area = Qt.DockWidgetArea


class Workspace(QObject):
    def __init__(self, window: QMainWindow, session: Session, preferences: Preferences) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        window.setMenuBar(QMenuBar())
        self.actions = actions = Actions(window.menuBar())
        self.banner = Banner()
        self.opening = Opening(window, session, actions, self.banner, preferences)
        self.docks: dict[str, QDockWidget] = {}
        # Widgets join the window in reading order, which is then the order of the Tab key.
        self._dock("data", tr("Data"), DataPanel(session, actions))
        self._dock("point", tr("New point"), NewPointPanel(session))
        self.tour = Tour(session, actions, self.opening.guarded)
        self.scatter = ScatterPanel(session, actions)
        self._center = holding(column(self.banner, Transfers(session), self.tour, self.scatter, grow=self.scatter))
        window.setCentralWidget(self._center)
        self._dock("parameters", tr("Parameters"), parameters_panel(session, actions))
        self.rows, self.learning = RowsTab(session, actions), LearningTab(session, actions)
        self.compare = CompareTab(session, actions)
        self.results = described(QTabWidget(), tr("Results"), "", "results")
        for action, tab in zip(
            actions.results.actions(), (SummaryTab(session), self.rows, self.learning, self.compare), strict=True
        ):
            self.results.addTab(tab, action.text())
            tab.setAutoFillBackground(theme().dark)  # Fusion's own page is too pale for muted text.
        self._dock("results", tr("Results"), self.results)
        self._dock("neighbors", tr("Neighbors"), NeighborsPanel(session, actions))
        Exporting(window, session, actions, self.banner, self.scatter)
        self._wire()
        self._enable()

    def reset_layout(self) -> None:
        window, docks = self._window, self.docks
        areas = {
            "data": Area.LeftDockWidgetArea,
            "point": Area.LeftDockWidgetArea,
            "parameters": Area.RightDockWidgetArea,
        }
        for name, dock in docks.items():
            dock.setFloating(False)
            window.addDockWidget(areas.get(name, Area.BottomDockWidgetArea), dock)
            dock.show()
        window.tabifyDockWidget(docks["data"], docks["point"])
        widths = {
            "data": scaled(256),
            "parameters": scaled(262),
            "results": round(0.65 * window.width()),
            "neighbors": round(0.35 * window.width()),
        }
        window.resizeDocks([docks[name] for name in widths], list(widths.values()), Qt.Orientation.Horizontal)
        window.resizeDocks([docks["results"]], [round(0.375 * window.height())], Qt.Orientation.Vertical)
        self.show_point_dock()

    def show_point_dock(self) -> None:
        dock, wanted = self.docks["point"], self._session.selection.point is not None
        if dock.isHidden() == wanted:
            dock.setVisible(wanted)
            (dock if wanted else self.docks["data"]).raise_()

    def dismantle(self) -> None:
        for dock in self.docks.values():
            self._window.removeDockWidget(dock)
        self._window.takeCentralWidget()
        for part in (*self.docks.values(), self._center, self):
            part.setParent(None)
            part.deleteLater()

    def _dock(self, name: str, title: str, content: QWidget) -> None:
        dock = self.docks[name] = QDockWidget(title, self._window)
        dock.setObjectName(f"{name}_dock")
        dock.setWidget(content)
        if name == "point":
            dock.setFeatures(QDockWidget.DockWidgetFeature.DockWidgetMovable)
        else:
            self.actions.panels_menu.addAction(dock.toggleViewAction())

    def _wire(self) -> None:
        actions, document, selection = self.actions, self._session.document, self._session.selection
        actions.undo.triggered.connect(document.undo)
        actions.redo.triggered.connect(document.redo)
        actions.next_error.triggered.connect(lambda: selection.step(True))
        actions.previous_error.triggered.connect(lambda: selection.step(False))
        actions.new_point.triggered.connect(lambda: selection.place_point())
        actions.deselect.triggered.connect(lambda: selection.select_row(None))
        actions.reset_layout.triggered.connect(self.reset_layout)
        actions.results.triggered.connect(self._choose_tab)
        actions.compare.triggered.connect(self._show_compare)
        actions.replay.triggered.connect(self._replay)
        self.results.currentChanged.connect(self._enable)
        self.opening.classified.connect(self._show_new_rows)
        selection.changed.connect(self.show_point_dock)
        document.changed.connect(self.banner.move_on)
        for signal in (document.changed, self._session.trainer.changed):
            signal.connect(self._enable)

    def _enable(self) -> None:
        actions, history = self.actions, self._session.document.history
        state = history and history.present
        for action in (
            *(actions.reread, actions.classify, actions.export, actions.report, actions.save, actions.save_as),
            *(actions.copy_command, actions.all_features, actions.no_features, actions.new_point),
        ):
            action.setEnabled(state is not None)
        actions.undo.setEnabled(bool(history and history.past))
        actions.redo.setEnabled(bool(history and history.future))
        actions.drop_second.setEnabled(bool(state and state.dataset.second))
        learned = bool(state and state.settings.learned and self._session.trainer.metric)
        for action in (actions.learned_menu.menuAction(), *actions.learned_menu.actions(), actions.replay):
            action.setEnabled(learned)
        actions.results.actions()[self.results.currentIndex()].setChecked(True)

    def _show_tab(self, tab: QWidget | None) -> None:
        assert tab is not None
        self.docks["results"].show()
        self.results.setCurrentWidget(tab)

    def _choose_tab(self, action: QAction) -> None:
        self._show_tab(self.results.widget(self.actions.results.actions().index(action)))

    def _show_compare(self) -> None:
        self._show_tab(self.compare)

    def _show_new_rows(self) -> None:
        self._show_tab(self.rows)
        self.rows.show_new_rows()

    def _replay(self) -> None:
        self._show_tab(self.learning)
        self.learning.scrubber.play.setChecked(True)
