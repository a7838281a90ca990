"""The one control of the promise."""

from knn_gui.language import tr
from knn_gui.learning.scoring.promise import HIGHEST, LOWEST
from knn_gui.session import Session
from knn_gui.ui.common.fields import Number
from knn_gui.ui.common.layouts import column, row
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.theme import scaled
from knn_gui.ui.common.widgets import card, check_box, label

USUAL = 0.95


class PromiseControl(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.document.changed)
        tip = tr(
            "The other rows are marked “not sure”, for a person to answer. They keep their best guess."
            " It aims a little above the promise, to allow for luck."
        )
        self._on = check_box(tr("Answer only when at least"), self._switch, tip, "promise_on")
        limits = 100 * LOWEST, 100 * HIGHEST
        self._share = Number(tr("Promised right"), tip, limits, decimals=1, object_name="promise")
        self._share.spin.setSuffix("%")
        self._share.setFixedWidth(scaled(60))
        self._share.show_value(100 * USUAL)
        self._share.chosen.connect(lambda _: self._switch(True))
        ending = label(tr("will be right"))
        line = row(self._share, ending, grow=ending)
        line.setContentsMargins(scaled(20), 0, 0, 0)
        self.setLayout(column(card(self._on, line, margin=10)))

    def refresh(self) -> None:
        share = self.session.document.project.promise
        self._on.setChecked(share is not None)
        if share is not None:
            self._share.show_value(100 * share)

    def _switch(self, on: bool) -> None:
        self.session.promise(round(self._share.spin.value() / 100, 3) if on else None)
