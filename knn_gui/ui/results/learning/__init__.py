"""The Learning tab: how LMNN got there, what it did to one row, and what it learned."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget

from knn_gui.language import tr
from knn_gui.session import Session
from knn_gui.ui.actions import Actions
from knn_gui.ui.common.layouts import column, holding, row
from knn_gui.ui.common.pages import Pages
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.widgets import ActionButton, label
from knn_gui.ui.results.learning.metric import MetricPage
from knn_gui.ui.results.learning.steps import Scrubber, StepsPage
from knn_gui.ui.results.learning.surroundings import RowPage


class LearningTab(Panel):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, session.document.changed, session.trainer.changed)
        pages = {
            tr("Steps"): StepsPage(session),
            tr("One row"): RowPage(session),
            tr("What was learned"): MetricPage(session, actions),
        }
        self.pages = Pages(pages)
        self.scrubber = Scrubber(session)
        top = row(*self.pages.buttons, self.scrubber, grow=self.scrubber)
        self._invitation = label()
        self._invitation.setAlignment(Qt.AlignmentFlag.AlignCenter)
        train = row(None, ActionButton(actions.train, tr("Train LMNN")), None)
        self._states = QStackedWidget()
        self._states.addWidget(holding(column(None, self._invitation, train, None)))
        self._states.addWidget(holding(column(top, self.pages, grow=self.pages)))
        self.setLayout(column(self._states, margin=4))

    def refresh(self) -> None:
        trainer, learned = self.session.trainer, self.session.document.state.settings.learned
        self._states.setCurrentIndex(learned and trainer.metric is not None)
        if trainer.metric and not learned:
            self._invitation.setText(tr("Choose the metric “Learned (LMNN)” to see what it learned, or train again."))
        else:
            self._invitation.setText(
                tr("LMNN learns a metric that pulls each row's own class in and pushes the other classes out.")
            )

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.session.viewer.teach(True)

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self.session.viewer.teach(False)
