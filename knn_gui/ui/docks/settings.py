"""k, the metric, votes, scaling and the test."""

from collections.abc import Mapping
from dataclasses import replace

from PySide6.QtWidgets import QCheckBox

from knn_gui.data.roles import Task
from knn_gui.language import tr
from knn_gui.learning.metrics import LEARNERS, METRICS
from knn_gui.learning.settings import ALL_WEIGHTS, SCALINGS, TESTS, WEIGHTS, has_soft_votes
from knn_gui.session import Session
from knn_gui.ui.common.fields import Choice, Number, form
from knn_gui.ui.common.layouts import column, holding
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.widgets import More, check_box

LARGEST_P = 1e6


class ModelControls:
    """The four that a lesson turns, for the dock or the presenter's strip."""

    def __init__(self, session: Session) -> None:
        self._session, change = session, session.document.change_settings
        tip = tr("How many of the nearest rows count. In a vote, few follow every quirk, and many blur the classes.")
        self.k = Number("k", tip, (1, 1_000_000), slide=(1, 100), logarithmic=True, object_name="k")
        self._titles = {
            name: tr("Learned: {learner}", learner=tr(LEARNERS[name].title)) if metric.learned else tr(metric.title)
            for name, metric in METRICS.items()
        }
        self.metric = Choice(tr("Metric"), tr("How the distance between two rows is measured."), self._titles, "metric")
        tip = tr(
            "1 adds up the differences (Manhattan), 2 is the straight line (Euclidean), and a large p heeds only the"
            " largest difference. Changing it selects the Minkowski metric."
        )
        self.p = Number(
            "p", tip, (1, LARGEST_P), decimals=2, step=0.25, slide=(1, 16), logarithmic=True, object_name="p"
        )
        tip = tr("Puts the features on one scale. Without it, the feature with the largest numbers decides.")
        self.scaling = Choice(tr("Scaling"), tip, _translated(SCALINGS), "scaling")
        self.k.chosen.connect(lambda k: change(k=k))
        self.metric.chosen.connect(lambda name: change(metric=name))
        self.p.chosen.connect(lambda p: change(metric="minkowski", p=p))
        self.scaling.chosen.connect(lambda scaling: change(scaling=scaling))

    @property
    def has_scaling(self) -> bool:
        return not all(feature.content for feature in self._session.document.dataset.features)

    def refresh(self) -> None:
        dataset, settings = self._session.document.dataset, self._session.document.settings
        rows = len(dataset.labelled) or len(dataset.own_rows)
        self.k.slide_between(1, 15 if dataset.needs_more_points else max(2, min(200, rows * 2 // 3)))
        idle = LEARNERS.keys() - {settings.metric} if dataset.lack_of_classes else ()
        self.metric.offer({name: title for name, title in self._titles.items() if name not in idle})
        self.k.show_value(settings.k)
        self.metric.show_value(settings.metric)
        self.scaling.show_value(settings.scaling)
        # Only where the metric is a p-norm with a p that the box can show.
        self.p.setEnabled(not (settings.learned or settings.angular or settings.metric == "chebyshev"))
        self.p.show_value(min(LARGEST_P, settings.order if self.p.isEnabled() else settings.p))


class SettingsControls(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.document.changed, even_hidden=True)
        document = session.document
        self._model = model = ModelControls(session)
        tip = tr(
            "Whether every neighbor has one vote, or nearer ones count more. Soft votes are NCA's and the forest's own."
        )
        self._weights = Choice(tr("Votes"), tip, object_name="weights")
        tip = tr("Which rows are kept out of training, so that the score is about rows the model has not seen.")
        self._kind = Choice(tr("Test by"), tip, object_name="test")
        tip = tr("The share of the rows to test on.")
        self._share = Number(tr("Tested"), tip, (0.1, 99.9), decimals=1, step=5, object_name="share")
        self._share.spin.setSuffix("%")
        tip = tr("The rows are dealt into this many parts, and each part is tested by the rest.")
        self._folds = Number(tr("Folds"), tip, (2, 100), object_name="folds")
        self._seed = Number(
            tr("Seed"), tr("Another seed deals the rows into other folds."), (0, 2**31 - 1), object_name="seed"
        )
        tip = tr("Rows that share this column's value, such as one patient's, are always tested together.")
        self._group = Choice(tr("Group by"), tip, object_name="group")
        tip = tr(
            "Copies that vote for each other flatter the score. By default they are tested together, unless chance"
            " explains them, as in a table of a few yes/no columns."
        )
        rules = {None: tr("Automatic"), True: tr("Test together"), False: tr("Let them vote")}
        self._copies = Choice(tr("Copies"), tip, rules, "copies_together")
        self._form = form(model.k, model.metric, model.p, self._weights, model.scaling, self._kind, self._share)
        self._adjust = adjust_box(session)
        self._form.addRow(self._adjust)
        self._about_test = holding(column(form(self._folds, self._seed, self._group, self._copies)))
        rare = holding(column(self._about_test))
        self.more = More(rare, "more_settings")
        self.setLayout(column(self._form, rare))

        self._weights.chosen.connect(lambda weights: document.change_settings(weights=weights))
        self._kind.chosen.connect(lambda kind: document.change_validation(kind=kind))
        self._folds.chosen.connect(lambda folds: document.change_validation(folds=folds))
        self._seed.chosen.connect(lambda seed: document.change_validation(seed=seed))
        self._share.chosen.connect(lambda share: document.change_validation(share=round(share / 100, 6)))
        self._group.chosen.connect(self._group_by)
        self._copies.chosen.connect(lambda together: document.change_validation(copies_together=together))

    def _group_by(self, choice: int | str | None) -> None:
        document = self.session.document
        roles = document.roles
        document.change_roles(
            replace(roles, group_guessed=True) if isinstance(choice, str) else roles.with_group(choice)
        )

    def refresh(self) -> None:
        project = self.session.document.project
        settings, validation, dataset = project.settings, project.validation, project.dataset
        self._model.refresh()
        self._form.setRowVisible(self._model.scaling, self._model.has_scaling)
        self._form.setRowVisible(self._adjust, dataset.can_adjust)
        self._adjust.setChecked(settings.adjust)
        self._weights.offer(_translated(ALL_WEIGHTS if has_soft_votes(settings.metric) else WEIGHTS))
        self._weights.show_value(settings.weights)
        kinds = _translated({kind: title for kind, title in TESTS.items() if kind != "file" or dataset.second})
        self._kind.offer(kinds | {"folds": tr("{folds} folds", folds=validation.folds)})
        self._kind.show_value(validation.kind)
        self._folds.spin.setMaximum(max(100, validation.folds))
        self._folds.show_value(validation.folds)
        self._folds.setEnabled(validation.kind == "folds")
        self._seed.show_value(validation.seed)
        self._share.show_value(100 * validation.share)
        is_tested = not dataset.is_being_labelled
        self._form.setRowVisible(
            self._model.k, len(dataset.labelled) > 0 or dataset.roles.task is Task.NOTHING or is_tested
        )
        self._form.setRowVisible(self._weights, not dataset.lack_of_classes)
        self._form.setRowVisible(self._kind, is_tested)
        self._form.setRowVisible(self._share, is_tested and validation.kind in ("holdout", "first"))
        for part in (self.more, self._about_test):
            part.setVisible(is_tested)
        names = {at: name for at, name in enumerate(dataset.table.names) if at != dataset.roles.label}
        self._group.offer({"guess": tr("Automatic"), None: tr("(none)")} | names)
        self._group.show_value("guess" if dataset.roles.group_guessed else dataset.roles.group)
        self._copies.show_value(validation.copies_together)


def adjust_box(session: Session) -> QCheckBox:
    tip = tr("Corrects each neighbor's number for how it differs from the row, as an appraiser would.")
    return check_box(
        tr("Adjust for differences"), lambda on: session.document.change_settings(adjust=on), tip, "adjust"
    )


def _translated(titles: Mapping[str, str]) -> dict[str, str]:
    return {name: tr(title) for name, title in titles.items()}
