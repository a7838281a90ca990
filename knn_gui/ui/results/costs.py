"""What a mistake costs."""

from itertools import zip_longest

from knn_gui.language import tr
from knn_gui.learning.costs import class_costs
from knn_gui.session import Session
from knn_gui.ui.common.fields import Choice, Number
from knn_gui.ui.common.layouts import row
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.symbols import class_html
from knn_gui.ui.common.theme import scaled
from knn_gui.ui.common.widgets import card, check_box, label, link, section, show_text
from knn_gui.ui.common.words import percent, shortened

MOST_LISTED = 4


class CostsSection(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.document.changed)
        document = session.document
        self._classes: dict[int, str] = {}  # those in use
        self._shown: set[tuple[str, float]] = set()
        self._which = Choice(tr("Class"), "", object_name="cost_class")  # With many, one field serves the chosen one.
        self._which.chosen.connect(self.mark_dirty)
        self._captions = [label(rich=True) for _ in range(MOST_LISTED)]
        self._fields = [self._field(at) for at in range(MOST_LISTED)]
        lines = [row(caption, field, grow=caption) for caption, field in zip(self._captions, self._fields, strict=True)]
        lines[0].insertWidget(0, self._which, 1)
        tip = tr("A class with a tenth of the rows then costs ten times as much to miss.")
        self._balanced = check_box(
            tr("Weigh classes by rarity"), lambda on: document.change_settings(balanced=on, costs=()), tip, "balanced"
        )
        self._reset = link(
            tr("Reset"), lambda: document.change_settings(balanced=False, costs=()), object_name="reset_costs"
        )
        self._rule = label(muted=True, name="cost_rule")
        self.setLayout(
            section(tr("What a mistake costs"), card(*lines, self._balanced, self._rule), beside=self._reset)
        )

    def refresh(self) -> None:
        dataset, settings = self.session.document.dataset, self.session.document.settings
        if dataset.number:
            return
        classes = {label: dataset.classes[label] for label in dataset.classes_in_use}
        if classes != self._classes:
            self._list(classes)
        costs = class_costs(dataset, settings)
        # A cost that was set elsewhere, as by a drag along a curve, comes into view.
        new, self._shown = set(settings.costs) - self._shown, set(settings.costs)
        if len(new) == 1 and len(classes) > MOST_LISTED and (name := new.pop()[0]) in classes.values():
            self._which.show_value(dataset.classes.index(name))
        for at, field in zip(self._listed, self._fields, strict=False):
            field.show_value(1.0 if costs is None else costs[at])
        self._balanced.setChecked(settings.balanced)
        self._reset.setVisible(costs is not None)
        text = ""
        if costs is not None and len(classes) == 2:
            pair = costs[list(classes)]
            name, share = shortened(list(classes.values())[pair.argmax()], 20), percent(pair.min() / pair.sum(), 0)
            text = tr("So a row gets {name} if that has over {share} of its vote.", name=name, share=share)
        elif costs is not None:
            text = tr("A row gets the class with the largest cost × share of the vote.")
        show_text(self._rule, text)

    @property
    def _listed(self) -> list[int]:
        """The class of each field that is shown."""
        return [self._which.value] if len(self._classes) > MOST_LISTED else list(self._classes)

    def _list(self, classes: dict[int, str]) -> None:
        self._classes, are_many = classes, len(classes) > MOST_LISTED
        self._which.offer(classes)
        self._which.setVisible(are_many)
        for caption, field, at in zip_longest(self._captions, self._fields, self._listed):
            caption.setVisible(at is not None and not are_many)
            field.setVisible(at is not None)
            if at is not None:
                caption.setText(tr("A missed {name}", name=class_html(at, classes[at], 16)))
                field.spin.setAccessibleName(tr("A missed {name}", name=classes[at]))
                field.spin.setObjectName(f"cost_{at}")

    def _field(self, place: int) -> Number:
        field = Number("", tr("What it costs to give a row of this class another class."), (0.001, 1e6), decimals=3)
        field.setFixedWidth(scaled(58))
        field.chosen.connect(lambda cost: self._set(self._listed[place], cost))
        return field

    def _set(self, at: int, cost: float) -> None:
        document = self.session.document
        costs = dict(document.settings.costs) | {self._classes[at]: cost}
        document.change_settings(
            costs=tuple(pair for pair in costs.items() if pair[1] != 1 or document.settings.balanced)
        )
