"""Reads the table again, and says when its file has changed and what became of the edits."""

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from knn_gui.language import tr
from knn_gui.session import Session
from knn_gui.session.document.origin import Origin
from knn_gui.ui.commands.actions import Actions
from knn_gui.ui.common.banner import Banner
from knn_gui.ui.common.words import shortened
from knn_gui.ui.dialogs.conflicts import ConflictsDialog


class Reloading(QObject):
    def __init__(self, window: QWidget, session: Session, actions: Actions, banner: Banner) -> None:
        super().__init__(actions)
        self._window, self._session, self._document, self._banner = window, session, session.document, banner
        self._choose = actions.conflicts
        actions.reload.triggered.connect(self._reload)
        actions.conflicts.triggered.connect(lambda: ConflictsDialog(window, session).show())
        for signal in (session.document.changed, session.watcher.changed):
            signal.connect(self._follow)
        QGuiApplication.instance().applicationStateChanged.connect(self._look)  # type: ignore[union-attr]
        self._follow()

    def _reload(self) -> None:
        if source := self._document.project.source:
            self._document.reload(Origin.of(source.path))

    def _look(self, state: Qt.ApplicationState) -> None:
        if state == Qt.ApplicationState.ApplicationActive:
            self._session.watcher.look()

    def _follow(self) -> None:
        if not self._document.is_open:
            return
        project, banner = self._document.project, self._banner
        if project.source and self._session.watcher.has_changed:
            text = tr("{file} has changed since it was read.", file=shortened(project.source.path.name, 40))
            banner.stand("source", text, (tr("Reload"), self._reload))
        else:
            banner.withdraw("source")
        if lost := project.lost_edits_notice():
            banner.stand("lost_edits", f"{lost} {tr('Undo brings back the old table, with them.')}")
        else:
            banner.withdraw("lost_edits")
        if project.conflicts:
            text = " ".join(map(str, project.conflict_notices(most=1)))
            banner.stand("conflicts", text, (tr("Choose…"), self._choose.trigger))
        else:
            banner.withdraw("conflicts")
