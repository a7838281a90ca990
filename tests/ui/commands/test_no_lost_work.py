"""Random work in the real window, with its jobs ending at random moments, against a plain model of what is saved."""

import random
from dataclasses import dataclass, field, replace
from unittest.mock import patch

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

from knn_gui.data.edits.edit import Action
from knn_gui.project.archive import load_project
from knn_gui.session.document import document
from knn_gui.session.jobs import lanes
from knn_gui.session.results.listing import FIRST_OWN
from tests.ui.driver import Answer, Driver

COLUMNS = ("id", "x", "y", "class")


@dataclass(frozen=True)
class Work:
    """What a save should hold. Rows go by their ids."""

    source: dict  # each row's x, y and class, as the file was last read
    written: dict = field(default_factory=dict)  # by row and column
    left_out: frozenset = frozenset()
    k: int = 3

    def plain(self):
        rows = {
            name: tuple(self.written.get((name, at), cell) for at, cell in enumerate(cells, 1))
            for name, cells in self.source.items()
        }
        return rows, self.left_out, self.k

    def on(self, source):
        written = {place: cell for place, cell in self.written.items() if place[0] in source}
        return replace(self, source=source, written=written, left_out=self.left_out & source.keys())


def saved_in(path):
    project = load_project(path)
    table = project.dataset.table
    lines = list(zip(*(column.cells for column in table.columns), strict=True))
    rows = {name: (float(x), float(y), label) for name, x, y, label in lines}
    return rows, {lines[row][0] for row in table.left_out}, project.settings.k


class Analyst:
    def __init__(self, folder, seed):
        self.folder, self.random, self.jobs = folder, random.Random(seed), []
        self.table, self.project = folder / "table.csv", folder / "work.knn"
        self.source = {f"r{at}": (float(at % 7), float(at * 3 % 11), "ab"[at % 2]) for at in range(24)}
        self.write_source()
        self.counts = dict.fromkeys(("saves", "saves that waited", "closings", "questions"), 0)
        self.open(self.table, Work(self.source))
        self.app.trigger(self.app.actions.save, self.project)
        self.hold_jobs()

    def open(self, path, work):
        self.app = Driver(self.folder, path)
        self.app.show("table")
        self.past, self.future, self.since_save = [work], [], []
        self.typing, self.may_undo = None, True

    def hold_jobs(self):
        self.app.session.lanes.spawn = self.jobs.append

    def run(self, actions):
        moves = {self.type: 6, self.relabel: 3, self.leave_out: 2, self.turn_k: 2, self.undo: 4, self.redo: 2}
        moves |= {self.reload: 2, self.ask_the_impossible: 0.5, self.save: 2, self.close: 2, self.let_jobs_end: 14}
        for _ in range(actions):
            self.random.choices(list(moves), list(moves.values()))[0]()
            self.turn()
            if not self.app.window.isVisible():
                self.reopen()
        self.finish_jobs()
        self.app.session.document.typing_ends.emit()
        self.note_typed()
        if self.app.window.isVisible():
            self.save()
            self.finish_jobs()
        assert saved_in(self.project) == self.past[-1].plain()

    def turn(self):
        for _ in range(3):
            QApplication.sendPostedEvents()

    def let_jobs_end(self):
        for _ in range(self.random.choice([1, 1, 3, 9])):
            if self.jobs:
                before = self.project.stat().st_mtime_ns
                self.jobs.pop(self.random.randrange(len(self.jobs)))()
                if self.project.stat().st_mtime_ns != before:
                    self.check_save()
                self.turn()

    def finish_jobs(self):
        self.turn()
        while self.jobs:
            self.let_jobs_end()
        self.may_undo = True

    def did(self, work):
        self.past, self.future = [*self.past, work], []
        self.since_save.append(work)

    def wrote(self, name, at, cell):
        now = self.past[-1]
        self.did(replace(now, written=now.written | {(name, at): cell}) if name in now.source else now)

    def note_typed(self):
        if self.typing:
            self.wrote(*self.typing)
        self.typing = None

    def end_typing(self):
        """The window may have ended it already, on its way to closing."""
        if self.typing and self.app.find("rows").is_typed_in:
            QTest.keyClick(self.editor, Qt.Key.Key_Return)
            self.turn()
        self.note_typed()

    def any_row(self):
        dataset = self.app.state.dataset
        row = self.random.randrange(len(dataset))
        return row, dataset.cell(row, 0)

    def type(self):
        """Into the grid as it stands, however far behind. The cell is left open, for the next move to end."""
        self.end_typing()
        grid, at = self.app.find("rows"), self.random.choice([1, 2])
        line, value = self.random.randrange(grid.model().rowCount()), self.random.randrange(100, 10**6) + 0.5
        self.editor = self.app.type_in_cell(line, FIRST_OWN + at, str(value), key=None)
        self.typing = grid.cell(line, FIRST_OWN).text, at, value

    def relabel(self):
        self.end_typing()
        (row, name), label = self.any_row(), self.random.choice("abc")
        self.app.session.editor.relabel([row], label)
        self.wrote(name, 3, label)

    def leave_out(self):
        self.end_typing()
        (row, name), now = self.any_row(), self.past[-1]
        leaves = name not in now.left_out and len(now.left_out) < 4
        self.app.session.editor.mark(Action.LEAVE_OUT if leaves else Action.BRING_BACK, [row])
        left_out = now.left_out | {name} if leaves else now.left_out - {name}
        self.did(replace(now, left_out=left_out & now.source.keys()))

    def turn_k(self):
        self.end_typing()
        k = self.past[-1].k % 5 + 1
        self.app.type("k", k, wait=False)
        self.did(replace(self.past[-1], k=k))

    def undo(self):
        self.end_typing()
        if self.may_undo and len(self.past) > 1:
            self.app.actions.undo.trigger()
            self.future.append(self.past.pop())
            self.since_save.append(self.past[-1])

    def redo(self):
        self.end_typing()
        if self.future:
            self.app.actions.redo.trigger()
            self.past.append(self.future.pop())
            self.since_save.append(self.past[-1])

    def ask_the_impossible(self):
        """It is refused some time later, and must take no other change with it."""
        self.end_typing()
        own = self.app.session.document
        if own.roles.features:
            own.change_roles(own.roles.with_use(range(4), False))
            self.future, self.may_undo = [], False

    def reload(self):
        self.end_typing()
        if not all(step.by_hand or step.roles for step in self.waiting()):
            self.finish_jobs()  # An earlier reload is to read the file as it is now.
        if not self.app.window.isVisible():
            return
        names = self.random.sample(list(self.source), len(self.source))
        self.source = {name: self.source[name] for name in names[1:]}
        self.source[f"r{self.random.randrange(100, 10**9)}"] = 1.0, 2.0, self.source[names[1]][2]
        self.source[names[1]] = float(self.random.randrange(7)), *self.source[names[1]][1:]
        self.write_source()
        self.app.actions.reload.trigger()
        self.did(self.past[-1].on(self.source))

    def waiting(self):
        return self.app.session.document.history.waiting

    def write_source(self):
        form = self.random.choice(["g", ".1f", ".2f"])
        lines = [f"{name},{x:{form}},{y:{form}},{label}" for name, (x, y, label) in self.source.items()]
        self.table.write_text("\n".join([",".join(COLUMNS), *lines]))

    def save(self):
        self.note_typed()
        self.since_save = self.since_save if self.app.session.saver.busy else [self.past[-1]]
        self.counts["saves that waited"] += bool(self.waiting())
        self.app.actions.save.trigger()

    def check_save(self):
        self.counts["saves"] += 1
        rows, left_out, k = saved_in(self.project)
        # Changes made since the save was asked for may be in it, and a new k overtakes an edit.
        assert (rows, left_out) in [work.plain()[:2] for work in self.since_save]
        assert k in [work.k for work in self.since_save]

    def close(self):
        self.note_typed()
        self.app.window.close()
        if self.random.random() < 0.5:  # Otherwise the user goes on working while the window is still there.
            self.finish_jobs()

    def answer(self, *_):
        self.note_typed()
        self.counts["questions"] += 1
        self.since_save = [self.past[-1]]
        return self.random.choice([Answer.Save, Answer.Save, Answer.Cancel])

    def reopen(self):
        """The window has closed, and nobody ever chose Discard."""
        self.note_typed()
        assert saved_in(self.project) == self.past[-1].plain()
        self.counts["closings"] += 1
        self.dispose()
        self.open(self.project, self.past[-1])
        self.hold_jobs()

    def dispose(self):
        self.jobs.clear()
        self.app.session.lanes.close()  # or closing would wait for a save that is held
        self.app.close()
        assert self.app.faults == []
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.mark.parametrize("seed", range(4))
def test_every_change_is_in_the_next_save(qtbot, tmp_path, monkeypatch, seed):
    monkeypatch.setattr(document, "ONE_GESTURE_SECONDS", 0)
    # The jobs run on this thread, one at a time, when the test lets them.
    monkeypatch.setattr(lanes.MainThreadPriority, "enlist", lambda _: None)
    monkeypatch.setattr(lanes, "HEAD_START_SECONDS", 1e9)
    analyst = Analyst(tmp_path, seed)
    try:
        with patch.object(QMessageBox, "question", analyst.answer):
            analyst.run(200)
    finally:
        analyst.dispose()
    assert min(analyst.counts.values()) > 0, analyst.counts
