"""All that the main window holds. A new language, theme or text size builds it afresh."""

from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDockWidget, QMainWindow, QMenu, QMenuBar, QSizePolicy, QStackedWidget, QToolBar, QWidget

from knn_gui.language import tr
from knn_gui.messages import Message
from knn_gui.reading.samples import SAMPLES
from knn_gui.session import Session
from knn_gui.session.results.listing import Filter
from knn_gui.session.results.trainer import can_draw_on
from knn_gui.ui.commands.actions import PAGES, Actions
from knn_gui.ui.commands.exporting import Exporting
from knn_gui.ui.commands.opening import Opening
from knn_gui.ui.commands.reloading import Reloading
from knn_gui.ui.commands.remedies import Remedies
from knn_gui.ui.commands.rows import RowCommands
from knn_gui.ui.commands.saving import Saving
from knn_gui.ui.common.banner import Banner, Transfers
from knn_gui.ui.common.layouts import column, holding, row, scrolling
from knn_gui.ui.common.theme import scaled
from knn_gui.ui.common.widgets import ActionButton, as_link, heading, styled
from knn_gui.ui.docks.data import DataPanel
from knn_gui.ui.docks.learner import LearnerControls
from knn_gui.ui.docks.settings import SettingsControls
from knn_gui.ui.docks.training import TrainingControls
from knn_gui.ui.pages.explore import ExplorePage
from knn_gui.ui.pages.needs_classes import NeedsClassesPage, needs_classes
from knn_gui.ui.results import results_pane
from knn_gui.ui.results.finder import Finder
from knn_gui.ui.scatter.display import Display, Mode, Tool
from knn_gui.ui.scatter.strength import StrengthBar
from knn_gui.ui.shell.preferences import Preferences
from knn_gui.ui.shell.toolbar import page_tabs, toolbar_content
from knn_gui.ui.teaching.present import PresenterPane, PresenterStrip
from knn_gui.ui.teaching.tour import Tour
from knn_gui.ui.teaching.welcome import Welcome

if TYPE_CHECKING:
    from knn_gui.ui.pages.learn import LearnPage

WIDTHS = {"data": 252, "results": 300}
PRESENTED_WIDTH = 236
# Where a sample from the gallery opens, if not on Explore's 3D view. A drawing opens on the Map.
SHOWN_BY = {"sheets": ("learn", Mode.VOLUME), "digits": ("explore", Mode.CLUSTERS)}


class Workspace(QObject):
    def __init__(self, window: QMainWindow, session: Session, display: Display, preferences: Preferences) -> None:
        super().__init__(window)
        self._window, self._session, self._display, presenting = window, session, display, display.presenting
        window.setMenuBar(QMenuBar())
        self.actions = actions = Actions(window.menuBar())
        self.banner = Banner()
        self.remedies = Remedies(session, actions, display)
        self.saving = Saving(window, session, actions, self.banner, preferences)
        self.opening = Opening(window, session, actions, self.banner, preferences, self.saving.guarded)
        Reloading(window, session, actions, self.banner)
        RowCommands(window, session, actions, self.banner)
        self.tour = Tour(window, session, actions, display, self.saving)
        self.explore = ExplorePage(session, actions, display)
        self._exporting = Exporting(window, session, actions, self.banner, preferences)
        self.pages: dict[str, QWidget] = {}
        self._stack = QStackedWidget()
        self.page("explore")
        self._tabs = page_tabs(display)
        self._toolbar = QToolBar(tr("Toolbar"), window, movable=False)
        self._toolbar.setObjectName("toolbar")
        self._toolbar.addWidget(
            PresenterStrip(session, actions, display) if presenting else toolbar_content(actions, self._tabs)
        )
        self._toolbar.toggleViewAction().setVisible(False)
        window.addToolBar(self._toolbar)
        self.docks: dict[str, QDockWidget] = {}
        self._lesson: int | None = None
        # Widgets join the window in reading order, which is then the order of the Tab key.
        if not presenting:
            self._left_docks()
        # What comes and goes by itself stands below the page, so that nothing moves away under the pointer.
        center = column(
            self._stack, StrengthBar(session, actions, display), Transfers(session), self.banner, grow=self._stack
        )
        center.setSpacing(0)
        self._center = styled(holding(center), "page")
        window.setCentralWidget(self._center)
        self._center.show()  # now, or the docks would share its room between them
        if presenting:
            window.menuBar().hide()  # Its shortcuts go with it, unless another widget has them.
            self._center.addActions(
                [action for menu in window.menuBar().findChildren(QMenu) for action in menu.actions()]
            )
        self._results_dock(preferences)
        self._wire()
        self.explore.canvas.current.setFocus()
        self._follow()

    def page(self, name: str) -> QWidget:
        if name not in self.pages:
            self.pages[name] = page = self._build_page(name)
            self._stack.addWidget(page)
            self._exporting.offer_pictures_of(page)
        return self.pages[name]

    def refuse(self, message: Message) -> None:
        self.banner.warn(str(message), self.remedies.of(message))

    def reset_layout(self) -> None:
        window, docks = self._window, self.docks
        for name, dock in docks.items():
            dock.setFloating(False)
            window.addDockWidget(
                Qt.DockWidgetArea.RightDockWidgetArea if name == "results" else Qt.DockWidgetArea.LeftDockWidgetArea,
                dock,
            )
            dock.show()
        widths = {"results": PRESENTED_WIDTH} if self._display.presenting else WIDTHS
        window.resizeDocks(
            [docks[name] for name in widths], list(map(scaled, widths.values())), Qt.Orientation.Horizontal
        )

    def dismantle(self) -> None:
        # A signal may come while the parts go one by one.
        self._display.changed.disconnect(self._follow)
        self._session.document.opened.disconnect(self._start_afresh)
        self._session.document.second_added.disconnect(self._list_new_rows)
        for dock in self.docks.values():
            self._window.removeDockWidget(dock)
        self._window.removeToolBar(self._toolbar)
        self._center.hide()
        self._window.takeCentralWidget()
        for part in (*self.docks.values(), self._center, self._toolbar, self._tabs, self.tour.ring, self.actions, self):
            part.setParent(None)
            part.deleteLater()
        # Now, or a panel that is waiting for its turn would catch up with actions that are gone.
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def _build_page(self, name: str) -> QWidget:
        """When it is first shown, and only then is its code loaded, which keeps the start quick."""
        session, actions, display = self._session, self.actions, self._display
        match name:
            case "learn":
                from knn_gui.ui.pages.learn import LearnPage

                return LearnPage(session, actions, display)
            case "evaluate":
                from knn_gui.ui.pages.evaluate import EvaluatePage

                return EvaluatePage(session)
            case "compare":
                from knn_gui.ui.pages.compare import ComparePage

                return ComparePage(session, actions)
            case "table":
                from knn_gui.ui.pages.table import TablePage

                return TablePage(session, actions, display)
        return self.explore if name == "explore" else NeedsClassesPage(session, actions, display)

    def _left_docks(self) -> None:
        session, actions = self._session, self.actions
        data = holding(column(DataPanel(session, actions, self.remedies)))
        data.setContentsMargins(14, 0, 14, 10)
        data.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        columns = as_link(ActionButton(actions.reread, tr("Columns…"), "reread"))
        actions.reread.enabledChanged.connect(columns.setVisible)
        self._dock("data", tr("Data"), data, columns)
        columns.setVisible(actions.reread.isEnabled())
        settings = SettingsControls(session)
        upper = column(settings, LearnerControls(session), None)
        upper.setSpacing(9)
        upper.setContentsMargins(14, 0, 14, 0)
        training = TrainingControls(session, actions)
        training.setContentsMargins(14, 0, 14, 8)
        # Train stays in sight however far the settings are scrolled.
        area = scrolling(holding(upper), whole_fields=True)
        self._dock("parameters", tr("Parameters"), holding(column(area, training, None)), settings.more)

    def _results_dock(self, preferences: Preferences) -> None:
        parts = self._session, self.actions, self._display, self.remedies
        if self._display.presenting:
            pane: QWidget = scrolling(PresenterPane(*parts), whole_fields=True)
        else:
            pane = results_pane(*parts, Welcome(preferences, self._session, self.tour, self.opening))
        dock = self._dock("results", tr("Results"), holding(column(pane, self.tour, grow=pane)))
        dock.setMinimumWidth(scaled(PRESENTED_WIDTH if self._display.presenting else WIDTHS["results"] - 30))
        if self._display.presenting:
            dock.setTitleBarWidget(QWidget())

    def _dock(self, name: str, title: str, content: QWidget, beside: QWidget | None = None) -> QDockWidget:
        dock = self.docks[name] = QDockWidget(title, self._window)
        dock.setObjectName(f"{name}_dock")
        bar = holding(row(heading(title), None, *filter(None, [beside])))
        bar.setContentsMargins(14, 10, 14, 6)
        dock.setTitleBarWidget(bar)
        dock.setWidget(content)
        self.actions.panels_menu.addAction(dock.toggleViewAction())
        return dock

    def _wire(self) -> None:
        actions, display, document = self.actions, self._display, self._session.document
        actions.pages.triggered.connect(self._choose_page)
        actions.modes.triggered.connect(self._choose_mode)
        for name in ("mark_errors", "thumbnails", "true_proportions"):
            getattr(actions, name).triggered.connect(lambda on, name=name: display.change(**{name: on}))
        actions.reset_view.triggered.connect(display.reset_cameras)
        actions.reset_layout.triggered.connect(self.reset_layout)
        actions.compare.triggered.connect(lambda: display.change(page="compare"))
        actions.find.triggered.connect(self._find_row)
        actions.replay.triggered.connect(lambda: self._learn().replay.play())
        actions.save_animation.triggered.connect(self._save_animation)
        document.second_added.connect(self._list_new_rows)
        display.changed.connect(self._follow)
        document.changed.connect(self.banner.move_on)
        document.opened.connect(self._start_afresh)
        document.changed.connect(self._follow)

    def _follow(self) -> None:
        actions, display, document = self.actions, self._display, self._session.document
        # The other pages are all about answers, and there are none until the question is settled.
        is_asking = document.is_open and document.dataset.open_question is not None
        self._tabs.setEnabled(not is_asking)
        if is_asking:
            display.change(page="explore", mode=Mode.MAP if document.dataset.needs_more_points else display.mode)
        is_wanting = document.is_open and needs_classes(display.page, document.dataset)
        if self._stack.currentWidget() is not (page := self.page("needs classes" if is_wanting else display.page)):
            if self._stack.isAncestorOf(self._window.focusWidget() or self._window):
                self._stack.setFocus()  # Else the new page's first control would take the keys.
            self._stack.setCurrentWidget(page)
        self._tabs.show_value(display.page)
        self._show_lesson_docks()
        for action in (*actions.pages.actions(), *actions.modes.actions()):
            action.setChecked(action.data() in (display.page, display.mode))
        for name in ("mark_errors", "thumbnails", "true_proportions"):
            getattr(actions, name).setChecked(getattr(display, name))

    def _show_lesson_docks(self) -> None:
        """A lesson's card and its control are in docks, which the user may have closed."""
        if self._display.lesson not in (None, self._lesson):
            for dock in self.docks.values():
                dock.show()
        self._lesson = self._display.lesson

    def _find_row(self) -> None:
        self.docks["results"].show()
        if finder := self.docks["results"].findChild(Finder):
            finder.take_keys()

    def _list_new_rows(self) -> None:
        self.remedies.list_rows(Filter.NEW)

    def _choose_page(self, action: QAction) -> None:
        self._display.change(page=action.data())

    def _choose_mode(self, action: QAction) -> None:
        self._display.change(page="explore", mode=Mode(action.data()))

    def _start_afresh(self) -> None:
        """A sample opens on the page and view that show it, and a project where it was left."""
        document, display = self._session.document, self._display
        dataset, origin, page, mode = document.dataset, document.opened_from, display.page, display.mode
        if dataset.table.drawn:
            page, mode = "explore", Mode.MAP
        elif origin and origin.is_sample and origin.name in SAMPLES:
            page, mode = SHOWN_BY.get(origin.name, ("explore", Mode.VOLUME))
        elif mode is Mode.NEIGHBORS or (mode is Mode.MAP and dataset.has_pictures):
            mode = Mode.VOLUME
        if needs_classes(page, dataset):
            page = "explore"
        tool = Tool.SPRAY if dataset.needs_more_points else Tool.SELECT
        learn_mode = Mode.MAP if can_draw_on(dataset) else Mode.VOLUME
        display.change(
            gallery=dataset.is_being_labelled,
            hidden=frozenset(),
            picking=None,
            brush=None,
            tool=tool,
            learn_mode=learn_mode,
            page=page,
            mode=mode,
        )
        display.reset_cameras()
        if (bookmark := document.project.bookmark) and bookmark.screen:
            display.restore(bookmark.screen, PAGES)

    def _learn(self) -> "LearnPage":
        self._display.change(page="learn")
        return cast("LearnPage", self.page("learn"))

    def _save_animation(self) -> None:
        if self._display.learn_mode is Mode.CHARTS:
            self._display.change(learn_mode=Mode.MAP)
        self._exporting.save_image(self._learn().pair, ".gif")
