"""The toolbar, with the pages' tabs."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from knn_gui.language import tr
from knn_gui.ui.commands.actions import PAGES, Actions
from knn_gui.ui.common.layouts import holding, row
from knn_gui.ui.common.widgets import Segments, action_tool, styled, tool_button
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
    export.setEnabled(actions.export_menu.menuAction().isEnabled())
    actions.export_menu.menuAction().enabledChanged.connect(export.setEnabled)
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
