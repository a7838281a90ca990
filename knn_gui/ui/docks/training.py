"""The Train button, which turns into Stop, and how the training stands."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QStackedLayout

from knn_gui.language import tr
from knn_gui.learning.training import suggested_sample, too_wide_to_learn
from knn_gui.messages import Code
from knn_gui.session import Session
from knn_gui.ui.commands.actions import Actions
from knn_gui.ui.common.layouts import column
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.widgets import ActionButton, label, link, progress_bar, show_text, styled
from knn_gui.ui.common.words import at_most, shortened, time_left


class TrainButtons(Panel):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, session.document.changed, even_hidden=True)
        self._stack, self._stop = QStackedLayout(self), actions.stop
        self._train = styled(ActionButton(actions.train, tr("Train"), "train"), "primary")
        self._stack.addWidget(self._train)
        self._stack.addWidget(ActionButton(actions.stop, tr("Stop"), "stop"))
        for each in self.findChildren(ActionButton):  # A click leaves the keys where they are, since the button goes.
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        actions.stop.enabledChanged.connect(self._turn)
        self._turn()

    def refresh(self) -> None:
        self.setVisible(not self.session.document.dataset.lack_of_classes)
        self._train.setText(tr("Train {learner}", learner=tr(self.session.document.settings.learner.title)))

    def _turn(self) -> None:
        self._stack.setCurrentIndex(self._stop.isEnabled())


class TrainingControls(Panel):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, session.document.changed, session.trainer.changed, even_hidden=True)
        self._bar = progress_bar(tr("Training progress"))
        self._status = label(muted=True, name="training_status")
        self._remedy = link("", self._shorten, object_name="use_sample")
        self.setLayout(column(TrainButtons(session, actions), self._bar, self._status, self._remedy))

    def refresh(self) -> None:
        trainer, project = self.session.trainer, self.session.document.project
        busy = trainer.lane.busy and not trainer.automatic
        may_train = not (busy or project.dataset.lack_of_classes) and (
            project.awaits_training or not project.settings.learned
        )
        words, remedy = self._words(), ""
        if may_train and (wide := too_wide_to_learn(project.dataset)):
            words = str(Code.TOO_MANY_VALUES(column=shortened(wide.name, 20), count=len(wide.categories)))
            remedy = tr("Leave it out")
        elif may_train and (sample := suggested_sample(project.dataset, project.settings)):
            words = tr("Training on all rows may take many minutes.")
            remedy = tr("Learn from {sample:,} rows only", sample=sample)
        show_text(self._status, words)
        self._remedy.setText(remedy)
        self._remedy.setAccessibleName(remedy)
        self._remedy.setVisible(bool(remedy))
        self._bar.setVisible(busy)
        self._bar.setValue(round(100 * trainer.lane.progress))

    def _words(self) -> str:
        trainer, project = self.session.trainer, self.session.document.project
        metric, learner = trainer.metric if project.settings.learned else None, project.settings.learner
        gap = "" if (share := learner.gap(metric)) is None else at_most(share)
        if trainer.lane.busy and trainer.automatic:
            return tr("Training again as you draw.")
        if trainer.lane.busy:
            doing = tr("Training on all rows…")
            if trainer.fold:
                doing = tr("Training fold {fold} of {folds}…", fold=trainer.fold[0], folds=trainer.fold[1])
            return f"{doing} {time_left(trainer.lane)}".strip()
        if metric is None and trainer.outdated:
            return tr("The rows have changed. Train again.")
        if metric is None:
            return tr("Train to apply {learner}.", learner=tr(learner.title)) if project.settings.learned else ""
        if not metric.finished:
            return (
                tr("Stopped, within {gap} of its lowest cost.", gap=gap) if gap else tr("Stopped before it finished.")
            )
        if project.awaits_training and not project.dataset.is_being_labelled:
            return tr("Learned on all rows. Train to score it.")
        if gap:
            return tr("Trained, to within {gap} of its lowest cost.", gap=gap)
        return tr("Trained in {seconds:.1f} s.", seconds=trainer.seconds) if trainer.seconds else tr("Trained.")

    def _shorten(self) -> None:
        document = self.session.document
        if wide := too_wide_to_learn(document.dataset):
            document.change_roles(document.roles.with_use([wide.column], False))
        else:
            document.change_settings(sample=suggested_sample(document.dataset, document.settings))
