"""Asks where to write a file."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from knn_gui.data.samples import is_sample
from knn_gui.language import tr
from knn_gui.session.document import Document
from knn_gui.ui.common.words import tooltip


def ask_where_to_save(
    window: QWidget, document: Document, title: str, ending: str, kinds: Mapping[str, str]
) -> Path | None:
    """The suggestion is the table's name with `ending`, beside it. `kinds` names each suffix; the first is usual."""
    table = document.dataset.inputs[-1] if ending == "predictions" else document.dataset.table
    source = table.path or document.path
    folder = source.parent if source and not is_sample(source) else Path.cwd()
    suggestion = folder / ("-".join(filter(None, [Path(table.name).stem, ending])) + next(iter(kinds)))
    filters = {f"{name} (*{suffix})": suffix for suffix, name in kinds.items()}
    name, chosen = QFileDialog.getSaveFileName(window, title, str(suggestion), ";;".join(filters))
    if not name or Path(name).suffix.lower() in kinds:
        return Path(name) if name else None
    # The dialog has asked about overwriting only the name as it was typed.
    path = Path(name + filters.get(chosen, next(iter(kinds))))
    question = tooltip(tr("{file} exists already. Replace it?", file=path.name))
    return (
        path
        if not path.exists() or QMessageBox.question(window, title, question) == QMessageBox.StandardButton.Yes
        else None
    )
