"""The toolbar, and the small strip that stands in for everything while a page is presented."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from knn_gui.language import tr
from knn_gui.session import Session
from knn_gui.ui.commands.actions import PAGES, Actions
from knn_gui.ui.common.fields import Choice
from knn_gui.ui.common.layouts import holding, row
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.sentences import headline_loss
from knn_gui.ui.common.theme import scaled
from knn_gui.ui.common.widgets import Segments, action_tool, label, styled, tool_button
from knn_gui.ui.common.words import loss_words
from knn_gui.ui.docks.settings import k_control, metric_control, show_k
from knn_gui.ui.docks.training import TrainButtons
from knn_gui.ui.scatter.display import Display


def page_tabs(display: Display) -> Segments:
    buttons = {
        name: tool_button(tr(title), text=tr(title), object_name=f"page_{name}") for name, title in PAGES.items()
    }
    tabs = Segments(buttons, tabs=True)
    tabs.chosen.connect(lambda name: display.change(page=name))
    return tabs


def toolbar_content(actions: Actions, tabs: Segments) -> QWidget:
    export = tool_button(tr("Export"), "export", tr("Export"), object_name="export_menu")
    export.setMenu(actions.export_menu)
    export.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    left = row(
        _file_or_folder(actions.open, actions.open_folder, "folder-open", tr("Open"), "open"),
        action_tool(actions.samples, "squares-four", tr("Samples"), "samples"),
        action_tool(actions.save, "floppy-disk", object_name="save"),
        action_tool(actions.undo, "arrow-counter-clockwise", object_name="undo"),
        None,
    )
    right = row(
        None,
        _file_or_folder(actions.classify, actions.classify_folder, "tag", tr("Classify"), "classify"),
        export,
        action_tool(actions.present, "corners-out", tr("Present"), "present"),
    )
    layout = row(left, tabs, right, margin=2)
    for side in (0, 2):
        layout.setStretch(side, 1)
    return holding(layout)


def _file_or_folder(file: QAction, folder: QAction, glyph: str, text: str, object_name: str) -> QToolButton:
    """The system's dialogs take one or the other, so an arrow beside the button offers both."""
    made = styled(action_tool(file, glyph, text, object_name), "split")
    menu = QMenu(made)
    menu.addActions([file, folder])
    made.setMenu(menu)
    made.setPopupMode(QToolButton.ToolButtonPopupMode.MenuButtonPopup)
    return made


class PresenterStrip(Panel):
    def __init__(self, session: Session, actions: Actions, display: Display) -> None:
        super().__init__(session, session.document.changed, session.scorer.changed, display.changed)
        self._display = display
        self._page = Choice(tr("Page"), "", {name: tr(title) for name, title in PAGES.items()}, "presented_page")
        self._page.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self._page.chosen.connect(lambda name: display.change(page=name))
        self._k, self._metric = k_control(session, "presented_k"), metric_control(session, "presented_metric")
        self._metric.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self._k.setMaximumWidth(scaled(190))
        self._score = label(wrap=False, strong=True, name="presented_score")
        train = TrainButtons(session, actions, "presented_")
        leave = action_tool(actions.present, "corners-in", object_name="end_presenting")
        self.setLayout(
            row(self._page, label("k", wrap=False), self._k, self._metric, train, None, self._score, leave, margin=4)
        )

    def refresh(self) -> None:
        results = self.session.scorer.results
        self._page.show_value(self._display.page)
        show_k(self._k, self.session)
        self._metric.show_value(self.session.document.settings.metric)
        if results:
            by_cost = results.score.costs is not None
            figure = (
                loss_words(headline_loss(results), by_cost) + " " + (tr("cost per row") if by_cost else tr("wrong"))
            )
            self._score.setText(f"{tr('Euclidean')}: {figure}" if results.awaits_training else figure)
        else:
            self._score.clear()
        self._score.setEnabled(not self.session.scorer.stale)
