"""LMNN's settings, and the buttons that train it."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QScrollArea, QToolButton

from knn_gui.language import tr
from knn_gui.learning.lmnn.training import suggested_sample
from knn_gui.messages import Code
from knn_gui.session import Session
from knn_gui.ui.actions import Actions
from knn_gui.ui.common.fields import Number, form
from knn_gui.ui.common.layouts import column, holding, row
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.widgets import ActionButton, button, described, label, progress_bar, show_text
from knn_gui.ui.common.words import at_most

LEAST_SAMPLE = 10


class LmnnControls(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.document.changed, even_hidden=True)

        def factor(name: str, tip: str, limits: tuple[float, float], object_name: str) -> Number:
            return Number(
                name, tip, limits, decimals=3, step=0.25, slide=(0.1, 10), logarithmic=True, object_name=object_name
            )

        margin_tip = tr(
            "The gap that LMNN tries to keep between a row's own class and the others, in squared distance."
        )
        push_tip = tr("How much pushing impostors out counts against pulling target neighbors in. Needs training.")
        targets_tip = tr("How many rows of its own class each row is pulled toward. It is separate from k.")
        passes_tip = tr("Each further pass picks the target neighbors again, under the metric learned so far.")
        dims_tip = tr("Keep only the leading directions of the learned space. With 3, you see all that is classified.")
        sample_tip = tr("Learn from a sample of this many rows, to save time. All rows still vote.")
        seed_tip = tr("Another seed deals the rows into other folds.")
        self._controls = {
            "margin": factor(tr("Margin"), margin_tip, (0.001, 1e9), "margin"),
            "push": factor(tr("Push weight"), push_tip, (0.001, 1e6), "push"),
            "targets": Number(tr("Targets"), targets_tip, (1, 50), object_name="targets"),
            "passes": Number(tr("Passes"), passes_tip, (1, 50), object_name="passes"),
            "dims": Number(tr("Dimensions"), dims_tip, (0, 5000), object_name="dims"),
            "sample": Number(tr("Rows to learn"), sample_tip, (0, 1_000_000), step=1000, object_name="sample"),
        }
        self._seed = Number(tr("Seed of the test"), seed_tip, (0, 2**31 - 1), object_name="seed")
        self._seed.chosen.connect(lambda seed: session.document.change_protocol(seed=seed))
        for name, control in self._controls.items():
            control.chosen.connect(lambda value, name=name: self._choose(name, value))
        for name in ("dims", "sample"):
            self._controls[name].spin.setSpecialValueText(tr("All"))

        margin, push, *rare = self._controls.values()
        self._rare = holding(form(*rare, self._seed))
        self._rare.hide()
        self._more = described(QToolButton(), tr("More"), tr("Targets, passes, output dimensions and more."), "more")
        self._more.setText(tr("More"))
        self._more.setCheckable(True)
        self._more.setAutoRaise(True)
        self._more.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._more.setArrowType(Qt.ArrowType.RightArrow)
        self._more.toggled.connect(self._disclose)
        heading = label(f"<b>{tr('Learned metric (LMNN)')}</b>", rich=True, wrap=False)
        note = label(tr("The margin only sets the unit, and changes no prediction. The push weight does."), muted=True)
        self.setLayout(column(row(heading, None, self._more), form(margin, push), note, self._rare))

    def refresh(self) -> None:
        state = self.session.document.state
        for name, control in self._controls.items():
            control.show_value(getattr(state.settings, name) or 0)
        self._seed.show_value(state.protocol.seed)

    def _choose(self, name: str, value: float) -> None:
        self.session.document.change_settings(
            **{name: max(value, LEAST_SAMPLE * (name == "sample")) if value else None}
        )

    def _disclose(self, shown: bool) -> None:
        self._more.setArrowType(Qt.ArrowType.DownArrow if shown else Qt.ArrowType.RightArrow)
        self._rare.setVisible(shown)
        if shown:
            QTimer.singleShot(0, self, self._scroll_to_end)

    def _scroll_to_end(self) -> None:
        for area in self.window().findChildren(QScrollArea):
            if area.isAncestorOf(self):
                area.ensureWidgetVisible(self._seed)


class TrainingControls(Panel):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, session.document.changed, session.trainer.changed, even_hidden=True)
        self._actions = actions
        self._bar = progress_bar(tr("Training progress"))
        self._status = label()
        self._status.setObjectName("training_status")
        self._warning = label()
        self._sample = button(tr("Learn from that sample"), self._use_sample, object_name="use_sample")
        buttons = row(ActionButton(actions.train, tr("Train"), "train"), ActionButton(actions.stop, tr("Stop"), "stop"))
        self.setLayout(column(self._warning, self._sample, buttons, self._bar, self._status))
        actions.train.triggered.connect(session.trainer.start)
        actions.stop.triggered.connect(session.trainer.stop)
        session.trainer.lane.changed.connect(self._enable)
        self._enable()

    def refresh(self) -> None:
        trainer, state = self.session.trainer, self.session.document.state
        sample = None if trainer.lane.busy else suggested_sample(state.dataset, state.settings)
        rows = min(len(state.dataset.labelled), state.settings.sample or len(state.dataset))
        show_text(self._warning, str(Code.SLOW_TRAINING(rows=rows, sample=sample)) if sample else "")
        self._sample.setVisible(sample is not None)
        text, done = self._progress()
        self._status.setText(text)
        self._bar.setValue(round(100 * done))
        self._enable()

    def _enable(self) -> None:
        busy = self.session.trainer.lane.busy
        self._actions.train.setEnabled(not busy and self.session.document.history is not None)
        self._actions.stop.setEnabled(busy)

    def _progress(self) -> tuple[str, float]:
        trainer, document = self.session.trainer, self.session.document
        state, metric = document.state, trainer.metric
        gap = at_most(metric.last.gap) if metric else ""
        if trainer.lane.busy and trainer.fold:
            return tr(
                "Training fold {fold} of {folds}…", fold=trainer.fold[0], folds=trainer.fold[1]
            ), trainer.lane.progress
        if trainer.lane.busy:
            known = metric and not metric.finished and metric.last.gap < 1
            return tr("All rows: proven gap {gap}…", gap=gap) if known else tr(
                "Training on all rows…"
            ), trainer.lane.progress
        if metric is None:
            return tr("Train to apply.") if state.settings.learned else tr("Not trained yet."), 0
        if not metric.finished:
            return tr("Stopped, unfinished: proven gap {gap}.", gap=gap), 0
        if not document.store.for_test(state.dataset.roles, state.settings, state.protocol):
            return tr("Learned on all rows. Train to score it."), 0
        return tr("Done: within {gap} of the optimum.", gap=gap), 1

    def _use_sample(self) -> None:
        state = self.session.document.state
        self.session.document.change_settings(sample=suggested_sample(state.dataset, state.settings))
