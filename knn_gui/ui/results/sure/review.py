"""The decisions on a row under review, each with its key."""

from PySide6.QtGui import QResizeEvent

from knn_gui.language import tr
from knn_gui.session import Session
from knn_gui.session.results.selection import Group
from knn_gui.ui.commands.actions import Actions
from knn_gui.ui.common.layouts import column, row
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.theme import scaled
from knn_gui.ui.common.widgets import ActionButton, LinkText, styled
from knn_gui.ui.common.words import menu_text, shortened, whole_names


class ReviewButtons(Panel):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, session.selection.changed, session.scorer.changed)
        self._accept = styled(ActionButton(actions.accept, tr("Accept the suggestion"), "accept"), "primary")
        self._accept.setMinimumWidth(1)
        self._choices = LinkText("class_keys", lambda at: actions.choices[int(at)].trigger())
        self._other = ActionButton(actions.other_class, tr("Another class (C)"), "other_class")
        self._keep = ActionButton(actions.keep, tr("Keep (K)"), "keep")
        self._discard = ActionButton(actions.discard, tr("Leave out (L)"), "discard")
        self.setLayout(column(self._accept, self._choices, row(self._other, self._keep, self._discard)))

    def refresh(self) -> None:
        editor = self.session.editor
        for name in editor.likeliest[:1]:
            self._offer(name)
        choices = {str(at): f"({at + 1}) {shortened(name, 34)}" for at, name in enumerate(editor.choices)}
        self._choices.show_links(choices, between=" &nbsp; ")
        is_new = self.session.selection.group is Group.LEFT_TO_PERSON  # Such a row has no class to keep, and no vote.
        self._keep.setText(tr("Skip (K)") if is_new else tr("Keep (K)"))
        self._keep.setAccessibleName(self._keep.text())
        self._discard.setVisible(not is_new)
        self._other.setVisible(is_new)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.mark_dirty()

    def _offer(self, name: str) -> None:
        """The name gives way, so that the key stays in sight."""
        room, measure = self.width() - scaled(24), self._accept.fontMetrics().horizontalAdvance
        texts = (tr("Make it {name} (A)", name=menu_text(name, most)) for most in range(40, 4, -2))
        self._accept.setText(next((text for text in texts if measure(text) <= room), "(A)"))
        self._accept.setToolTip(whole_names(self._accept.text()))
