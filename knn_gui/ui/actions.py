"""Every action with its menu and shortcut. Whoever carries one out connects to it."""

from collections.abc import Mapping

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from knn_gui.data.samples import SAMPLES
from knn_gui.language import LANGUAGES, tr
from knn_gui.ui.common.theme import THEME_TITLES

Keys = QKeySequence.StandardKey


class Actions(QObject):
    def __init__(self, bar: QMenuBar) -> None:
        super().__init__(bar)
        self._file(bar.addMenu(tr("&File")))
        self._edit(bar.addMenu(tr("&Edit")))
        self._view(bar.addMenu(tr("&View")))
        self._model(bar.addMenu(tr("&Model")))
        self._help(bar.addMenu(tr("&Help")))

    def _file(self, menu: QMenu) -> None:
        self.open = _add(
            menu, tr("Open…"), Keys.Open, tr("Open a table or a saved project. You can also drop one here.")
        )
        self.recent_menu = menu.addMenu(tr("Open recent"))
        self.samples_menu = menu.addMenu(tr("Samples"))
        self.samples = _group(self.samples_menu, {name: tr(title) for name, title in SAMPLES.items()}, False)
        tip = tr("Change the header, separator, decimal mark, encoding, sheet or column types, over a preview.")
        self.reread = _add(menu, tr("How the table is read…"), "Ctrl+I", tip)
        menu.addSeparator()
        tip = tr("Give a class to every row of another file, or test the model on it.")
        self.classify = _add(menu, tr("Classify a file…"), "Ctrl+Shift+O", tip)
        self.drop_second = _add(menu, tr("Close the second file"))
        tip = tr("Write your columns with the predicted classes to a CSV or xlsx file.")
        self.export = _add(menu, tr("Export predictions…"), "Ctrl+E", tip)
        self.learned_menu = menu.addMenu(tr("Export the learned metric"))
        self.export_l = _add(self.learned_menu, tr("The map L…"))
        self.export_m = _add(self.learned_menu, tr("The matrix M…"))
        self.export_table = _add(self.learned_menu, tr("The table in the learned space…"))
        self.save_image_menu = menu.addMenu(tr("Save an image of"))
        self.report = _add(
            menu, tr("Save report…"), None, tr("One HTML page with the data, settings, scores and plots.")
        )
        menu.addSeparator()
        self.save = _add(menu, tr("Save project"), Keys.Save)
        self.save_as = _add(menu, tr("Save project as…"), "Ctrl+Shift+S")
        menu.addSeparator()
        self.quit = _add(menu, tr("Quit"), "Ctrl+Q")
        self.quit.setMenuRole(QAction.MenuRole.QuitRole)

    def _edit(self, menu: QMenu) -> None:
        self.undo = _add(menu, tr("Undo"), Keys.Undo)
        self.redo = _add(menu, tr("Redo"), Keys.Redo)
        menu.addSeparator()
        self.paste = _add(menu, tr("Paste a table"), Keys.Paste)
        self.copy_neighbors = _add(
            menu, tr("Copy the neighbors"), "Ctrl+Shift+C", tr("Copy the list, for a spreadsheet.")
        )
        self.copy_command = _add(menu, tr("Copy as command"), None, tr("Copy the command that reproduces the score."))
        self.copy_image_menu = menu.addMenu(tr("Copy an image of"))
        menu.addSeparator()
        self.all_features = _add(menu, tr("Tick all features"))
        self.no_features = _add(menu, tr("Untick all but the current feature"))
        menu.addSeparator()
        self.next_error = _add(menu, tr("Next error"), "Ctrl+]", tr("Select the next misclassified row (F8)."))
        self.previous_error = _add(menu, tr("Previous error"), "Ctrl+[", tr("Select the one before (Shift+F8)."))
        for action, key in ((self.next_error, "F8"), (self.previous_error, "Shift+F8")):
            action.setShortcuts([QKeySequence(key), action.shortcut()])
        self.new_point = _add(menu, tr("New point"), Keys.New, tr("Make up a row, and watch its class as you move it."))
        self.deselect = _add(menu, tr("Select nothing"), "Esc")

    def _view(self, menu: QMenu) -> None:
        self.show_3d, self.show_map = _group(menu, {"3d": tr("3D view"), "map": tr("Map")}).actions()
        menu.addSeparator()
        pages = {"summary": tr("Summary"), "rows": tr("Rows"), "learning": tr("Learning"), "compare": tr("Compare")}
        self.results = _group(menu, pages)
        for number, action in enumerate([self.show_3d, self.show_map, *self.results.actions()], 1):
            action.setShortcut(f"Ctrl+{number}")
        menu.addSeparator()
        self.mark_errors = _add(menu, tr("Mark errors"), "Ctrl+Shift+E", tr("Ring the rows that were misclassified."))
        self.mark_errors.setCheckable(True)
        tip = tr("Undo any turning and zooming. Drag to rotate, right-drag to pan, and use the wheel to zoom.")
        self.reset_view = _add(menu, tr("Reset view"), "Ctrl+0", tip)
        self.zoom_in = _add(menu, tr("Zoom to the selection"), "Ctrl+J")
        self.even_map = _add(menu, tr("True proportions on the Map"))
        self.even_map.setCheckable(True)
        self.even_map.setChecked(True)
        menu.addSeparator()
        self.panels_menu = menu.addMenu(tr("Panels"))
        self.reset_layout = _add(menu, tr("Reset layout"))
        menu.addSeparator()
        self.themes = _group(menu.addMenu(tr("Theme")), {name: tr(title) for name, title in THEME_TITLES.items()})
        self.languages = _group(menu.addMenu(tr("Language")), {"system": tr("As the system"), **LANGUAGES})
        self.large_text = _add(menu, tr("Larger text"), "Ctrl+Shift+L")
        self.large_text.setCheckable(True)

    def _model(self, menu: QMenu) -> None:
        self.more_k = _add(menu, tr("One more neighbor"), "Ctrl+Up")
        self.less_k = _add(menu, tr("One neighbor fewer"), "Ctrl+Down")
        menu.addSeparator()
        tip = tr("Learn a metric that pulls each row's own class in and pushes the other classes out.")
        self.train = _add(menu, tr("Train LMNN"), "Ctrl+T", tip)
        self.stop = _add(menu, tr("Stop training"), "Ctrl+.", tr("Stop, and keep the best metric so far."))
        self.play = _add(menu, tr("Play from Euclidean to learned"), "Ctrl+L")
        self.replay = _add(menu, tr("Replay the training"))
        menu.addSeparator()
        tip = tr("Try hundreds of settings on the same folds, and see whether LMNN helps.")
        self.compare = _add(menu, tr("Compare settings"), "Ctrl+Shift+T", tip)
        self.stop_compare = _add(menu, tr("Stop comparing"), None, tr("Stop, and keep the results so far."))

    def _help(self, menu: QMenu) -> None:
        self.tour_menu = menu.addMenu(tr("Tour"))
        self.controls = _add(menu, tr("Mouse and keys"), Keys.HelpContents)
        self.about = _add(menu, tr("About knn-gui"))
        self.about.setMenuRole(QAction.MenuRole.AboutRole)


def _add(menu: QMenu, text: str, keys: Keys | str | None = None, tip: str = "") -> QAction:
    action = menu.addAction(text)
    action.setStatusTip(tip)
    if isinstance(keys, str):
        action.setShortcut(keys)
    elif keys is not None:
        action.setShortcuts(keys)
    return action


def _group(menu: QMenu, titles: Mapping[str, str], checkable: bool = True) -> QActionGroup:
    """Each action carries its key as data."""
    group = QActionGroup(menu)
    for key, title in titles.items():
        action = group.addAction(menu.addAction(title))
        action.setData(key)
        action.setCheckable(checkable)
    return group
