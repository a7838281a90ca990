"""Asks where to write a file."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from knn_gui.language import tr
from knn_gui.project.archive import SUFFIX
from knn_gui.reading.samples import is_sample
from knn_gui.session.document.document import Document
from knn_gui.ui.common.words import tooltip


def ask_where_to_save(
    window: QWidget, document: Document, title: str, ending: str, kinds: Mapping[str, str]
) -> Path | None:
    """The suggestion is the table's name with `ending`, beside it. `kinds` names each suffix; the first is usual."""
    table = document.dataset.inputs[-1] if ending == "predictions" else document.dataset.table
    places = table.path, document.path, document.project.source and document.project.source.path
    folder = next((path.parent for path in places if path and not is_sample(path)), Path.cwd())
    stem = Path(table.name).stem
    if document.path and SUFFIX in kinds:
        folder, stem = document.path.parent, document.path.stem
    suggestion = folder / ("-".join(filter(None, [stem, ending])) + next(iter(kinds)))
    filters = {f"{name} (*{suffix})": suffix for suffix, name in kinds.items()}
    name, chosen = QFileDialog.getSaveFileName(window, title, str(suggestion), ";;".join(filters))
    if not name or Path(name).suffix.lower() in kinds:
        return Path(name) if name else None
    # The dialog has asked about overwriting only the name as it was typed.
    path = Path(name + filters.get(chosen, next(iter(kinds))))
    return path if may_replace(window, title, path, tr("{file} exists already. Replace it?", file=path.name)) else None


def may_replace(window: QWidget, title: str, path: Path, question: str) -> bool:
    """Asks only if the file exists."""
    if not path.exists():
        return True
    buttons = QMessageBox.StandardButton
    return QMessageBox.question(window, title, tooltip(question), buttons.Yes | buttons.No, buttons.No) == buttons.Yes
