"""Works the real window as a person would. The tests, the soak benchmark and the manual's pictures share it."""

import time
from contextlib import contextmanager
from unittest.mock import patch

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QPoint, QPointF, QSettings, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent, QImage, QMouseEvent, QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QFileDialog, QInputDialog, QLineEdit, QMessageBox, QWidget

from knn_gui.ui.scatter.canvas import Canvas
from knn_gui.ui.scatter.display import Mode
from knn_gui.ui.shell.main_window import MainWindow
from knn_gui.ui.shell.preferences import Preferences

LEFT = Qt.MouseButton.LeftButton
NO_BUTTON, PLAIN = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
Answer = QMessageBox.StandardButton
SIZE = 1366, 730  # what a title bar leaves of 1366 x 768


class Driver:
    def __init__(self, folder, path=None, **preferences):
        """`folder` takes the remembered settings, so that the user's own stay untouched."""
        self.preferences = Preferences(QSettings(str(folder / "settings.ini"), QSettings.Format.IniFormat))
        for name, value in ({"welcomed": "yes"} | preferences).items():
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
        return self.workspace.explore.canvas

    @property
    def volume(self):
        return self.scatter.views[Mode.VOLUME]

    @property
    def state(self):
        return self.session.document.project

    @property
    def score(self):
        return self.session.scorer.results.score

    @property
    def message(self):
        return self.workspace.banner.text

    def wait_until(self, condition, seconds=180, insist=True):
        """In a real event loop. The condition must hold on a few turns, so that queued repaints have happened."""
        loop, timer, deadline, held = QEventLoop(), QTimer(interval=3), time.monotonic() + seconds, [False] * 3

        def look():
            held[:] = *held[1:], bool(condition()) and (held[-1] or not self.session.lanes.turns.busy)
            if all(held) or time.monotonic() > deadline:
                loop.quit()

        timer.timeout.connect(look)
        timer.start()
        loop.exec()
        timer.stop()
        assert all(held) or not insist, "the window never got there"

    def settle(self):
        def is_still():
            canvases = self.window.findChildren(Canvas)
            return not (self.session.lanes.busy or self.session.lanes.turns.busy) and all(
                each.map.settled and not each.points.gliding for each in canvases
            )

        self.wait_until(is_still)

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

    def show(self, page):
        self.click(f"page_{page}")

    def select(self, row):
        self.session.selection.select_row(row)
        self.settle()

    def follow(self, name, number=0):
        """Clicks one of the links in a sentence, where it is drawn."""
        label, hovered, spots = self.find(name), [""], {}
        connection = label.linkHovered.connect(lambda key: hovered.__setitem__(0, key))
        for y in range(8, label.height(), 14):
            for x in range(2, label.width(), 4):
                at = QPointF(x, y)
                QApplication.sendEvent(label, QMouseEvent(QEvent.Type.MouseMove, at, at, NO_BUTTON, NO_BUTTON, PLAIN))
                spots.setdefault(hovered[0], (x + 2, y))
        label.disconnect(connection)
        self.click_at(label, [spot for key, spot in spots.items() if key][number])

    def show_map(self):
        self.click("show_map")

    def caveats(self):
        return " ".join(self.window.findChild(QWidget, "caveats").texts)

    def quiet_lines(self):
        return " ".join(self.window.findChild(QWidget, "quiet_lines").texts)

    def notices(self):
        self.click("notices")
        texts = " ".join(self.find("notice_list").texts)
        self.click("close_dialog")
        return texts

    def neighbors(self):
        """The selected row and then its neighbors, as they are copied."""
        self.trigger(self.actions.copy_neighbors)
        return [line.split("\t") for line in QApplication.clipboard().text().splitlines()[1:]]

    def tick_feature(self, at):
        menu = self.find("from").menu()
        menu.popup(self.find("from").mapToGlobal(QPoint()))
        self.settle()
        self.click_cell("features", at, tick=True)
        menu.close()

    def drag(self, widget, start, end):
        QTest.mousePress(surface(widget), LEFT, pos=point(start))
        for at in np.linspace(start, end, 4)[1:]:
            QTest.mouseMove(surface(widget), point(at))
        QTest.mouseRelease(surface(widget), LEFT, pos=point(end))

    def type(self, name, value, wait=True):
        box = self.find(name)
        box.selectAll()
        QTest.keyClicks(box, str(value))
        QTest.keyClick(box, Qt.Key.Key_Return)
        if wait:
            self.settle()

    def type_in_cell(self, row, column, text, key=Qt.Key.Key_Return):
        """On Table, without waiting for the result. With no `key`, the cell stays open."""
        grid = self.find("rows")
        grid.setFocus()
        grid.setCurrentIndex(grid.model().index(row, column))
        QTest.keyClick(grid, Qt.Key.Key_F2)
        [editor] = filter(QLineEdit.isVisible, grid.findChildren(QLineEdit))
        editor.selectAll()
        QTest.keyClicks(editor, text)
        if key:
            QTest.keyClick(editor, key)
            QApplication.sendPostedEvents(None, QEvent.Type.MetaCall)
        return editor

    def choose(self, name, title):
        box = self.find(name)
        assert box.findText(title) >= 0, title
        QTest.mouseClick(box, LEFT)
        box.view().setCurrentIndex(box.model().index(box.findText(title), 0))
        QTest.keyClick(box.view(), Qt.Key.Key_Return)
        self.settle()

    def press(self, keys):
        self.window.activateWindow()  # With no window manager, a closed dialog hands the keys to nobody.
        assert QTest.qWaitForWindowActive(self.window)
        QTest.keySequence(self.window, keys)
        self.settle()

    def trigger(self, action, file="", button=Answer.Cancel):
        assert action.isEnabled(), action.text()
        with answering(file, button):
            action.trigger()
            self.settle()

    def confirm(self, file=""):
        with answering(file):
            self.click("confirm")

    def export(self, file):
        self.trigger(self.actions.export)
        self.confirm(file)

    def open_sample(self, name, button=Answer.Cancel):
        self.click("samples")
        with answering(button=button):
            self.click(f"sample_{name}")

    def open(self, path, button=Answer.Cancel):
        self.trigger(self.actions.open, path, button)


@contextmanager
def answering(file="", button=Answer.Cancel, save_as="", typed=""):
    """The system's own dialogs are answered for the user."""
    with (
        patch.object(QFileDialog, "getOpenFileName", return_value=(str(file), "")),
        patch.object(QFileDialog, "getSaveFileName", return_value=(str(save_as or file), "")),
        patch.object(QFileDialog, "getExistingDirectory", return_value=str(file)),
        patch.object(QInputDialog, "getText", return_value=(typed, True)),
        patch.object(QMessageBox, "question", return_value=button),
    ):
        yield


def surface(widget):
    return widget.viewport() if hasattr(widget, "viewport") else widget


def right_click(widget, at):
    """QTest sends only the mouse's own events, and the menu is asked for by another."""
    QTest.mouseClick(widget, Qt.MouseButton.RightButton, pos=point(at))
    QApplication.sendEvent(
        widget, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point(at), widget.mapToGlobal(point(at)))
    )


def point(at):
    return QPoint(round(at[0]), round(at[1]))


def pixels(image):
    """Shape (height, width, 3)."""
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)


def count_color(image, color):
    return int((np.abs(pixels(image) - color.getRgb()[:3]).max(axis=2) <= 6).sum())


def in_color(image, color):
    """Which pixels are that color on white, however far back in the 3D view, where rows are paler."""
    ink, full = 255 - pixels(image), 255 - np.array(color.getRgb()[:3])
    strength = ink @ full / (full @ full)
    return (strength > 0.4) & (np.abs(ink - strength[..., None] * full).max(axis=2) <= 3)
