"""Shows how a second file's columns were matched, and lets the user correct it before anything is classified."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from knn_gui.data.matching import SecondFile, match_columns
from knn_gui.language import tr
from knn_gui.messages import Code, Refusal
from knn_gui.session import Session
from knn_gui.ui.common.layouts import row
from knn_gui.ui.common.widgets import check_box
from knn_gui.ui.dialogs.column_list import ColumnList
from knn_gui.ui.dialogs.reading import ReadingDialog


class MatchingDialog(ReadingDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        dataset = session.document.dataset
        verb = tr("Classify") if len(dataset.labelled) else tr("Find similar rows")
        super().__init__(parent, session, tr("Classify a file") if len(dataset.labelled) else verb, verb)
        self._dataset, self._verb = dataset, verb
        self._opened_from = session.document.opened_from
        self._wanted = [*dataset.roles.features, *([dataset.roles.label] if dataset.classes else [])]
        self._guess: SecondFile | None = None
        self._matches = ColumnList((tr("The model's column"), tr("In the new file")), "matches")
        self._matches.edited.connect(self._check)
        tip = tr("The score is then about this file's rows. It needs the column to predict.")
        self._as_test = check_box(tr("Also test the model on this file"), lambda _: None, tip, "as_test")
        lists = row(self._matches, self.preview, grow=self.preview)
        self.lay_out(self.guesses, self.rare, self.bar, lists, self.status, self._as_test, grow=lists, size=(1040, 560))
        self._as_test.setVisible(not dataset.is_being_labelled)
        self.show_draft()

    def show_draft(self) -> None:
        table, first = self.draft.table, self._dataset.table
        self._guess = None
        if table:
            try:
                self._guess = match_columns(first, self._dataset.roles, table)
            except Refusal:
                # The names are ambiguous, which is just what this dialog lets the user settle.
                self._guess = SecondFile(
                    table, tuple(table.names.index(name) if name in table.names else None for name in first.names)
                )
        wanted = self._wanted if self._guess else []
        matches = [self._guess.matches[at] for at in wanted] if self._guess else []
        titles = [tr("(none)"), *(table.names if table else ())]
        self._matches.fill(
            [first.names[at] for at in wanted], titles, [0 if at is None else at + 1 for at in matches], None
        )
        self.show_preview(table, tuple(each.kind for each in table.columns) if table else ())
        super().show_draft()
        self._check()

    def can_confirm(self) -> bool:
        return super().can_confirm() and not self._problem()

    def accept(self) -> None:
        second, document = self._second(), self.session.document
        if second and self.can_confirm() and document.opened_from is self._opened_from:
            document.change_second(second, self._as_test.isEnabled() and self._as_test.isChecked(), self._dataset)
            super().accept()

    def _second(self) -> SecondFile | None:
        if self._guess is None:
            return None
        chosen = {
            at: choice - 1 if choice else None for at, choice in zip(self._wanted, self._matches.choices, strict=True)
        }
        matches = tuple(chosen.get(at, match) for at, match in enumerate(self._guess.matches))
        second = SecondFile(self._guess.table, matches, self._guess.by_position and matches == self._guess.matches)
        return replace(second, partial=bool(second.lacking(self._dataset.roles)))

    def _problem(self) -> str:
        second = self._second()
        if second is None:
            return str(self.draft.refusal or "")
        try:
            second.check(self._dataset.table, self._dataset.roles)
        except Refusal as refusal:
            return f"{refusal.message} {tr('Choose the matching column in the list.')}"
        chosen = [choice for choice in self._matches.choices if choice]
        return tr("Two columns are matched to the same one.") if len(set(chosen)) < len(chosen) else ""

    def _check(self) -> None:
        second, lines, roles = self._second(), [self._problem()], self._dataset.roles
        self.confirm.setText(self._verb)
        if second and not lines[0]:
            lines = [tr("Every feature has its column. Rows to classify: {count:,}.", count=len(second.table))]
            if lacking := [self._dataset.table.names[at] for at in second.lacking(roles)]:
                counts = {"known": len(roles.features) - len(lacking), "features": len(roles.features)}
                offer = tr("Match them in the list, or classify its rows on the columns that they have.")
                lines = [f"{Code.SECOND_LACKS(file=second.table.name, columns=lacking)} {offer}"]
                self.confirm.setText(tr("Classify on {known:,} of {features:,} columns", **counts))
            if second.by_position:
                lines.append(str(Code.BY_POSITION(file=second.table.name)))
            lines += map(str, second.table.notices[:3])
        self.status.setText("\n".join(lines))
        self._as_test.setEnabled(second is not None and second.matches[self._dataset.roles.label] is not None)
        self.confirm.setEnabled(self.can_confirm())
