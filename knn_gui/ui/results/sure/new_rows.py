"""What has become of a second file's rows, and the next step with them."""

from knn_gui.language import tr, tr_count
from knn_gui.session import Session
from knn_gui.session.results.listing import Filter
from knn_gui.ui.commands.actions import Actions
from knn_gui.ui.commands.remedies import Remedies
from knn_gui.ui.common.layouts import row
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.widgets import ActionButton, Veil, button, card, label, section, show_text, styled
from knn_gui.ui.common.words import shortened


class NewRowsSection(Panel):
    def __init__(self, session: Session, actions: Actions, remedies: Remedies) -> None:
        super().__init__(session, session.scorer.changed)
        self._file, self._counts = label(strong=True), label(name="new_rows")
        self._review = styled(
            ActionButton(actions.review_unsure, tr("Answer them one by one"), "review_unsure"), "primary"
        )
        self._list = button(
            tr("See their predictions"), lambda: remedies.list_rows(Filter.NEW), object_name="list_new_rows"
        )
        self._adopt = ActionButton(actions.adopt, tr("Add yours to the training rows"), "adopt")
        self._adopted = label(muted=True, name="adopted")
        self._export = ActionButton(actions.export, tr("Export…"), "export_new_rows")
        content = card(
            self._file, self._counts, self._review, self._list, self._adopt, self._adopted, row(self._export, None)
        )
        self._veil = Veil(content)
        self.setLayout(section(tr("New rows"), content))

    def refresh(self) -> None:
        scorer = self.session.scorer
        self._veil.set_stale(scorer.stale)
        if (results := scorer.outcome) is None or (second := results.dataset.second) is None:
            return
        rows, by_hand, left = results.project.open_rows, len(results.answers.by_hand), len(results.left_to_person)
        self._file.setText(shortened(second.table.name, 30))
        lines = [tr("The model answered {count:,} of {rows:,}.", count=len(rows) - by_hand - left, rows=len(rows))]
        if by_hand:
            lines.append(tr("You answered {count:,}.", count=by_hand))
        if left and scorer.results and scorer.results.score.promise:
            lines.append(tr_count("{count:,} is not sure.", "{count:,} are not sure.", left))
        elif left:
            lines.append(
                tr_count(
                    "{count:,} is unlike any row that it knows.", "{count:,} are unlike any row that it knows.", left
                )
            )
        self._counts.setText("\n".join(lines) if results.is_whole else tr("Classifying…"))
        self._review.setVisible(left > 0 and not results.dataset.number)
        self._list.setVisible(results.dataset.number is not None)
        self._adopt.setVisible(results.to_adopt > 0)
        show_text(self._adopted, tr("Your answers are training rows now.") if by_hand and not results.to_adopt else "")
