"""A row of buttons that switches between pages, for use inside a tab."""

from collections.abc import Mapping

from PySide6.QtWidgets import QButtonGroup, QStackedWidget, QToolButton, QWidget

from knn_gui.ui.common.widgets import described


class Pages(QStackedWidget):
    """The owner places `buttons` wherever it has room."""

    def __init__(self, pages: Mapping[str, QWidget]) -> None:
        super().__init__()
        self.buttons: list[QToolButton] = []
        group = QButtonGroup(self)
        for number, (title, page) in enumerate(pages.items()):
            self.addWidget(page)
            button = described(QToolButton(), title)
            button.setText(title)
            button.setCheckable(True)
            button.setChecked(number == 0)
            group.addButton(button, number)
            self.buttons.append(button)
        group.idToggled.connect(self._switch)

    def show_page(self, number: int) -> None:
        self.buttons[number].setChecked(True)

    def _switch(self, number: int, checked: bool) -> None:
        if checked:
            self.setCurrentIndex(number)
