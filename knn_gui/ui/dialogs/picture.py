"""Saving a plot for a slide: its words, size and format, over a preview. It records an animation too."""

from collections.abc import Callable, Generator
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt, QTimer
from PySide6.QtGui import QImage, QKeyEvent, QPainter
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from knn_gui.language import tr
from knn_gui.ui.charts.figure import Drawable, Figure, stroke
from knn_gui.ui.charts.files import Page, as_file, as_gif, as_image
from knn_gui.ui.common.fields import Choice, Number, finish_typing, form
from knn_gui.ui.common.layouts import holding, row
from knn_gui.ui.common.theme import scaled, theme
from knn_gui.ui.common.widgets import described, label
from knn_gui.ui.dialogs.base import Dialog
from knn_gui.work import Work

SLIDE, SMALL_SLIDE = QSize(1600, 900), QSize(960, 540)
LARGEST, LARGEST_ANIMATION = 4000, 1920  # Every frame is held until the file is written.
Frames = list[tuple[QImage, int]]


class _Preview(Figure):
    def __init__(self) -> None:
        super().__init__(tr("Preview"), "picture_preview")
        self.title, self.saves, self.image = "", False, QImage()

    def show_image(self, image: QImage) -> None:
        self.image = image
        self.update()

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if not self.image.isNull():
            place = QRectF(QPointF(), QSizeF(self.image.size()).scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio))
            place.moveCenter(area.center())
            pixels, smooth = (
                (place.size() * self.devicePixelRatioF()).toSize(),
                Qt.TransformationMode.SmoothTransformation,
            )
            painter.drawImage(place, self.image.scaled(pixels, mode=smooth))
            stroke(painter, theme().line)
            painter.drawRect(place.adjusted(0.5, 0.5, -0.5, -0.5))


class PictureDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        drawing: Drawable,
        caption: Callable[[], str],
        ask_path: Callable[[str], Path | None],
        write: Callable[[Path, Callable[[Work], bytes]], None],
        suffix: str = ".png",
    ) -> None:
        """`ask_path` takes a suffix. `write` takes a function that gives the file's bytes, which a worker runs."""
        super().__init__(parent, tr("Save a picture"), tr("Save…"))
        self._drawing, self._usual_caption, self._ask_path, self._write = drawing, caption, ask_path, write
        self._recording: tuple[Path, Generator[int | None, None, None], Frames] | None = None

        kinds = {".png": "PNG", ".svg": "SVG", ".pdf": "PDF"}
        kinds |= {".gif": tr("Animated GIF")} if drawing.is_animated else {}
        self._kind = Choice(tr("Format"), "", kinds, "picture_format")
        self._kind.show_value(suffix)
        self._title = described(QLineEdit(), tr("Title"), "", "picture_title")
        self._title.setPlaceholderText(tr("(none)"))
        self._title.setMaxLength(120)
        self._caption = described(QPlainTextEdit(caption()), tr("Caption"), "", "picture_caption")
        self._caption.setPlaceholderText(tr("(none)"))
        self._caption.setTabChangesFocus(True)
        self._width, self._height = (
            Number(title, tr("In pixels."), (300, LARGEST), step=50, object_name=name)
            for title, name in ((tr("Width"), "picture_width"), (tr("Height"), "picture_height"))
        )
        self._width.show_value(SLIDE.width())
        self._height.show_value(SLIDE.height())
        self._preview, self._status = _Preview(), label(muted=True, name="picture_status")

        self._redraw_soon = QTimer(self, singleShot=True, interval=150)
        self._redraw_soon.timeout.connect(self._redraw)
        self._next_frame = QTimer(self, interval=5)
        self._next_frame.timeout.connect(self._record)
        for signal in (self._title.textChanged, self._caption.textChanged, self._width.chosen, self._height.chosen):
            signal.connect(self._note_change)
        self._kind.chosen.connect(self._choose_kind)
        self._fields = holding(form(self._kind, self._width, self._height, self._title, self._caption))
        self._fields.setFixedWidth(scaled(240))
        sides = row(self._preview, self._fields, grow=self._preview)
        sides.setSpacing(16)
        self.lay_out(sides, self._status, grow=sides, size=(940, 480))
        self._choose_kind()

    @property
    def settled(self) -> bool:
        return not (self._redraw_soon.isActive() or self._recording)

    def follow_plot(self) -> None:
        """It may still have been on its way when the dialog opened."""
        if self.isVisible() and not self._recording:
            if not self._caption.document().isModified():
                self._caption.setPlainText(self._usual_caption())
            self._note_change()

    def accept(self) -> None:
        finish_typing()
        if (path := self._ask_path(suffix := self._kind.value)) is None:
            return
        if suffix == ".gif":
            self._recording = path, self._drawing.frames(), []
            self._status.setText(tr("Recording…"))
            for part in (self._fields, self.confirm):
                part.setEnabled(False)
            self._next_frame.start()
        else:
            content = as_file(self._drawing, self._page(), suffix)
            self._write(path, lambda _: content)
            super().accept()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter in a field brings the preview up to date, and saves nothing."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)

    def done(self, result: int) -> None:
        self._next_frame.stop()
        self._redraw_soon.stop()
        if recording := self._recording:
            self._recording = None
            recording[1].close()
        super().done(result)

    def _page(self) -> Page:
        size = QSize(self._width.spin.value(), self._height.spin.value())
        return Page(size, self._caption.toPlainText().strip()[:600], self._title.text().strip())

    def _choose_kind(self) -> None:
        is_animation = self._kind.value == ".gif"
        usual, other = (SMALL_SLIDE, SLIDE) if is_animation else (SLIDE, SMALL_SLIDE)
        size = usual if self._page().size == other else self._page().size
        for field, value in ((self._width, size.width()), (self._height, size.height())):
            field.spin.setMaximum(LARGEST_ANIMATION if is_animation else LARGEST)
            field.show_value(value)
        self._status.setText(tr("It plays the training from its first step to this picture.") if is_animation else "")
        self._redraw_soon.start(0)

    def _note_change(self) -> None:
        self._redraw_soon.start(150)

    def _redraw(self) -> None:
        """The same page, with no more pixels than a preview needs."""
        page = self._page()
        share = min(1.0, SLIDE.width() / max(page.size.width(), page.size.height()))
        self._preview.show_image(
            as_image(self._drawing, replace(page, size=page.size * share, zoom=page.scale * share))
        )

    def _record(self) -> None:
        """One frame to a turn of the event loop."""
        assert self._recording is not None
        path, playing, frames = self._recording
        try:
            milliseconds = next(playing)
        except StopIteration:
            self._write(path, partial(as_gif, frames))
            super().accept()
            return
        if milliseconds is not None:
            frames.append((as_image(self._drawing, self._page()), milliseconds))
            self._preview.show_image(frames[-1][0])
