"""What keeps the window smooth, as far as it can be told without a clock. `./run bench window` has the times."""

import gc
import subprocess
import sys
import weakref

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QWidget

from knn_gui.ui.common.panel import Panel


def test_nothing_is_painted_while_some_panels_still_show_the_old_result(app, monkeypatch):
    monkeypatch.setattr("knn_gui.ui.shell.painting.LONGEST_SPREAD", 1e9)
    app.show("evaluate")
    behind = []

    class Watcher(QObject):
        def eventFilter(self, _watched, event):
            if event.type() == QEvent.Type.Paint:
                behind.append([each for each in app.window.findChildren(Panel) if each._is_queued])
            return False

    watcher = Watcher()
    app.find("score").installEventFilter(watcher)
    app.type("k", 9)
    assert behind and not any(behind)


def test_learners_and_costs_keep_their_widgets(app):
    def go_round():
        for metric in ("Learned: NCA", "Learned: LMNN"):
            app.choose("metric", metric)
        return app.find("push"), app.find("cost_0")

    app.show("evaluate")
    before = go_round()
    app.session.document.change_roles(app.state.dataset.roles.with_use([0], False))
    app.settle()
    assert go_round() == before


def test_a_part_that_is_built_late_has_its_place_among_the_tab_stops(app):
    app.show("evaluate")  # which builds the costs before the row that stands above them
    app.select(73)
    pane, stops, each = app.workspace.docks["results"], [], app.window.nextInFocusChain()
    while each is not app.window:
        if pane.isAncestorOf(each) and each.isVisible() and each.focusPolicy() & Qt.FocusPolicy.TabFocus:
            stops.append(each)
        each = QWidget.nextInFocusChain(each)
    names = [each.objectName() for each in stops]
    assert names.index("find_row") < names.index("see_neighbors") < names.index("cost_0")


def test_the_start_loads_no_feature_that_it_does_not_use(qapp, tmp_path):
    code = (
        "import pathlib, sys; from knn_gui.ui.shell.launch import prepare\n"
        "with prepare():\n"
        "    from tests.ui.driver import Driver\n"
        "    app = Driver(pathlib.Path(sys.argv[1])); assert app.score; print(*sys.modules); app.close()"
    )
    loaded = subprocess.run([sys.executable, "-c", code, tmp_path], capture_output=True, text=True, check=True).stdout
    unused = {"chardet", "scipy", "sklearn", "PIL", "knn_gui.ui.report", "knn_gui.ui.pages.gallery"}
    assert "knn_gui.session" in loaded.split() and not unused & set(loaded.split())


def test_a_table_that_was_open_when_a_library_loaded_goes_once_another_is_opened(app):
    for page in ("learn", "evaluate", "table", "explore"):
        app.show(page)
    app.select(73)
    app.click("train")
    table = weakref.ref(app.state.dataset.table)
    gc.freeze()  # as the window's collector does then
    app.open_sample("iris")
    app.select(3)
    for page in ("learn", "evaluate", "table", "explore"):
        app.show(page)
    app.click("train")
    gc.collect()
    assert table() is None
