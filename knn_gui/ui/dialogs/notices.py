"""Every notice, each with its remedy."""

from collections.abc import Iterable

from PySide6.QtWidgets import QWidget

from knn_gui.language import tr
from knn_gui.learning.caveats.score import ABOUT_CHOICES, CAVEATS, QUIET_LINES
from knn_gui.messages import Code, Message
from knn_gui.session import Session
from knn_gui.ui.commands.remedies import Remedies
from knn_gui.ui.common.banner import Remedy
from knn_gui.ui.common.layouts import clear, column, holding, row, scrolling
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.theme import Size, font
from knn_gui.ui.common.widgets import LinkText, card, label, link, styled
from knn_gui.ui.common.words import reading_words
from knn_gui.ui.dialogs.base import Dialog

_IN_OWN_WORDS = Code.GUESSED_CLASS, Code.CHOOSE_ENCODER, Code.FAIR_ESTIMATE  # of the results pane


def all_notices(session: Session) -> list[Message]:
    dataset, results = session.document.dataset, session.scorer.outcome
    notices = results.notices if results and results.dataset is dataset else ()
    notices += tuple(each for each in dataset.notices if each.code in ABOUT_CHOICES or not dataset.table.drawn)
    said = (*_IN_OWN_WORDS, Code.UNLABELLED_ROWS) if dataset.is_being_labelled else _IN_OWN_WORDS
    return [notice for notice in notices if notice.code not in said]


def other_notices(session: Session) -> list[Message]:
    """Those that do not stand beside the score."""
    return [notice for notice in all_notices(session) if notice.code not in CAVEATS | QUIET_LINES]


class NoticeList(QWidget):
    def __init__(self, remedies: Remedies, role: str, name: str) -> None:
        super().__init__()
        self.setObjectName(name)
        self._remedies, self._role, self._cards = remedies, role, column()
        self.texts: list[str] = []
        self.setLayout(self._cards)
        self.hide()

    def show_notices(self, notices: Iterable[Message]) -> None:
        by_text = {str(notice): notice for notice in notices}
        if list(by_text) == self.texts:
            return
        self.texts = list(by_text)
        clear(self._cards)
        for text, notice in by_text.items():
            self._cards.addWidget(self._entry(text, self._remedies.of(notice), f"remedy_{notice.code.name.lower()}"))
        self.setVisible(bool(by_text))

    def _entry(self, text: str, remedy: Remedy | None, name: str) -> QWidget:
        words = label(text)
        words.setFont(font(Size.SMALL))
        offers = [row(link(*remedy, object_name=name), None)] if remedy else []
        return card(words, *offers, role=self._role, margin=8)


class QuietLines(NoticeList):
    """What was done without asking, each with its way back."""

    def _entry(self, text: str, remedy: Remedy | None, name: str) -> QWidget:
        if remedy is None:
            return label(text, muted=True)
        title, act = remedy
        line = styled(LinkText(name, lambda _: act()), self._role)
        holder = holding(column(line))  # Shown with no parent, it would flash up as a window.
        line.show_links({"back": title}, text)
        return holder


class _Notices(Panel):
    def __init__(self, session: Session, remedies: Remedies) -> None:
        super().__init__(session, session.document.changed, session.scorer.changed)
        self._reading, self._list = label(muted=True), NoticeList(remedies, "card", "notice_list")
        self.setLayout(column(self._reading, self._list, None))

    def refresh(self) -> None:
        self._reading.setText(reading_words(self.session.document.dataset.table))
        self._list.show_notices(other_notices(self.session))


class NoticesDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, remedies: Remedies) -> None:
        super().__init__(parent, tr("Notices"))
        area = scrolling(_Notices(session, remedies))
        self.lay_out(area, grow=area, size=(480, 380))
        remedies.rows_listed.connect(self.close)  # or it would hide them
