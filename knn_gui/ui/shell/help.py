"""The Help menu's two boxes."""

from PySide6.QtWidgets import QMessageBox, QWidget

from knn_gui import __version__
from knn_gui.language import tr


def show_controls(window: QWidget) -> None:
    lines = [
        (
            tr("Any view"),
            tr("Click a point to explain it, and rest on one to see its values. Right-click to save a picture."),
        ),
        (tr("3D view"), tr("Drag or use the arrow keys to rotate. The wheel zooms, and right-drag then pans.")),
        (tr("Map"), tr("Double-click to place a new point. Drag it, or move it with the arrow keys.")),
        (
            tr("Rows"),
            tr("F8 and Shift+F8 step through the selected rows, or the wrong ones. Ctrl+J zooms to the selection."),
        ),
        (
            tr("Neighbors"),
            tr("Ctrl+F finds a row. Click a neighbor to walk to it; Alt+Left and Alt+Right retrace the walk."),
        ),
        (
            tr("Review"),
            tr("Ctrl+D starts on the doubtful rows. A accepts the suggestion, K keeps the row, and L leaves it out."),
        ),
    ]
    QMessageBox.about(window, tr("Mouse and keys"), "".join(f"<p><b>{name}</b><br>{text}</p>" for name, text in lines))


def show_about(window: QWidget) -> None:
    lines = [
        f"<b>knn-gui {__version__}</b>",
        tr("k-nearest-neighbor classification and metric learning. MIT license."),
        tr(
            "Samples: Wine (Aeberhard and Forina), Iris (Fisher) and Digits (Alpaydin and Kaynak), CC BY 4.0;"
            " Palmer penguins (Gorman, Horst and Hill), CC0."
        ),
    ]
    QMessageBox.about(window, tr("About knn-gui"), "".join(f"<p>{line}</p>" for line in lines))
