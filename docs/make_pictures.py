"""Makes the manual's pictures from the real window. `./run pictures` runs it."""

import sys
import tempfile
from pathlib import Path

from PIL import Image
from PySide6.QtWidgets import QApplication, QWidget

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from knn_gui.reading.samples import sample_path
from knn_gui.ui.charts.steps import CostChart
from knn_gui.ui.shell.launch import prepare
from tests.ui.driver import Driver, answering, pixels

IMAGES = Path(__file__).with_name("images")
ROW_NEAR_THE_LINE = 140
DIGIT_NAMES = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
ORDERS = """Bestellungen 2026

Nr.;Gewicht;Preis;Rabatt;Lieferung;Klasse
1;1,25;1.299,00 €;5%;Express;A
2;0,80;349,90 €;0%;Standard;B
3;2,10;1.810,50 €;10%;Express;A
4;0,65;199,00 €;0%;Standard;B
5;1,90;n/a;15%;Standard;A
6;0,95;420,00 €;5%;Express;B
"""


def grab(widget: QWidget) -> Image.Image:
    return Image.fromarray(pixels(widget.grab().toImage()).astype("uint8"))


def save(widget: QWidget, name: str) -> None:
    grab(widget).save(IMAGES / f"{name}.png", optimize=True)


def wine(app: Driver) -> None:
    app.type("k", 5)
    app.press("F8")
    save(app.window, "window")
    app.show_map()
    app.press("Ctrl+N")
    app.click("copy_row")
    save(app.window, "map")
    app.press("Esc")
    app.trigger(app.actions.compare)
    save(app.workspace.page("compare"), "compare")


def neighbors(app: Driver) -> None:
    app.open(sample_path("penguins"))
    app.type("k", 5)
    app.click("show_neighbors")
    app.press("F8")
    save(app.window, "neighbors")


def costs(app: Driver) -> None:
    app.type("k", 25)
    app.show("evaluate")
    app.type("cost_1", 3)
    save(app.window, "evaluate")


def promise(app: Driver) -> None:
    app.open(sample_path("wine"))
    app.type("k", 5)
    app.click("promise_on")
    app.show("evaluate")
    save(app.window, "promise")


def tour(app: Driver) -> None:
    app.press("F11")
    app.window.resize(1366, 768)  # No window manager does it here.
    app.trigger(app.actions.tour_menu.actions()[0])
    app.select(ROW_NEAR_THE_LINE)
    save(app.window, "tour")


def margin(app: Driver) -> None:
    app.click("train")
    app.show("learn")
    app.click("learn_charts")
    save(app.window.findChild(CostChart), "proof")
    app.open_sample("sheets")
    app.click("train")
    app.click("learn_close_up")
    save(app.window, "margin")


def sheets(app: Driver) -> None:
    app.open_sample("sheets")
    app.click("train")
    app.trigger(app.actions.save_animation)
    app.find("picture_caption").clear()
    with answering(IMAGES / "sheets.gif"):
        app.click("confirm", wait=False)
        app.wait_until(lambda: "Saved" in app.message)


def number(app: Driver) -> None:
    app.open_sample("rents")
    app.click("show_map")
    app.select(162)
    app.wait_until(lambda: app.scatter.map.is_refined)
    save(app.window, "number")


def label(app: Driver) -> None:
    """The sample's own classes stand in for a person's answers."""
    app.open_sample("digits")
    truth = app.state.dataset
    app.show("table")
    app.click("show_gallery")
    with answering(typed="number"):
        app.choose("label", "New classes…")
    for _ in range(22):
        app.type("class_name", DIGIT_NAMES[int(truth.actual_text(app.session.selection.row))])
    app.find("gallery_size").setValue(52)
    app.settle()
    save(app.window, "label")


def reading(app: Driver) -> None:
    QApplication.clipboard().setText(ORDERS)
    app.trigger(app.actions.paste)
    app.trigger(app.actions.reread)
    dialog = app.find("preview").window()
    save(dialog, "reading")
    dialog.close()


def chinese(app: Driver) -> None:
    app.press("F8")
    save(app.window, "chinese")


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    with prepare():
        for scene in (wine, neighbors, costs, promise, number, label, tour, margin, sheets, reading, chinese):
            looks = {"language": "zh_CN", "theme": "dark"} if scene is chinese else {"language": "en", "theme": "light"}
            with tempfile.TemporaryDirectory() as folder:
                app = Driver(Path(folder), **looks)
                scene(app)
                app.close()
