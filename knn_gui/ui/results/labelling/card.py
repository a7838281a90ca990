"""The selected row while the rows are being labelled: "What is this?", or else the rows that are most like it."""

from functools import partial
from html import escape

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QHideEvent, QIcon, QImage, QPainter
from PySide6.QtWidgets import QGridLayout, QPushButton

from knn_gui.data.dataset import Dataset
from knn_gui.data.values.categories import NONE
from knn_gui.language import tr
from knn_gui.learning.inspection.explanation import Explanation
from knn_gui.session import Session
from knn_gui.session.jobs.turns import soon
from knn_gui.session.results.inspector import Inspection
from knn_gui.ui.charts.figure import Figure
from knn_gui.ui.commands.actions import Actions
from knn_gui.ui.common.layouts import column, holding, row
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.symbols import class_html, class_icon
from knn_gui.ui.common.theme import Size, font, scaled
from knn_gui.ui.common.thumbnails import subject_image
from knn_gui.ui.common.widgets import ActionButton, LinkText, button, card, heading, label, rule, show_text, styled
from knn_gui.ui.common.words import menu_text, number_beside_name, row_name, row_title, tooltip
from knn_gui.ui.results.group import EditButtons, Stepper
from knn_gui.ui.results.labelling.class_field import ClassField
from knn_gui.ui.results.votes import NearestRows, WholeText, main_features, subject_text
from knn_gui.ui.scatter.annotations import values_html
from knn_gui.ui.scatter.display import Display

RIVALS, NEAREST_WITH_CLASS, MOST_SIMILAR, MOST_VALUES = 4, 3, 12, 6
PICTURE_HEIGHT = 128


class _Picture(Figure):
    """The whole of it, as large as the card allows."""

    def __init__(self) -> None:
        super().__init__(tr("Its picture"), "card_picture")
        self.title, self.saves = "", False
        self._image: QImage | None = None
        self.setFixedHeight(scaled(PICTURE_HEIGHT))

    def show_image(self, image: QImage | None) -> None:
        self._image = image
        self.setVisible(image is not None)
        self.update()

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if self._image:
            place = QRectF(
                area.topLeft(), QSizeF(self._image.size()).scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio)
            )
            place.moveCenter(area.center())
            painter.drawImage(place, self._image)


class LabellingCard(Panel):
    def __init__(self, session: Session, actions: Actions, display: Display) -> None:
        signals = session.inspector.changed, session.selection.changed, session.questions.changed, display.changed
        super().__init__(session, *signals, session.document.changed)
        self._display = display
        self._shown: Inspection | None = None
        self._offered: list[str] = []  # the classes on the buttons, the guess first
        self._asked: object = None  # the question that the field took the keys for
        self._heading = heading("")
        self._heading.setObjectName("card_heading")
        self._stepper = Stepper(session, actions)
        self._title, self._number = (
            label(strong=True, name="row_title"),
            label(muted=True, wrap=False, name="row_number"),
        )
        self._picture, self._text = _Picture(), WholeText("row_text")
        self._values, self._class = label(rich=True, name="row_values"), label(rich=True, name="row_class")
        self._values.setFont(font(Size.SMALL))
        self._far = styled(label(tr("Unlike any row that has a class"), strong=True, name="card_far"), "doubt")
        self._buttons = [self._button(at) for at in range(1 + RIVALS)]
        styled(self._buttons[0], "primary")
        self._choices = choices = QGridLayout()
        choices.setSpacing(4)
        choices.addWidget(self._buttons[0], 0, 0, 1, 2)
        for each in self._buttons[1:]:
            styled(each, "choice").setFont(font(Size.SMALL))
            choices.addWidget(each)
        self._field = ClassField(session, "class_name")
        self._field.textChanged.connect(self.mark_dirty)
        self._skip = ActionButton(actions.keep, tr("Skip"), "skip")
        self._skip.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._answering = holding(column(choices, row(self._field, self._skip, grow=self._field)))
        self._nearest_title, self._nearest = label(muted=True, name="nearest_title"), NearestRows(session, "nearest")
        self._details = label(muted=True, name="nearest_details")
        self._more = LinkText("see_neighbors", lambda _: actions.neighbors.trigger())
        self._rule, self._edits = rule(), EditButtons(session, actions)
        own = row(self._title, self._number, grow=self._title), self._picture, self._text, self._values, self._class
        around = self._rule, self._nearest_title, self._nearest, self._details, self._more
        content = card(*own, self._far, self._answering, *around, margin=10)
        self.setLayout(column(self._heading, self._stepper, content, self._edits))
        actions.other_class.triggered.connect(self._take_keys)

    def refresh(self) -> None:
        session, selection, questions = self.session, self.session.selection, self.session.questions
        dataset, inspection = session.document.dataset, session.inspector.inspection
        if inspection and (inspection.dataset.number or inspection.explanation.case.subject != selection.subject):
            inspection = None
        is_asking, at = questions.is_asking or selection.is_reviewing, selection.row
        self._heading.setText(self._heading_words().upper())
        self._heading.setVisible(selection.rows is None and not is_asking)
        self._stepper.setVisible(selection.rows is not None or is_asking)
        self._edits.setVisible(not is_asking)
        if questions.is_asking:
            self._title.setText(tr("Choosing the next rows…") if at is None else tr("What is this?"))
        elif at is not None:
            self._title.setText(row_title(dataset, at))
        else:
            self._title.setText(tr("The new row"))
        beside = partial(row_name, most=18) if questions.is_asking else number_beside_name
        show_text(self._number, "" if at is None else beside(dataset, at))
        # The row before stays for the moment that the next one takes, so that the card does not jump.
        if inspection and inspection is not self._shown:
            self._show(inspection.dataset, inspection.explanation)
        elif inspection is None and (self._shown is None or session.inspector.refusal):
            self._clear(str(session.inspector.refusal or ""))
        self._shown = inspection or self._shown
        self._offer(dataset, is_asking, is_current=inspection is not None)
        has_link = not (is_asking or self._display.shows_neighbors or self._display.presenting)
        self._more.show_links({"see": tr("See how it differs from its neighbors")} if has_link else {})
        self._details.setVisible(bool(self._details.text()) and not is_asking)
        asked = (selection.row, questions.is_choosing) if is_asking else None
        if asked and asked != self._asked:
            soon(self, self._take_keys)
        self._asked = asked

    def hideEvent(self, event: QHideEvent) -> None:
        self._shown = self._asked = None
        super().hideEvent(event)

    def _heading_words(self) -> str:
        selection, dataset = self.session.selection, self.session.document.dataset
        is_open = selection.row is None or dataset.labels[selection.row] == NONE
        return tr("What is this?") if is_open and len(dataset.labelled) else tr("More like this")

    def _show(self, dataset: Dataset, explanation: Explanation) -> None:
        at = explanation.row
        self._picture.show_image(None if at is None else subject_image(explanation.case))
        self._text.show_text("" if at is None else subject_text(dataset, explanation))
        show_text(self._values, "" if at is None else values_html(dataset, at, MOST_VALUES, longest=20))
        given = "" if at is None else self.session.document.project.by_hand.get(at) or dataset.actual_text(at)
        if given:
            own = class_html(dataset.classes.index(given), given) if given in dataset.classes else escape(given)
            show_text(self._class, tr("Given: {name}", name=own))
        elif explanation.has_vote and at is None:
            guess = class_html(explanation.predicted, explanation.predicted_text)
            show_text(self._class, tr("Best guess: {gets}", gets=guess))
        else:
            self._class.hide()
        self._far.setVisible(explanation.far and not dataset.lack_of_classes)
        count = len(explanation.neighbors)
        if explanation.has_vote:
            self._nearest_title.setText(tr("Nearest rows that have a class"))
            count = max(count, min(NEAREST_WITH_CLASS, explanation.nearest.depth))
            self._nearest.show_nearest(explanation, count, NEAREST_WITH_CLASS, by_class=True)
        else:
            self._nearest_title.setText(tr("Nearest rows, with their distances"))
            self._nearest.show_nearest(explanation, count, MOST_SIMILAR)
        unknown = [tr("No other row has any of its words.")] if explanation.no_known_word else []
        self._details.setText(" ".join([*unknown, *main_features(explanation)]))
        for part in (self._rule, self._nearest_title):
            part.show()

    def _clear(self, reason: str) -> None:
        for part in (
            self._picture,
            self._text,
            self._values,
            self._far,
            self._rule,
            self._nearest_title,
            self._nearest,
        ):
            part.hide()
        self._details.clear()
        show_text(self._class, escape(reason))

    def _offer(self, dataset: Dataset, is_asking: bool, is_current: bool) -> None:
        editor, selection = self.session.editor, self.session.selection
        can_answer = selection.acted_on or (selection.to_classify and len(dataset.labelled))
        self._answering.setVisible(bool(can_answer) or is_asking)
        self._skip.setVisible(is_asking)
        prompt = tr("Another or a new class…") if dataset.classes else tr("Type a class for it…")
        self._field.offer(dataset.classes, prompt)
        if not is_current and self._shown:
            self._offered = []  # The buttons stay as they are for that moment, but do nothing.
            return
        self._offered, keys, typed = editor.likeliest[: len(self._buttons)], editor.choices, self._field.name
        half, measure = self.width() // 2 - scaled(42), self._buttons[1].fontMetrics().horizontalAdvance
        # Long names get a line each, where no picture needs the room.
        across = 2 if dataset.has_pictures or all(measure(f"{name} (0)") <= half for name in dataset.classes) else 1
        for at, each in enumerate(self._buttons):
            if at:
                self._choices.removeWidget(each)
                self._choices.addWidget(each, 1 + (at - 1) // across, (at - 1) % across, 1, 2 // across)
            each.setVisible(at < len(self._offered) or bool(typed and not at))
        for at, (each, name) in enumerate(zip(self._buttons, self._offered, strict=False)):
            key = str(keys.index(name) + 1) if at and name in keys else tr("Enter") if not at and is_asking else ""
            _name_button(each, name, key, dataset, half if at and across == 2 else self.width() - scaled(70))
        if typed:  # The first button always says what Enter will do.
            title = typed if typed in dataset.classes else tr("New class: {name}", name=typed)
            _name_button(self._buttons[0], title, tr("Enter"), dataset, self.width() - scaled(70))

    def _button(self, at: int) -> QPushButton:
        made = button("", partial(self._choose, at), object_name="accept" if not at else f"rival_{at}")
        made.setMinimumWidth(1)
        made.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # The field keeps the keys.
        made.hide()
        return made

    def _choose(self, at: int) -> None:
        if self._field.name and not at:
            self._field.give()
        elif at < len(self._offered):
            self._field.clear()
            self.session.editor.give_class(self._offered[at])

    def _take_keys(self) -> None:
        """Or a typed name would set off the review's letter keys."""
        if self._field.isVisible():
            self._field.setFocus()


def _name_button(target: QPushButton, name: str, key: str, dataset: Dataset, room: int) -> None:
    """The name gives way, so that the key stays in sight."""
    ending, letters = f" ({key})" if key else "", target.fontMetrics()
    line = letters.elidedText(
        " ".join(name.split()), Qt.TextElideMode.ElideMiddle, room - letters.horizontalAdvance(ending)
    )
    target.setText(menu_text(line, 200) + ending)
    target.setAccessibleName(name)
    target.setToolTip(tooltip(name))
    target.setIcon(class_icon(dataset.classes.index(name)) if name in dataset.classes else QIcon())
