"""A seeded monkey that works the real window, mostly without waiting for it."""

import random
import sys
import threading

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
    QMenu,
    QSlider,
    QTabBar,
)

from knn_gui.data.samples import SAMPLES, sample_path
from knn_gui.learning.evaluation import run_test
from knn_gui.messages import Refusal
from knn_gui.session.scorer import effective
from knn_gui.ui.common.plot import Plot
from knn_gui.ui.common.words import error_count
from tests.ui.driver import LEFT, Answer, Driver, answering, point, surface

Key = Qt.Key
KEYS = (Key.Key_Up, Key.Key_Down, Key.Key_Left, Key.Key_Right, Key.Key_PageUp, Key.Key_PageDown, Key.Key_Home)
CHECK_EVERY = 50


class Monkey:
    def __init__(self, folder, seed):
        self.folder, self.random, self.faults, self.checks = folder, random.Random(seed), [], 0
        self.files = [*map(sample_path, SAMPLES), *_write_tables(folder), folder / "saved.knn"]
        self.app = Driver(folder)
        self.moves = {
            self._menu: 22,
            self._button: 18,
            self._choice: 12,
            self._keys: 14,
            self._pointer: 26,
            self._train: 4,
            self._open: 3,
            self._reopen: 0.4,
        }

    def run(self, actions, after_check=lambda done: None):
        """Returns every exception, Qt warning, wrong score and leftover thread."""
        hook, sys.excepthook = sys.excepthook, lambda _kind, fault, _trace: self.faults.append(fault)
        handler = qInstallMessageHandler(lambda _kind, _context, text: self.faults.append(text))
        try:
            for done in range(1, actions + 1):
                self._act()
                if done % CHECK_EVERY == 0:
                    self._check_score()
                    after_check(done)
            self._close()
        finally:
            sys.excepthook = hook
            qInstallMessageHandler(handler)
        return self.faults

    def _act(self):
        [move] = self.random.choices(list(self.moves), list(self.moves.values()))
        button = self.random.choice([Answer.Save, Answer.Discard, Answer.Discard, Answer.Cancel])
        with answering(self.random.choice(self.files), button, self.folder / "saved"):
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
        barred = actions.about, actions.controls, actions.quit
        offered = [action for menu in bar.findChildren(QMenu) for action in menu.actions()]
        return self.random.choice([each for each in offered if not (each.menu() or each in barred)]).trigger()

    def _button(self):
        if (button := self._any(QAbstractButton)) is None:
            self.app.settle()  # Panels that were just rebuilt show only once the event loop has run.
            button = self._any(QAbstractButton)
        assert button, f"No way out of {self._dialogs()}; the window is visible: {self.app.window.isVisible()}"
        if not (hasattr(button, "menu") and button.menu()) and button.objectName() != "qt_dockwidget_floatbutton":
            QTest.mouseClick(button, LEFT, pos=point((8, button.height() / 2)))

    def _choice(self):
        if (box := self._any(QComboBox)) and box.count():
            box.setCurrentIndex(self.random.randrange(box.count()))

    def _keys(self):
        if control := self._any(QAbstractSpinBox, QSlider, QTabBar):
            QTest.keyClick(control, self.random.choice(KEYS))

    def _pointer(self):
        scatter = self.app.scatter
        view = scatter.map if scatter.flat else scatter.volume
        target = view if self.random.random() < 0.5 and not self._dialogs() else self._any(QAbstractItemView, Plot)
        if target is None:
            return
        start, end = (np.array([self.random.random(), self.random.random()]) * target.size().toTuple() for _ in "ab")
        if target is view and scatter.stage.sprites and len(rows := scatter.stage.sprites.rows):
            marker = view.to_screen(rows[[self.random.randrange(len(rows))]])[0]
            start = marker if np.isfinite(marker).all() and view.rect().contains(point(marker)) else start
        gesture = self.random.random()
        if gesture < 0.2 and target is view:
            self.app.drag(target, start, end)
        elif gesture < 0.3:
            QTest.mouseDClick(surface(target), LEFT, pos=point(start))
            QTest.mouseRelease(surface(target), LEFT, pos=point(start))
        else:
            self.app.click_at(target, start, wait=False)

    def _train(self):
        if not self._dialogs():
            self.app.actions.train.trigger()

    def _open(self):
        if not self._dialogs():
            self.app.window.open(self.random.choice(self.files))

    def _reopen(self):
        self._train()
        self._close()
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
        app.actions.reset_layout.trigger()
        app.actions.results.actions()[0].trigger()
        for name in ("play", "replay"):
            app.window.findChild(QAbstractButton, name).setChecked(False)
        app.settle()
        QApplication.processEvents()
        state = app.state
        metrics = app.session.document.store.for_test(state.dataset.roles, state.settings, state.protocol)
        settings = effective(state.settings, metrics)
        try:
            tested = run_test(state.dataset, settings, state.protocol, metrics if settings.learned else None)
            expected, shown = error_count(tested.score(settings)), app.text("score")
        except Refusal as refusal:
            expected, shown = str(refusal.message), app.text("score_note")
        self.checks += 1
        if not shown.endswith(" " + expected) and shown != expected:
            self.faults.append(f"The window says {shown!r}, and a fresh computation {expected!r}.")


def _write_tables(folder):
    numbers = np.random.default_rng(0).normal(size=(90, 3)).round(2)
    messy = [
        f"{x};{y if at % 9 else ''};{'ab'[z > 0]};2024-01-{1 + at % 28:02};{['<=5', 'R&D', '好', ''][at % 4]}"
        for at, (x, y, z) in enumerate(numbers.tolist())
    ]
    tables = {
        "messy.csv": ["Survey", "", "x;y;group;day;class", *messy],
        "one feature.txt": [f"{x} {'pq'[x > 0]}" for x in numbers[:40, 0].tolist()],
        "tiny.csv": ["a,b,class", "1,2,x", "1,2,x", "3,1,y"],
        "empty.csv": [],
    }
    for name, lines in tables.items():
        (folder / name).write_text("\n".join(lines), encoding="utf-8")
    return [folder / name for name in tables]
