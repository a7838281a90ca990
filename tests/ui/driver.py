"""Works the real window as a person would. The tests, the soak benchmark and the manual's pictures share it."""

import time
from contextlib import contextmanager
from unittest.mock import patch

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QPoint, QSettings, Qt, QTimer
from PySide6.QtGui import QImage, QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QFileDialog, QMessageBox, QWidget

from knn_gui.ui.main_window import MainWindow
from knn_gui.ui.preferences import Preferences

LEFT = Qt.MouseButton.LeftButton
Answer = QMessageBox.StandardButton
SIZE = 1366, 738  # what a title bar leaves of 1366 x 768


class Driver:
    def __init__(self, folder, path=None, **preferences):
        """`folder` takes the remembered settings, so that the user's own stay untouched."""
        self.preferences = Preferences(QSettings(str(folder / "settings.ini"), QSettings.Format.IniFormat))
        for name, value in preferences.items():
            self.preferences.keep(name, value)
        self.window = MainWindow(path, self.preferences)
        self.session, self.faults = self.window.session, []
        self.session.lanes.faulted.connect(self.faults.append)
        if self.preferences.layout("geometry").isEmpty():
            self.window.setGeometry(0, 30, *SIZE)
            self.workspace.reset_layout()
        self.window.show()
        self.window.activateWindow()
        assert QTest.qWaitForWindowActive(self.window)
        self.settle()

    @property
    def workspace(self):
        return self.window.workspace

    @property
    def actions(self):
        return self.workspace.actions

    @property
    def scatter(self):
        return self.workspace.scatter

    @property
    def state(self):
        return self.session.document.state

    @property
    def message(self):
        return self.workspace.banner.text

    def wait_until(self, condition, seconds=180, insist=True):
        """In a real event loop. The condition must hold on two turns, so that queued repaints have happened."""
        loop, timer, deadline, held = QEventLoop(), QTimer(interval=3), time.monotonic() + seconds, [False, False]

        def look():
            held[:] = held[1], bool(condition())
            if all(held) or time.monotonic() > deadline:
                loop.quit()

        timer.timeout.connect(look)
        timer.start()
        loop.exec()
        timer.stop()
        assert all(held) or not insist, "the window never got there"

    def settle(self):
        self.wait_until(
            lambda: not (self.session.lanes.busy or self.scatter.stage.gliding) and self.scatter.map.settled
        )

    def close(self):
        with answering(button=Answer.Discard):
            self.window.close()
            self.wait_until(lambda: not self.window.isVisible())
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def find(self, name):
        [widget] = [widget for widget in self.window.findChildren(QWidget, name) if widget.isVisible()]
        return widget

    def text(self, name):
        label = self.find(name)
        rich = label.textFormat() == Qt.TextFormat.RichText
        text = QTextDocumentFragment.fromHtml(label.text()).toPlainText() if rich else label.text()
        return " ".join(text.replace("\ufffc", "").split())

    def cells(self, name):
        grid = self.find(name)
        rows, columns = range(grid.model().rowCount()), range(grid.model().columnCount())
        return [[grid.cell(row, column).text for column in columns] for row in rows]

    def click(self, name, wait=True):
        button = self.find(name)
        assert button.isEnabled(), name
        at = QPoint(8, button.height() // 2) if isinstance(button, QCheckBox) else button.rect().center()
        self.click_at(button, at.toTuple(), wait)

    def click_at(self, widget, at, wait=True):
        QTest.mouseClick(surface(widget), LEFT, pos=point(at))
        if wait:
            self.settle()

    def click_cell(self, name, row, column=0, tick=False):
        view = self.find(name)
        index = view.model().index(row, column)
        view.scrollTo(index)
        area = view.visualRect(index)
        self.click_at(view, (area.left() + 10 if tick else area.center().x(), area.center().y()))

    def click_tab(self, bar, number):
        self.click_at(bar, bar.tabRect(number).center().toTuple())

    def show_results(self, number):
        self.click_tab(self.workspace.results.tabBar(), number)

    def show_map(self):
        self.click_tab(self.scatter.tabs, 1)

    def drag(self, widget, start, end):
        QTest.mousePress(surface(widget), LEFT, pos=point(start))
        for at in np.linspace(start, end, 4)[1:]:
            QTest.qWait(15)  # pyqtgraph drops mouse moves that come faster than a hand makes them
            QTest.mouseMove(surface(widget), point(at))
        QTest.mouseRelease(surface(widget), LEFT, pos=point(end))

    def type(self, name, value, wait=True):
        box = self.find(name)
        box.selectAll()
        QTest.keyClicks(box, str(value))
        QTest.keyClick(box, Qt.Key.Key_Return)
        if wait:
            self.settle()

    def choose(self, name, title):
        box = self.find(name)
        assert box.findText(title) >= 0, title
        QTest.mouseClick(box, LEFT)
        box.view().setCurrentIndex(box.model().index(box.findText(title), 0))
        QTest.keyClick(box.view(), Qt.Key.Key_Return)
        self.settle()

    def press(self, keys):
        QTest.keySequence(self.window, keys)
        self.settle()

    def trigger(self, action, file="", button=Answer.Cancel):
        assert action.isEnabled(), action.text()
        with answering(file, button):
            action.trigger()
            self.settle()

    def open(self, path, button=Answer.Cancel):
        self.trigger(self.actions.open, path, button)


@contextmanager
def answering(file="", button=Answer.Cancel, save_as=""):
    """The system's own dialogs are answered for the user."""
    with (
        patch.object(QFileDialog, "getOpenFileName", return_value=(str(file), "")),
        patch.object(QFileDialog, "getSaveFileName", return_value=(str(save_as or file), "")),
        patch.object(QMessageBox, "question", return_value=button),
    ):
        yield


def surface(widget):
    return widget.viewport() if hasattr(widget, "viewport") else widget


def point(at):
    return QPoint(round(at[0]), round(at[1]))


def pixels(image):
    """Shape (height, width, 3)."""
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)


def count_color(image, color):
    return int((np.abs(pixels(image) - color.getRgb()[:3]).max(axis=2) <= 6).sum())
