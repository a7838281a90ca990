"""Stands in for Learn, Evaluate or Compare while the rows lack the classes that it needs."""

from PySide6.QtCore import Qt

from knn_gui.data.dataset import Dataset
from knn_gui.language import later, tr
from knn_gui.session import Session
from knn_gui.ui.commands.actions import Actions
from knn_gui.ui.common.layouts import column, holding, row
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.theme import Size, font, scaled
from knn_gui.ui.common.widgets import ActionButton, label, styled
from knn_gui.ui.scatter.display import Display

TITLES = {
    "learn": later("Learning a metric needs two classes"),
    "evaluate": later("A score needs classes"),
    "compare": later("Comparing settings needs classes"),
}


def needs_classes(page: str, dataset: Dataset) -> bool:
    return page in TITLES and bool(dataset.lack_of_classes if page == "learn" else dataset.is_being_labelled)


class NeedsClassesPage(Panel):
    def __init__(self, session: Session, actions: Actions, display: Display) -> None:
        super().__init__(session, session.document.changed, display.changed)
        self._display = display
        self._title, self._how = label(name="needs_title"), label(name="needs_classes")
        self._title.setFont(font(Size.TITLE, strong=True))
        for each in (self._title, self._how):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._label = styled(ActionButton(actions.label_rows, tr("Label by example"), "needs_labelling"), "primary")
        self._check = ActionButton(actions.check_guesses, actions.check_guesses.text(), "needs_check")
        content = holding(column(None, self._title, self._how, row(None, self._label, self._check, None), None))
        content.setMaximumWidth(scaled(480))
        sides = row(None, content, None, margin=14)
        sides.setStretchFactor(content, 20)
        self.setLayout(sides)

    def refresh(self) -> None:
        dataset = self.session.document.dataset
        self._label.setVisible(len(dataset.unlabelled) > 0)
        self._check.setVisible(not dataset.lack_of_classes)
        if dataset.lack_of_classes:
            self._title.setText(tr(TITLES.get(self._display.page, TITLES["evaluate"])))
            self._how.setText(
                tr(
                    "If a column holds the classes, choose it under Predict. If none does, give a few rows a class,"
                    " and the others are guessed from them."
                )
            )
        else:
            self._title.setText(tr("There is no fair score yet"))
            self._how.setText(
                tr(
                    "The rows that have a class are few, or were picked for being hard, so a test on them would say"
                    " little about the rest. A check of rows drawn at random tells how right the guesses are."
                )
            )
