"""What the small dialogs share."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from knn_gui.language import tr
from knn_gui.ui.common.layouts import Part, column
from knn_gui.ui.common.theme import scaled
from knn_gui.ui.common.widgets import styled


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str, confirm: str = "") -> None:
        """With no `confirm` it only closes, since its changes apply at once."""
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.buttons = QDialogButtonBox()
        close = self.buttons.addButton(tr("Cancel") if confirm else tr("Close"), QDialogButtonBox.ButtonRole.RejectRole)
        close.setObjectName("close_dialog")
        close.setAutoDefault(False)
        if confirm:
            self.confirm = styled(self.buttons.addButton(confirm, QDialogButtonBox.ButtonRole.AcceptRole), "primary")
            self.confirm.setObjectName("confirm")
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    def lay_out(self, *parts: Part, grow: Part = None, size: tuple[int, int] | None = None) -> None:
        layout = column(*parts, self.buttons, grow=grow, margin=16)
        layout.setSpacing(8)
        self.setLayout(layout)
        if size and (parent := self.parentWidget()):
            self.resize(min(scaled(size[0]), parent.width() - 40), min(scaled(size[1]), parent.height() - 30))
