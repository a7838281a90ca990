"""Figures for slides."""

import numpy as np
import pytest
from PIL import Image, ImageSequence
from PySide6.QtGui import QImage

from knn_gui.ui.common.symbols import class_color
from tests.ui.driver import answering, in_color, pixels


@pytest.fixture
def trained(app):
    app.open_sample("stripes")
    app.show("learn")
    app.click("train")
    return app


def open_dialog(app, title):
    menu = app.actions.save_image_menu
    menu.aboutToShow.emit()
    app.trigger(next(action for action in menu.actions() if action.text() == title))
    return app.find("picture_preview").window()


def test_before_and_after_is_one_figure_of_the_size_asked_for_and_as_previewed(trained, tmp_path):
    dialog = open_dialog(trained, "Before and after")
    trained.type("picture_width", 640)
    trained.type("picture_height", 440)
    trained.find("picture_title").setText("Stripes")
    trained.wait_until(lambda: dialog.settled)
    preview = pixels(trained.find("picture_preview").image)
    trained.confirm(tmp_path / "pair.png")
    image = QImage(str(tmp_path / "pair.png"))
    assert image.size().toTuple() == (640, 440) and (pixels(image) == preview).all()
    for label in range(3):
        assert all(half.sum() > 200 for half in np.hsplit(in_color(image, class_color(label))[:380], 2))


def test_the_title_and_the_caption_are_text_and_optional(trained, tmp_path):
    for title, caption in (("<b>R&D</b>", "My own words"), ("", "")):
        open_dialog(trained, "Before and after")
        assert "LMNN" in trained.find("picture_caption").toPlainText()
        trained.choose("picture_format", "SVG")
        trained.find("picture_title").setText(title)
        trained.find("picture_caption").setPlainText(caption)
        trained.confirm(path := tmp_path / f"{len(title)}.svg")
        text = path.read_text("utf-8")
        assert ("&lt;b&gt;R&amp;D" in text, "My own words" in text, "Leave-one-out" in text) == (
            bool(title),
            bool(title),
            False,
        )
        assert "Before: Euclidean" in text and "After: LMNN" in text


@pytest.mark.parametrize("mode", ["map", "close_up"])
def test_the_learning_is_an_animation_in_which_only_the_after_half_moves(trained, tmp_path, mode):
    trained.click(f"learn_{mode}")
    trained.trigger(trained.actions.save_animation)
    trained.type("picture_width", 800)
    with answering(tmp_path / "learning.gif"):
        trained.click("confirm", wait=False)
        trained.wait_until(lambda: "Saved" in trained.message)
    with Image.open(tmp_path / "learning.gif") as gif:
        frames = [np.asarray(frame.convert("RGB")) for frame in ImageSequence.Iterator(gif)]
    assert len(frames) > 10 and frames[0].shape == (540, 800, 3) and frames[0][0, 0].tolist() == [255] * 3
    moved = (frames[0] != frames[-1]).any(axis=2)
    assert moved[:, :390].mean() < 0.001 and moved[:, 410:].mean() > 0.01
    trained.settle()
    assert trained.text("after_title") == "After: LMNN"


def test_cancelling_a_recording_writes_nothing_and_puts_the_picture_back(trained, tmp_path):
    trained.trigger(trained.actions.save_animation)
    with answering(tmp_path / "learning.gif"):
        trained.click("confirm", wait=False)
        trained.wait_until(lambda: trained.session.after.step is not None)
    trained.click("close_dialog")
    assert trained.text("after_title") == "After: LMNN" and not (tmp_path / "learning.gif").exists()
