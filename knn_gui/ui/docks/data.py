"""The Data dock: the file, the column to predict, the features, and a badge that opens the notices."""

from dataclasses import replace

from PySide6.QtWidgets import QInputDialog

from knn_gui.data.dataset import Dataset
from knn_gui.data.edits.added import USUAL_NAME
from knn_gui.data.guessing import guess_task, holds_numbers
from knn_gui.data.media.content import PICTURE_ENCODERS, TEXT_ENCODERS
from knn_gui.data.roles import Task
from knn_gui.data.table import Kind
from knn_gui.data.target import proposed_cuts
from knn_gui.language import tr, tr_count
from knn_gui.reading.shapes import BLANK
from knn_gui.session import Session
from knn_gui.session.document.origin import Origin
from knn_gui.ui.commands.actions import Actions
from knn_gui.ui.commands.remedies import Remedies
from knn_gui.ui.common.fields import Choice, Number, form
from knn_gui.ui.common.layouts import column, holding, row
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.widgets import ActionButton, Segments, as_link, check_box, label, link, tool_button
from knn_gui.ui.common.words import reading_words, row_count, shortened, tooltip
from knn_gui.ui.dialogs.notices import NoticesDialog, other_notices
from knn_gui.ui.docks.features import FeaturesButton

USUAL_RANGES = 3
NEW_CLASSES = object()


class DataPanel(Panel):
    def __init__(self, session: Session, actions: Actions, remedies: Remedies) -> None:
        super().__init__(session, session.document.changed, session.scorer.changed)
        document = session.document
        self._title = label(strong=True, name="data_title")
        self._counts = label(muted=True, name="data_counts")
        self._badge = link("", lambda: NoticesDialog(self.window(), session, remedies).show(), object_name="notices")
        self._label = Choice(
            tr("Predict"), tr("The column that holds the classes, or the number."), object_name="label"
        )
        self._label.brief_titles = {Task.NOTHING: tr("Nothing")}
        self._label.chosen.connect(self._predict)
        tips = {
            Task.CLASSES: (tr("Classes"), tr("The neighbors vote. A measurement is first cut into ranges.")),
            Task.NUMBER: (tr("Number"), tr("The answer is the mean of the neighbors' numbers, with a range.")),
        }
        self._task = Segments(
            {
                task: tool_button(title, text=title, tip=tip, object_name=f"task_{task}")
                for task, (title, tip) in tips.items()
            }
        )
        self._task.chosen.connect(lambda task: self._choose_task(Task(task)))
        self._cut = as_link(ActionButton(actions.classes, tr("Cut…"), "cut"))
        self._tasks = holding(row(self._task, self._cut, grow=self._task))
        self._from = FeaturesButton(session)
        tip = tr("The column that names the rows in lists, plots and exports, such as an id.")
        self._name = Choice(tr("Name by"), tip, object_name="name")
        self._name.chosen.connect(lambda at: document.change_roles(document.roles.with_name(at)))
        tip = tr("How a picture or a text becomes numbers. A pretrained model is downloaded only if you agree.")
        self._encoders = {
            "picture_encoder": Choice(
                tr("Pictures"), tip, {name: tr(title) for name, title in PICTURE_ENCODERS.items()}, "picture_encoder"
            ),
            "text_encoder": Choice(
                tr("Text"), tip, {name: tr(title) for name, title in TEXT_ENCODERS.items()}, "text_encoder"
            ),
        }
        self._encoders["picture_encoder"].setPlaceholderText(tr("Not chosen"))
        for field, choice in self._encoders.items():
            choice.chosen.connect(
                lambda name, field=field: document.change_roles(replace(document.roles, **{field: name}))
            )
        tip = tr("Shears slanted handwriting upright before it is compared.")
        self._straighten = check_box(tr("Straighten"), self._set_straighten, tip, "straighten")
        self._rows = Number(
            tr("Rows"), tr("How many points to make up."), (6, 1000), slide=(10, 600), object_name="shape_rows"
        )
        tip = tr("How far the points stray from their shape.")
        self._noise = Number(tr("Noise"), tip, (0, 1), decimals=2, step=0.05, slide=(0, 0.6), object_name="shape_noise")
        for control in (self._rows, self._noise):
            control.chosen.connect(self._reshape)
        self._form = form(self._label, self._from, *self._encoders.values(), self._name, self._rows, self._noise)
        self._form.insertRow(3, "", self._straighten)
        self._form.insertRow(1, self._tasks)
        words = column(row(self._title, self._badge, grow=self._title), self._counts)
        words.setSpacing(0)
        self.setLayout(column(words, self._form, None))

    def refresh(self) -> None:
        document = self.session.document
        dataset, roles = document.dataset, document.roles
        count = len(other_notices(self.session))
        self._title.setText(shortened(document.title, 14 if count else 20))
        self._title.setToolTip(tooltip(f"{document.title}\n{reading_words(dataset.table)}"))
        self._counts.setText(_counts(dataset))
        self._badge.setText(tr("Notices: {count}", count=count))
        self._badge.setAccessibleName(self._badge.text())
        self._badge.setVisible(count > 0)
        has_nothing = dataset.roles.task is Task.NOTHING
        names = {
            at: name for at, name in enumerate(dataset.table.names) if not has_nothing or at != dataset.roles.label
        }
        names = {at: name for at, name in names.items() if not dataset.table.columns[at].pictures}
        self._label.offer(names | {Task.NOTHING: tr("Nothing: find similar rows"), NEW_CLASSES: tr("New classes…")})
        self._label.show_value(Task.NOTHING if roles.task is Task.NOTHING else roles.label)
        self._task.show_value(Task.NUMBER if (roles.task or dataset.roles.task) is Task.NUMBER else Task.CLASSES)
        is_numeric = not dataset.table.drawn and holds_numbers(dataset.table.columns[dataset.roles.label])
        self._form.setRowVisible(self._tasks, bool(dataset.number) or is_numeric)
        self._from.show_features(dataset)
        self._form.setRowVisible(self._label, not dataset.table.drawn)
        self._form.setRowVisible(self._from, not dataset.table.drawn or len(dataset.table.columns) > 3)
        columns = {
            at: each.name for at, each in enumerate(dataset.table.columns) if at != roles.label and not each.withheld
        }
        self._name.offer({None: tr("Row number")} | columns)
        self._name.show_value(dataset.name_column if roles.name_guessed else roles.name)
        # Where every column is a number that distance is measured on, none can be a name.
        has_choice = bool(columns.keys() - {at for at in roles.features if roles.kinds[at] is Kind.NUMBER})
        self._form.setRowVisible(self._name, has_choice or not roles.name_guessed)
        kinds = {feature.kind for feature in dataset.features}
        for (field, choice), kind in zip(self._encoders.items(), (Kind.PICTURE, Kind.TEXT), strict=True):
            choice.show_value(getattr(roles, field) or (None if dataset.needs_encoder else "pixels"))
            self._form.setRowVisible(choice, kind in kinds)
        self._straighten.setChecked(roles.straighten)
        self._form.setRowVisible(
            self._straighten, Kind.PICTURE in kinds and self._encoders["picture_encoder"].value == "pixels"
        )
        shape = document.shape if document.shape and document.shape.name != BLANK else None
        for control, value in ((self._rows, shape and shape.rows), (self._noise, shape and shape.noise)):
            self._form.setRowVisible(control, shape is not None)
            if isinstance(value, int | float) and not document.loading.busy:
                control.show_value(value)

    def _predict(self, choice: object) -> None:
        document = self.session.document
        if isinstance(choice, int):
            document.change_roles(document.roles.with_label(choice))
        elif choice is Task.NOTHING:
            document.add_class_column(None)
        else:
            prompt = tr("A name for the new column, such as “topic”")
            name, is_given = QInputDialog.getText(self, tr("New classes"), prompt, text=USUAL_NAME)
            if is_given:
                document.add_class_column(" ".join(name.split()) or USUAL_NAME)
                self.session.questions.start()
            self.mark_dirty()

    def _choose_task(self, task: Task) -> None:
        """Each of a measurement's numbers as a class of its own would serve nobody."""
        document = self.session.document
        dataset, roles = document.dataset, document.roles
        if task is roles.task or roles.label != dataset.roles.label:
            return
        cuts: tuple[float, ...] = ()
        if task is Task.CLASSES and dataset.number and guess_task(dataset.table.columns[roles.label]) is Task.NUMBER:
            cuts = proposed_cuts(dataset.number.numbers[dataset.labelled], USUAL_RANGES)
        document.change_roles(roles.with_task(task, cuts))

    def _set_straighten(self, on: bool) -> None:
        self.session.document.change_roles(replace(self.session.document.roles, straighten=on))

    def _reshape(self) -> None:
        document = self.session.document
        if shape := document.shape:  # The sliders may still be those of the table before.
            document.reload(
                Origin(shape.name, replace(shape, rows=self._rows.spin.value(), noise=self._noise.spin.value()))
            )


def _counts(dataset: Dataset) -> str:
    rows = int(dataset.in_use[: len(dataset.table)].sum())
    text = tr("{rows:,} rows · {classes:,} classes", rows=rows, classes=len(dataset.classes_in_use))
    if dataset.needs_more_points or dataset.number or not dataset.classes:
        text = row_count(rows)
    elif dataset.is_being_labelled:
        text = f"{row_count(rows)} · " + tr_count(
            "{count:,} class so far", "{count:,} classes so far", len(dataset.classes)
        )
    if second := dataset.second:
        text += f"\n+ {shortened(second.table.name, 18)} · " + tr_count(
            "{count:,} new row", "{count:,} new rows", len(second.table)
        )
    return text
