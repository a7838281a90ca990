"""The chosen learner's own settings, as its entry in the table of learners names them."""

from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from knn_gui.language import tr
from knn_gui.learning.learners.interface import Learner, Option
from knn_gui.session import Session
from knn_gui.ui.common.fields import Number, form
from knn_gui.ui.common.layouts import column, holding
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.widgets import More, rule, section

LEAST_SAMPLE = 10


class _Form(NamedTuple):
    controls: dict[str, Number]
    usual: QWidget
    rare: QWidget


class LearnerControls(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.document.changed, even_hidden=True)
        self._forms: dict[str, _Form] = {}  # of each learner that has been chosen so far
        self._usual, self._rare = column(), column()
        rare: QWidget = holding(self._rare)
        content = column(rule(), section(tr("Learned metric"), self._usual, rare, beside=More(rare, "more")))
        content.setSpacing(9)
        self.setLayout(content)

    def refresh(self) -> None:
        settings = self.session.document.settings
        self.setVisible(not self.session.document.dataset.lack_of_classes)
        name = settings.learner.name
        if name not in self._forms:
            self._forms[name] = self._form(settings.learner)
        for other, each in self._forms.items():
            each.usual.setVisible(other == name)
            each.rare.setVisible(other == name)
        values = {**settings.own_options(), "dims": settings.dims or 0, "sample": settings.sample or 0}
        for option, control in self._forms[name].controls.items():
            control.show_value(values[option])

    def _form(self, learner: Learner) -> _Form:
        controls = {option.name: _control(option) for option in learner.options}
        if learner.linear:
            tip = tr("Keep only the leading directions of the learned space. With 3, you see all that is classified.")
            controls["dims"] = Number(tr("Axes kept"), tip, (0, 5000), object_name="dims")
        tip = tr("Learn from a sample of this many rows, to save time. All rows still vote.")
        controls["sample"] = Number(tr("Sample"), tip, (0, 1_000_000), step=1000, object_name="sample")
        for name, control in controls.items():
            control.chosen.connect(lambda value, name=name: self._choose(name, value))
            if name in ("dims", "sample"):
                control.spin.setSpecialValueText(tr("All"))
        usual = [option.name for option in learner.options if not option.rare]
        made = _Form(
            controls,
            holding(form(*(each for name, each in controls.items() if name in usual))),
            holding(form(*(each for name, each in controls.items() if name not in usual))),
        )
        self._usual.addWidget(made.usual)
        self._rare.addWidget(made.rare)
        return made

    def _choose(self, name: str, value: float) -> None:
        chosen: float | None = value
        if name in ("dims", "sample") and not value:
            chosen = None
        elif name == "sample":
            chosen = max(value, LEAST_SAMPLE)
        self.session.document.change_settings(**{name: chosen})


def _control(option: Option) -> Number:
    low, high = option.limits
    return Number(
        tr(option.title),
        tr(option.tip),
        (low if option.whole or low == 0 else max(low, 0.001), high),
        decimals=0 if option.whole else 3,
        step=1 if option.whole else 0.25,
        slide=option.slide,
        logarithmic=bool(option.slide and option.slide[0] > 0 and option.slide[1] > 25 * option.slide[0]),
        object_name=option.name,
    )
