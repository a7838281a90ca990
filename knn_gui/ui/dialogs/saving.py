"""The questions before a file is written: what goes into it, and where."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMessageBox, QPlainTextEdit, QWidget

from knn_gui.language import tr
from knn_gui.project.archive import SUFFIX
from knn_gui.session.document.document import Document
from knn_gui.ui.common.fields import Choice, form
from knn_gui.ui.common.widgets import check_box, described, label
from knn_gui.ui.common.words import tooltip
from knn_gui.ui.dialogs.base import Dialog
from knn_gui.ui.shell.preferences import Preferences


def ask_where_to_save(
    window: QWidget, document: Document, preferences: Preferences, title: str, ending: str, kinds: Mapping[str, str]
) -> Path | None:
    """The suggestion is the table's name with `ending`. `kinds` names each suffix; the first is usual."""
    table = document.dataset.inputs[-1] if ending == "predictions" else document.dataset.table
    folder, stem = preferences.last_folder, Path(table.name).stem
    if document.path and SUFFIX in kinds:
        folder, stem = document.path.parent, document.path.stem
    suggestion = folder / ("-".join(filter(None, [stem, ending])) + next(iter(kinds)))
    filters = {f"{name} (*{suffix})": suffix for suffix, name in kinds.items()}
    name, chosen = QFileDialog.getSaveFileName(window, title, str(suggestion), ";;".join(filters))
    if not name:
        return None
    preferences.note_folder_of(Path(name))
    if Path(name).suffix.lower() in kinds:
        return Path(name)
    # The dialog has asked about overwriting only the name as it was typed.
    path = Path(name + filters.get(chosen, next(iter(kinds))))
    return path if may_replace(window, title, path, tr("{file} exists already. Replace it?", file=path.name)) else None


def may_replace(window: QWidget, title: str, path: Path, question: str) -> bool:
    """Asks only if the file exists."""
    if not path.exists():
        return True
    buttons = QMessageBox.StandardButton
    return QMessageBox.question(window, title, tooltip(question), buttons.Yes | buttons.No, buttons.No) == buttons.Yes


class RowsDialog(Dialog):
    def __init__(self, parent: QWidget, sets: Mapping[str, str], save: Callable[[str, bool], object]) -> None:
        super().__init__(parent, tr("Export rows"), tr("Export…"))
        which = Choice(tr("Rows"), "", sets, "exported_rows")
        shares = check_box(tr("Add each class's share of the vote"), lambda _: None, object_name="with_shares")
        self.accepted.connect(lambda: save(which.value, shares.isChecked()))
        self.lay_out(form(which), shares, size=(440, 130))


class ReportDialog(Dialog):
    def __init__(self, parent: QWidget, notes: str, keep: Callable[[str], object], save: Callable[[], object]) -> None:
        """The notes are kept however it is closed: Cancel is about the report."""
        super().__init__(parent, tr("Save a report"), tr("Save…"))
        text = described(QPlainTextEdit(notes), tr("Your notes"), "", "report_notes")
        text.setTabChangesFocus(True)
        text.textChanged.connect(lambda: keep(text.toPlainText()))
        self.accepted.connect(save)
        hint = label(tr("Your notes follow the report's conclusion, and are kept in the project."), muted=True)
        self.lay_out(label(tr("Your notes"), strong=True), text, hint, grow=text, size=(460, 280))
