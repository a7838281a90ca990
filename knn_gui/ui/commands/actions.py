"""Every action with its menu and shortcut. Whoever carries one out connects to it."""

from collections.abc import Mapping

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from knn_gui.language import LANGUAGES, later, tr
from knn_gui.session.editor import DIGIT_KEYS
from knn_gui.ui.common.theme import THEME_TITLES

Keys = QKeySequence.StandardKey
PAGES = {
    "explore": later("Explore"),
    "learn": later("Learn"),
    "evaluate": later("Evaluate"),
    "compare": later("Compare"),
    "table": later("Table"),
}


class Actions(QObject):
    def __init__(self, bar: QMenuBar) -> None:
        super().__init__(bar)
        self._file(bar.addMenu(tr("&File")))
        self._edit(bar.addMenu(tr("&Edit")))
        self._view(bar.addMenu(tr("&View")))
        self._model(bar.addMenu(tr("&Model")))
        self._help(bar.addMenu(tr("&Help")))
        # These mean nothing for a number, and are then hidden.
        self.for_classes = (
            *(self.relabel_menu.menuAction(), self.rename_menu.menuAction(), self.pick_classes, self.all_classes),
            *(self.review_doubtful, self.label_rows, self.check_guesses, self.review_unsure),
            *(self.accept, self.other_class, self.keep, self.discard),
        )

    def _file(self, menu: QMenu) -> None:
        tip = tr("Open a table, a zip of pictures or a saved project. You can also drop one here.")
        self.open = _add(menu, tr("Open a file…"), Keys.Open, tip)
        tip = tr("Pictures with a subfolder for each class, or the parts of a Parquet table.")
        self.open_folder = _add(menu, tr("Open a folder…"), None, tip)
        self.recent_menu = menu.addMenu(tr("Open recent"))
        self.samples = _add(menu, tr("Samples…"), None, tr("Small tables to learn with, and shapes to draw on."))
        menu.addSeparator()
        tip = tr("Change how the file is read, and each column's type, over a preview.")
        self.reread = _add(menu, tr("Columns and reading…"), "Ctrl+I", tip)
        self.reload = _add(
            menu, tr("Reload the source"), "Ctrl+R", tr("Read the file again, keeping settings and edits.")
        )
        self.conflicts = _add(menu, tr("Choose between edits and the source…"))
        self.replace_data = _add(menu, tr("Use these settings on another table…"))
        menu.addSeparator()
        tip = tr("Give a class or a number to every row of another file, or test the model on it.")
        self.classify = _add(menu, tr("Classify a file…"), "Ctrl+Shift+O", tip)
        self.classify_folder = _add(
            menu, tr("Classify a folder…"), None, tr("Give a class or a number to every picture or row in it.")
        )
        self.drop_second = _add(menu, tr("Close the second file"))
        self._export(menu.addMenu(tr("Export")))
        menu.addSeparator()
        self.save = _add(menu, tr("Save project"), Keys.Save)
        self.save_as = _add(menu, tr("Save project as…"), "Ctrl+Shift+S")
        menu.addSeparator()
        self.quit = _add(menu, tr("Quit"), "Ctrl+Q")
        self.quit.setMenuRole(QAction.MenuRole.QuitRole)

    def _export(self, menu: QMenu) -> None:
        """By what is handed over: rows, something to read or look at, or the model."""
        self.export_menu = menu
        self.export = _add(menu, tr("Rows with their predictions…"), "Ctrl+E")
        self.export_classes = _add(menu, tr("The table with its classes…"))
        self.export_cleaned = _add(menu, tr("The cleaned table…"))
        tip = tr("Copies the original pictures, with those that are not sure in a folder of their own. None is moved.")
        self.sort_pictures = _add(menu, tr("Copy into a folder for each class…"), None, tip)
        menu.addSeparator()
        self.report = _add(menu, tr("A report…"))
        self.save_image_menu = pictures = menu.addMenu(tr("A picture"))
        self.after_plots = pictures.addSeparator()  # The plots in view are listed above it.
        self.save_animation = _add(pictures, tr("The learning, as an animation…"))
        self.copy_image_menu = pictures.addMenu(tr("Copy a picture of"))
        menu.addSeparator()
        model = menu.addMenu(tr("The model"))
        self.notebook = _add(model, tr("A Python notebook…"))
        self.copy_command = _add(model, tr("Copy as command"))
        model.addSection(tr("The learned metric"))
        self.export_l = _add(model, tr("The map L…"))
        self.export_m = _add(model, tr("The matrix M…"))
        self.export_table = _add(model, tr("The table in the learned space…"))

    def _edit(self, menu: QMenu) -> None:
        self.undo = _add(menu, tr("Undo"), Keys.Undo)
        self.redo = _add(menu, tr("Redo"), Keys.Redo)
        self.edits = _add(menu, tr("List the edits…"))
        menu.addSeparator()
        self.paste = _add(menu, tr("Paste a table or a picture"), Keys.Paste)
        self.new_point = _add(
            menu, tr("New point"), Keys.New, tr("Make up a row, and watch its answer as you change it.")
        )
        menu.addSeparator()
        self.relabel_menu = menu.addMenu(tr("Change class"))
        self.renumber = _add(menu, tr("Change number…"))
        self.leave_out = _add(menu, tr("Leave out"), "Del", tr("It no longer votes, and is not tested."))
        self.bring_back = _add(menu, tr("Bring back"))
        self.drop_copies = _add(menu, tr("Keep one of each set of copies"))
        self.rename_menu = menu.addMenu(tr("Rename a class"))
        self.classes = _add(menu, tr("Cut or merge classes…"))
        review = menu.addMenu(tr("Review"))
        self.review_doubtful = _add(review, tr("Review doubtful rows"), "Ctrl+D")
        tip = tr("Asks about the rows that teach it the most, a handful at a time (Ctrl+U).")
        self.label_rows = _add(review, tr("Label by example"), "Ctrl+U", tip)
        tip = tr(
            "Rows that were asked about are the hard ones. Only rows drawn at random tell how right the guesses are."
        )
        self.check_guesses = _add(review, tr("Check the guesses at random"), None, tip)
        self.review_unsure = _add(review, tr("Answer the new rows that are not sure"), "Ctrl+Shift+U")
        tip = tr("They vote from then on, and the other new rows are classified again.")
        self.adopt = _add(review, tr("Add your answers to the training rows"), None, tip)
        review.addSeparator()
        self.accept = _add(review, tr("Accept the suggestion"), "A")
        self.choices = [_add(review, "", str(key)) for key in range(1, DIGIT_KEYS + 1)]
        self.other_class = _add(review, tr("Another class…"), "C")
        self.keep = _add(review, tr("Keep as it is"), "K")
        self.discard = _add(review, tr("Leave out, and go on"), "L")
        menu.addSeparator()
        self.find = _add(menu, tr("Find a row"), "Ctrl+F", tr("By its name, its number or any of its cells."))
        self.back = _add(menu, tr("Back"), "Alt+Left", tr("To the row that you looked at before (Alt+Left)."))
        self.forward = _add(menu, tr("Forward"), "Alt+Right", tr("To the row that you came back from (Alt+Right)."))
        self.next_row = _add(
            menu, tr("Next row"), "Ctrl+]", tr("The next of the selected rows, or the next wrong one (F8).")
        )
        self.previous_row = _add(menu, tr("Previous row"), "Ctrl+[", tr("The one before (Shift+F8)."))
        for action, key in ((self.next_row, "F8"), (self.previous_row, "Shift+F8")):
            action.setShortcuts([QKeySequence(key), action.shortcut()])
        self.copy_neighbors = _add(
            menu, tr("Copy the neighbors"), "Ctrl+Shift+N", tr("With their values, for a spreadsheet.")
        )
        self.deselect = _add(menu, tr("Select nothing"), "Esc")

    def _view(self, menu: QMenu) -> None:
        self.pages = _group(menu, {name: tr(title) for name, title in PAGES.items()})
        menu.addSeparator()
        self.modes = _group(
            menu, {"3d": tr("3D view"), "map": tr("Map"), "clusters": tr("Clusters"), "neighbors": tr("Neighbors")}
        )
        self.neighbors = self.modes.actions()[-1]
        for number, action in enumerate([*self.pages.actions(), *self.modes.actions()], 1):
            action.setShortcut(f"Ctrl+{number}")
        menu.addSeparator()
        self.pick_classes = _add(
            menu, tr("Only some classes…"), None, tr("Test, show and learn from those alone. No row is changed.")
        )
        self.all_classes = _add(menu, tr("All classes"))
        menu.addSeparator()
        self.mark_errors = _add(menu, tr("Ring the wrong rows"), "Ctrl+Shift+E")
        self.thumbnails = _add(menu, tr("Thumbnails on the plots"))
        self.true_proportions = _add(menu, tr("True proportions on the Map"))
        self.reset_view = _add(menu, tr("Reset view"), "Ctrl+0", tr("Undo any turning and zooming."))
        self.zoom_in = _add(menu, tr("Zoom to the selection"), "Ctrl+J")
        menu.addSeparator()
        self.present = _add(
            menu, tr("Present"), "F11", tr("The whole screen, large type, and only what a lesson needs (F11).")
        )
        self.panels_menu = menu.addMenu(tr("Panels"))
        self.reset_layout = _add(menu, tr("Reset layout"))
        self.themes = _group(menu.addMenu(tr("Theme")), {name: tr(title) for name, title in THEME_TITLES.items()})
        self.languages = _group(menu.addMenu(tr("Language")), {"system": tr("As the system"), **LANGUAGES})
        self.large_text = _add(menu, tr("Larger text"), "Ctrl+Shift+L")
        for action in (self.mark_errors, self.thumbnails, self.true_proportions, self.large_text):
            action.setCheckable(True)

    def _model(self, menu: QMenu) -> None:
        self.more_k = _add(menu, tr("One more neighbor"), "Ctrl+Up")
        self.less_k = _add(menu, tr("One neighbor fewer"), "Ctrl+Down")
        menu.addSeparator()
        tip = tr("Learn a metric that brings rows of one class together. It is LMNN unless you chose another.")
        self.train = _add(menu, tr("Train"), "Ctrl+T", tip)
        self.stop = _add(menu, tr("Stop training"), "Ctrl+.", tr("Stop, and keep the best metric so far."))
        self.play = _add(menu, tr("Play from Euclidean to learned"), "Ctrl+L")
        self.replay = _add(menu, tr("Replay the training"))
        menu.addSeparator()
        tip = tr("Try hundreds of settings on the same folds, and see whether learning a metric helps.")
        self.pin = _add(
            menu,
            tr("Pin these settings"),
            None,
            tr("Hold other settings against these, instead of against Euclidean distance."),
        )
        self.compare = _add(menu, tr("Compare settings"), "Ctrl+Shift+T", tip)
        self.stop_compare = _add(menu, tr("Stop comparing"), None, tr("Stop, and keep the results so far."))
        menu.addSeparator()
        self.model_folder = _add(menu, tr("Use a pretrained model from a folder…"))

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


def _group(menu: QMenu, titles: Mapping[str, str]) -> QActionGroup:
    """Each action carries its key as data."""
    group = QActionGroup(menu)
    for key, title in titles.items():
        action = group.addAction(menu.addAction(title))
        action.setData(key)
        action.setCheckable(True)
    return group
