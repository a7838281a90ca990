"""Pictures and text as rows."""

import numpy as np
from PIL import Image
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from tests.ui.driver import count_color

COLORS = {"red": (220, 20, 20), "green": (20, 200, 20)}


def test_a_stroke_drawn_on_the_pad_is_a_one(start):
    app = start("digits")
    app.follow("try_point")
    pad = app.find("pad")
    app.click("clear_pad")
    app.drag(pad, (pad.width() * 0.55, pad.height() * 0.1), (pad.width() * 0.55, pad.height() * 0.9))
    app.settle()
    assert app.text("why") == "Gets 1"


def test_a_typed_sentence_gets_the_class_of_those_that_share_its_words(start, write):
    lines = [f"I lost my <b>card</b> on day {at} of the trip,card" for at in range(12)]
    lines += [f"What is the exchange rate for {at} euros please,rate" for at in range(12)]
    app = start(write("\n".join(["message,topic", *lines])))
    app.select(0)
    assert "<b>card</b>" in app.text("row_text")
    app.press("Ctrl+N")
    for text, expected in (("the euros rate", "rate"), ("card is lost", "card")):
        app.find("new_text").selectAll()
        QTest.keyClicks(app.find("new_text"), text)
        app.settle()
        assert app.text("why").split()[-1] == expected


def test_a_folder_shows_neighbors_as_pictures_and_a_dropped_one_is_classified(app, tmp_path):
    random = np.random.default_rng(0)
    for name, color in COLORS.items():
        (tmp_path / "photos" / name).mkdir(parents=True)
        for at in range(8):
            shade = tuple((color + random.integers(-3, 4, 3)).tolist())
            Image.new("RGB", (40, 30), shade).save(tmp_path / "photos" / name / f"{at}.png")
    app.trigger(app.actions.open_folder, tmp_path / "photos")
    assert app.text("score").endswith(" 0 of 16")
    Image.new("RGB", (90, 70), COLORS["red"]).save(tmp_path / "new.png")
    app.open(tmp_path / "new.png")
    assert app.text("why") == "Gets red"
    strip = app.find("vote_neighbors").grab().toImage()
    assert count_color(strip, QColor(*COLORS["red"])) > 1000 > count_color(strip, QColor(*COLORS["green"]))
