"""The questions before a file is written: where, and whether over another."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from knn_gui.language import tr
from knn_gui.project.archive import SUFFIX
from knn_gui.session.document.document import Document
from knn_gui.ui.common.words import tooltip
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
    return not path.exists() or agrees(window, title, question)


def agrees(window: QWidget, title: str, question: str) -> bool:
    buttons = QMessageBox.StandardButton
    return QMessageBox.question(window, title, tooltip(question), buttons.Yes | buttons.No, buttons.No) == buttons.Yes
