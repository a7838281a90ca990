"""A seeded monkey that works the real window, mostly without waiting for it."""

import gc
import random
import re
import sys
import threading
import weakref
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt, qInstallMessageHandler
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QHeaderView,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QSlider,
    QTabBar,
    QWidget,
)

from knn_gui.data.building import build_dataset
from knn_gui.data.edits.applying import edited
from knn_gui.data.edits.edit import Action, Edit
from knn_gui.export.sheets import as_pasted
from knn_gui.learning.experiment import Keeping
from knn_gui.learning.labelling.guesses import guessed_parts
from knn_gui.learning.scoring.hold_out import hold_out
from knn_gui.learning.scoring.row_answers import RowAnswers
from knn_gui.messages import Refusal
from knn_gui.reading.samples import SAMPLES, sample_path
from knn_gui.ui.charts.figure import Figure
from knn_gui.ui.common.playback import PlayButton
from knn_gui.ui.common.sentences import fair_count, headline_loss
from knn_gui.ui.common.words import answered_count, error_count
from knn_gui.ui.pages.gallery.view import ShelfView
from knn_gui.ui.results.labelling.class_field import ClassField
from knn_gui.ui.results.value_field import ValueField
from knn_gui.ui.shell.faults import outlasting_faults
from knn_gui.work import UNWATCHED
from tests.tables import flat_folder, patients
from tests.ui.driver import LEFT, Answer, Driver, answering, point, right_click, surface

Key = Qt.Key
KEYS = (Key.Key_Up, Key.Key_Down, Key.Key_Left, Key.Key_Right, Key.Key_PageUp, Key.Key_PageDown, Key.Key_Home)
CHECK_EVERY = 50


class Monkey:
    def __init__(self, folder, seed):
        self.folder, self.random, self.faults, self.checks = folder, random.Random(seed), [], 0
        self.files = [*map(sample_path, SAMPLES), *_write_tables(folder), folder / "flat", folder / "saved.knn"]
        flat_folder(folder / "flat")
        self.app, self.closed = Driver(folder), weakref.WeakSet()
        self.moves = {
            self._menu: 22,
            self._button: 18,
            self._choice: 12,
            self._keys: 14,
            self._pointer: 26,
            self._train: 4,
            self._inspect: 3,
            self._edit: 6,
            self._type_in_cell: 5,
            self._type_value: 3,
            self._context_menu: 5,
            self._escape: 4,
            self._dialog: 4,
            self._paste: 1,
            self._answer: 5,
            self._label: 5,
            self._history: 4,
            self._draw: 0.7,
            self._open: 3,
            self._reopen: 0.4,
        }

    def run(self, actions, after_check=lambda done: None):
        """Returns every exception, Qt warning, wrong score, and leftover thread or window."""
        hook, sys.excepthook = sys.excepthook, lambda _kind, fault, _trace: self.faults.append(fault)
        handler = qInstallMessageHandler(self._note_warning)
        try:
            for done in range(1, actions + 1):
                with answering():  # A question may come once a job has ended, long after the move that led to it.
                    outlasting_faults(self._act)
                    if done % CHECK_EVERY == 0:
                        self._check_score()
                        after_check(done)
            self._close()
        finally:
            sys.excepthook = hook
            qInstallMessageHandler(handler)
        gc.unfreeze()
        gc.collect()
        return self.faults + ["A closed window is still in memory."] * len(self.closed)

    def _note_warning(self, _kind, _context, text):
        if not text.startswith("OpenType support missing"):  # A file read as UTF-16 is in scripts that no font has.
            self.faults.append(text)

    def _act(self):
        QApplication.sendPostedEvents()  # as the event loop does before it takes a person's next click
        [move] = self.random.choices(list(self.moves), list(self.moves.values()))
        button = self.random.choice([Answer.Save, Answer.Discard, Answer.Discard, Answer.Cancel, Answer.Yes])
        typed = self.random.choice(["", "other", "<b>&", "-2.5"])
        with answering(self.random.choice(self.files), button, self.folder / "saved", typed):
            move()
            self._pause(self.random.choice([0, 0, 0.01, 0.08]))

    def _pause(self, seconds):
        """Like a person, it waits a moment at most."""
        self.app.wait_until(lambda: not self.app.session.lanes.busy, seconds, insist=False)

    def _dialogs(self):
        return [dialog for dialog in self.app.window.findChildren(QDialog) if dialog.isVisible()]

    def _any(self, *kinds):
        top = (self._dialogs() or [self.app.window])[-1]
        found = [widget for kind in kinds for widget in top.findChildren(kind)]
        usable = [each for each in found if each.isVisible() and each.isEnabled() and not isinstance(each, QHeaderView)]
        return self.random.choice(usable) if usable else None

    def _menu(self):
        if self._dialogs():
            return self._button()
        actions, bar = self.app.actions, self.app.window.menuBar()
        for menu in (actions.recent_menu, actions.save_image_menu, actions.copy_image_menu):
            menu.aboutToShow.emit()
        # The help boxes would wait for a reader, and quitting is a move of its own.
        menus = bar.findChildren(QMenu)
        barred = actions.about, actions.controls, actions.quit, *(menu.menuAction() for menu in menus)
        offered = [action for menu in menus for action in menu.actions() if action not in barred]
        return self.random.choice(offered).trigger()

    def _button(self):
        if (button := self._any(QAbstractButton)) is None:
            self.app.settle()  # Panels that were just rebuilt show only once the event loop has run.
            button = self._any(QAbstractButton)
        assert button, f"No way out of {self._dialogs()}; the window is visible: {self.app.window.isVisible()}"
        if not (hasattr(button, "menu") and button.menu()):
            QTest.mouseClick(button, LEFT, pos=point((8, button.height() / 2)))

    def _choice(self):
        if (box := self._any(QComboBox)) and box.count():
            box.setCurrentIndex(self.random.randrange(box.count()))

    def _keys(self):
        if control := self._any(QAbstractSpinBox, QSlider, QTabBar):
            QTest.keyClick(control, self.random.choice(KEYS))

    def _type_value(self):
        self.app.actions.new_point.trigger()
        if (field := self._any(ValueField)) and (box := field.focusProxy()):
            box.selectAll()
            QTest.keyClicks(box, self.random.choice([" ", "0.5", "-3", "1e9", "x", "2024-05-01"]))

    def _pointer(self):
        scatter = self.app.scatter
        view, sprites = scatter.current, scatter.points.sprites
        is_offered = view.isVisible() and not self._dialogs()
        target = view if self.random.random() < 0.5 and is_offered else self._any(QAbstractItemView, Figure, ShelfView)
        if target is None:
            return
        start, end = (np.array([self.random.random(), self.random.random()]) * target.size().toTuple() for _ in "ab")
        if target is view and hasattr(view, "to_screen") and sprites and len(rows := sprites.rows):
            marker = view.to_screen(rows[[self.random.randrange(len(rows))]])[0]
            start = marker if np.isfinite(marker).all() and view.rect().contains(point(marker)) else start
        gesture = self.random.random()
        if gesture < 0.2 and not isinstance(target, QAbstractItemView):
            self.app.drag(target, start, end)
        elif gesture < 0.3:
            QTest.mouseDClick(surface(target), LEFT, pos=point(start))
            QTest.mouseRelease(surface(target), LEFT, pos=point(start))
        else:
            self.app.click_at(target, start, wait=False)

    def _train(self):
        if not self._dialogs():
            self.app.actions.train.trigger()

    def _inspect(self):
        if self._dialogs():
            return
        self.random.choice([self.app.actions.neighbors, self.app.actions.find]).trigger()
        for field in filter(QLineEdit.isVisible, self.app.window.findChildren(QLineEdit, "find_row")):
            field.selectAll()
            QTest.keyClicks(field, self.random.choice(["1", "7", "23", "a", "<b>"]))
            QTest.keyClick(field, Key.Key_Return)

    def _edit(self):
        if self._dialogs() or not self.app.session.document.is_open:
            return
        editor, dataset, choose = self.app.session.editor, self.app.state.dataset, self.random.choice
        rows = self.random.sample(range(len(dataset.table)), min(3, len(dataset.table)))
        edits = (
            lambda: editor.relabel(rows, choose([*dataset.classes, "", "another", "7.5"])),
            lambda: editor.mark(choose([Action.LEAVE_OUT, Action.BRING_BACK]), rows),
            lambda: editor.apply(Edit.fill(rows, choose(dataset.features).column, choose(["0", "2.5", "", "word"]))),
        )
        choose(edits)()

    def _show_table(self):
        self.app.window.display.change(page="table")
        self._pause(0.08)
        return self.app.workspace.page("table").findChild(QAbstractItemView, "rows")

    def _type_in_cell(self):
        """It ends with Enter or Esc, or is left open for whatever comes next."""
        if self._dialogs():
            return
        grid = self._show_table()
        if model := grid.model().rowCount() and grid.model():
            grid.setFocus()
            grid.setCurrentIndex(model.index(*map(self.random.randrange, (model.rowCount(), model.columnCount()))))
            QTest.keyClick(grid, Key.Key_F2)
        for editor in filter(QLineEdit.isVisible, grid.findChildren(QLineEdit)):
            QTest.keyClicks(editor, self.random.choice(["7", "2.5", "word", " "]))
            if key := self.random.choice([Key.Key_Return, Key.Key_Return, Key.Key_Escape, None]):
                QTest.keyClick(editor, key)

    def _context_menu(self):
        """It is left by Esc or by one of its entries, which may be in a submenu."""
        if self.random.random() < 0.5 and not self._dialogs():  # Few other pages have a menu.
            self._show_table()
        offering = [
            widget
            for widget in self.app.window.findChildren(QWidget)
            if widget.isVisible() and widget.contextMenuPolicy() == Qt.ContextMenuPolicy.CustomContextMenu
        ]
        if self._dialogs() or not offering:
            return
        target = surface(self.random.choice(offering))
        right_click(target, np.array([self.random.random(), self.random.random()]) * target.size().toTuple())
        for _ in range(4):
            if (menu := QApplication.activePopupWidget()) is None:
                return
            usable = [action for action in menu.actions() if action.isEnabled() and not action.isSeparator()]
            if usable and self.random.random() < 0.6:
                menu.setActiveAction(self.random.choice(usable))
                QTest.keyClick(QApplication.activePopupWidget(), Key.Key_Return)
            else:
                QTest.keyClick(menu, Key.Key_Escape)
        while menu := QApplication.activePopupWidget():
            menu.close()

    def _escape(self):
        top = (self._dialogs() or [self.app.window])[-1]
        QTest.keyClick(top.focusWidget() or top, Key.Key_Escape)

    def _dialog(self):
        """Opens one, or types into the one that is open."""
        if not self._dialogs():
            actions = self.app.actions
            offered = actions.reread, actions.classify, actions.edits, actions.classes, actions.report, actions.export
            self.random.choice([*offered, actions.conflicts]).trigger()
        elif field := self._any(QLineEdit, QPlainTextEdit):
            field.setFocus()
            QTest.keyClicks(field, self.random.choice(["5", "2, 4", "-999", "a note"]))

    def _paste(self):
        if self._dialogs() or not self.app.session.document.is_open:
            return
        table = self.app.state.dataset.table
        lines = [table.names, *([column.cells[row] for column in table.columns] for row in range(min(3, len(table))))]
        QApplication.clipboard().setText(self.random.choice([as_pasted(lines), as_pasted(lines[1:]), "one word"]))
        self.app.actions.paste.trigger()

    def _answer(self):
        """The promise, and the rows that it leaves to a person."""
        if self._dialogs() or not self.app.session.document.is_open:
            return
        session, actions = self.app.session, self.app.actions
        if session.selection.is_reviewing:
            self.random.choice([actions.accept, actions.keep, *actions.choices[:3]]).trigger()
        elif not self.app.state.dataset.second:
            self._paste()
        elif self.random.random() < 0.4:
            session.promise(self.random.choice([None, 0.6, 0.9, 0.99]))
        else:
            self.random.choice([actions.review_unsure, actions.adopt]).trigger()

    def _label(self):
        if self._dialogs() or not self.app.session.document.is_open:
            return
        if field := self._any(ClassField):
            QTest.keyClicks(field, self.random.choice(["", "", "one", "two", "<b>&", "1"]))
            QTest.keyClick(QApplication.activePopupWidget() or field, Key.Key_Return)
        else:
            self.random.choice([self.app.actions.label_rows] * 3 + [self.app.actions.check_guesses]).trigger()

    def _history(self):
        if not self._dialogs():
            actions = self.app.actions
            _write_tables(self.folder, shift=self.random.choice([0, 0, 1]))
            self.random.choice([actions.undo, actions.undo, actions.redo, actions.reload]).trigger()

    def _draw(self):
        if not self._dialogs():
            self.app.workspace.opening.open_sample(self.random.choice(["moons", "stripes", "blank", "blank"]))

    def _open(self):
        if not self._dialogs():
            self.app.window.open(self.random.choice(self.files))

    def _reopen(self):
        self._train()
        with self.without_a_window():
            pass

    @contextmanager
    def without_a_window(self):
        self._close()
        self.closed.add(self.app.window)
        self.app = None
        yield
        self.app = Driver(self.folder)

    def _close(self):
        self.app.close()
        self.faults += self.app.faults
        self.faults += [thread for thread in threading.enumerate() if thread.name.startswith("knn-")]

    def _check_score(self):
        app = self.app
        for dialog in self._dialogs():
            dialog.reject()
        app.session.comparer.lane.stop()
        app.session.trainer.stop()
        app.wait_until(lambda: not app.session.document.history.lane.busy, 5, insist=False)
        while not app.session.document.is_settled:  # Encoding every digit as a photo takes minutes.
            app.session.document.history.lane.stop()
        if app.window.display.presenting:
            app.actions.present.trigger()
            app.settle()
        app.actions.reset_layout.trigger()
        if app.session.selection.is_reviewing or app.session.questions.is_asking:  # A review may take the score's room.
            app.actions.deselect.trigger()
        for button in app.window.findChildren(PlayButton):
            button.setChecked(False)
        app.settle()
        QApplication.processEvents()
        state = app.state.euclidean() if app.state.awaits_training else app.state
        try:
            # With no cache, and from the table as it was read, with its edits applied anew.
            table = edited(state.dataset.table.as_read, state.dataset.table.edits)
            fresh = build_dataset(table, state.dataset.roles, state.dataset.second)
            fresh.check_settled()
            if fresh.is_being_labelled:
                self._check_guesses(replace(app.state, dataset=fresh))
                return
            metrics = state.test_metrics if state.settings.learned else None
            tested = hold_out(fresh, state.settings, state.validation, metrics)
            expected, shown = error_count(score := tested.score(state.settings)), app.text("score")
            if score.misses:
                results = app.session.scorer.results
                self._expect(score.loss.figure(headline_loss(results)), shown)
                expected, shown = f"{score.cost:.6g}", f"{results.score.cost:.6g}"
            elif state.promise:
                expected = answered_count(replace(state, dataset=fresh).score())
            elif (results := app.session.scorer.results).fair_loss is not None:
                self._expect(fair_count(results), shown)  # The pane gives Compare's estimate in the score's place.
                shown = error_count(results.score)
        except Refusal as refusal:
            expected, shown = str(refusal.message), app.text("score_note")
        self.checks += 1
        self._expect(expected, shown)

    def _check_guesses(self, project):
        fresh = RowAnswers.of(project.dataset, *guessed_parts(project, UNWATCHED, Keeping()))
        self.checks += 1
        if not np.array_equal(fresh.predicted, self.app.session.scorer.guesses.answers.predicted):
            self.faults.append("The window's guesses are not those of a fresh computation.")
        if project.dataset.classes:
            self._expect(f"{len(project.dataset.labelled):,}", self.app.text("labelled_count"))

    def _expect(self, expected, shown):
        if not re.search(rf"(?<![\d,]){re.escape(expected)}(?![\d,])", shown):
            self.faults.append(f"The window says {shown!r}, and a fresh computation {expected!r}.")


def _write_tables(folder, shift=0):
    """A `shift` changes some of their cells, for a reload to find."""
    numbers = np.random.default_rng(0).normal(size=(90, 3)).round(2)
    numbers[::3, 0] += shift
    messy = [
        f"{x};{y if at % 9 else ''};{'ab'[z > 0]};2024-01-{1 + at % 28:02};{['<=5', 'R&D', '好', ''][at % 4]}"
        for at, (x, y, z) in enumerate(numbers.tolist())
    ]
    prices = [f"{x};{y if at % 7 else ''};{z if at % 11 else ''}" for at, (x, y, z) in enumerate(numbers.tolist())]
    tables = {
        "messy.csv": ["Survey", "", "x;y;group;day;class", *messy],
        "one feature.txt": [f"{x} {'pq'[x > 0]}" for x in numbers[:40, 0].tolist()],
        "repeats.csv": [*patients(12, 3).splitlines(), *patients(12, 3).splitlines()[1:15], "P0,-999,1,1,1,1,a"],
        "prices.csv": ["x;y;price", *prices],
        "messages.txt": [f"where is my {word}, number {at}" for at, word in enumerate(["card", "bill", "box"] * 9)],
        "tiny.csv": ["a,b,class", "1,2,x", "1,2,x", "3,1,y"],
        "empty.csv": [],
    }
    for name, lines in tables.items():
        (folder / name).write_text("\n".join(lines), encoding="utf-8")
    return [folder / name for name in tables]
