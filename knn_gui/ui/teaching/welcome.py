"""The card that greets a first start, beside the scored sample rather than over it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QWidget

from knn_gui.language import tr
from knn_gui.session import Session
from knn_gui.ui.commands.opening import Opening
from knn_gui.ui.common.theme import scaled
from knn_gui.ui.common.widgets import button, card, link, section, styled
from knn_gui.ui.dialogs.gallery import gallery
from knn_gui.ui.shell.preferences import Preferences
from knn_gui.ui.teaching.tour import Tour


class Welcome(QWidget):
    """It goes for good once it is used or closed, or the user's own data is open."""

    def __init__(self, preferences: Preferences, session: Session, tour: Tour, opening: Opening) -> None:
        super().__init__()
        self._preferences, self._document = preferences, session.document
        if preferences.choice("welcomed") == "yes":
            self.hide()
            return
        begin = button(tr("Take the tour"), lambda: self._start(partial(tour.begin, 0)), object_name="take_tour")
        begin.setFocusPolicy(
            Qt.FocusPolicy.TabFocus
        )  # A click leaves the keys where they are, since it is about to go.
        samples = gallery(
            ("digits", "moons", "penguins"),
            3,
            QSize(scaled(62), scaled(46)),
            lambda name: self._start(partial(opening.open_sample, name)),
        )
        close = link(tr("Close"), self._dismiss, object_name="close_welcome")
        self.setLayout(section(tr("New here?"), card(styled(begin, "primary"), samples, margin=10), beside=close))
        session.document.opened.connect(self._note_opened)

    def _note_opened(self) -> None:
        if not self._document.is_sample:
            self._dismiss()

    def _start(self, act: Callable[[], object]) -> None:
        self._dismiss()
        act()

    def _dismiss(self) -> None:
        self._preferences.keep("welcomed", "yes")
        self.hide()
