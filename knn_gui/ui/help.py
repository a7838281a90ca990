"""The Help menu's two boxes."""

from PySide6.QtWidgets import QMessageBox, QWidget

from knn_gui import __version__
from knn_gui.language import tr


def show_controls(window: QWidget) -> None:
    lines = [
        (
            tr("Any view"),
            tr("Click a point to explain it, and rest on one to see its values. Right-click for an image."),
        ),
        (tr("3D view"), tr("Drag or use the arrow keys to rotate. Right-drag pans, and the wheel zooms.")),
        (tr("Map"), tr("Double-click to place a new point. Drag it, or move it with the arrow keys.")),
        (tr("Errors"), tr("F8 and Shift+F8 step through the errors, or through the rows of a confusion cell.")),
        (tr("Neighbors"), tr("Double-click a neighbor to explain it in turn. Ctrl+J zooms to the selection.")),
    ]
    QMessageBox.about(window, tr("Mouse and keys"), "".join(f"<p><b>{name}</b><br>{text}</p>" for name, text in lines))


def show_about(window: QWidget) -> None:
    lines = [
        f"<b>knn-gui {__version__}</b>",
        tr("k-nearest-neighbor classification and large margin nearest neighbor (LMNN) metric learning. MIT license."),
        tr(
            "Samples: Wine (Aeberhard and Forina) and Iris (Fisher), CC BY 4.0;"
            " Palmer penguins (Gorman, Horst and Hill), CC0."
        ),
    ]
    QMessageBox.about(window, tr("About knn-gui"), "".join(f"<p>{line}</p>" for line in lines))
