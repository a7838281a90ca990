"""Other displays, which need a process of their own, and faults."""

import os
import subprocess
import sys
from unittest.mock import patch

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from knn_gui.project.archive import load_project
from knn_gui.ui.common.symbols import class_color
from tests.tables import ROOT
from tests.ui.driver import count_color

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="these switches belong to X11 and Mesa")


def run_python(*arguments, **environment):
    environment = {name: value for name, value in (os.environ | environment).items() if value}
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, timeout=120)


def assert_passes(test, **environment):
    run = run_python("-m", "pytest", "-q", "-p", "no:cacheprovider", test, **environment)
    assert run.returncode == 0 and "skipped" not in run.stdout, run.stdout


def test_picking_at_device_pixel_ratio_two():
    assert_passes("tests/ui/scatter/test_picking.py", QT_SCALE_FACTOR="2")


@on_linux
def test_picking_on_opengl_2_1():
    assert_passes("tests/ui/scatter/test_picking.py", MESA_GL_VERSION_OVERRIDE="2.1")


@on_linux
def test_without_opengl_the_map_opens_and_says_why(start):
    if os.environ.get("QT_XCB_GL_INTEGRATION") != "none":
        assert_passes(f"{__file__}::test_without_opengl_the_map_opens_and_says_why", QT_XCB_GL_INTEGRATION="none")
        return
    app = start()
    assert app.scatter.current is app.scatter.map and "OpenGL" in app.message
    assert count_color(app.window.screen().grabWindow(app.window.winId()).toImage(), class_color(0)) > 100


@on_linux
@pytest.mark.parametrize(("platform", "advice"), [("", "no display"), ("absent", "libxcb-cursor0")])
def test_a_window_that_cannot_open_says_what_to_install(platform, advice):
    run = run_python("-m", "knn_gui", DISPLAY="", WAYLAND_DISPLAY="", QT_QPA_PLATFORM=platform)
    assert run.returncode == 2 and advice in run.stderr and len(run.stderr.splitlines()) == 1


def test_a_fault_in_a_worker_is_shown_and_logged_and_the_work_can_be_saved(app, tmp_path, caplog):
    score = app.text("score")
    with patch("knn_gui.learning.learners.lmnn.fit_lmnn", side_effect=ZeroDivisionError("planted")):
        app.click("train")
    assert isinstance(app.faults.pop(), ZeroDivisionError) and "planted" in app.message and app.text("score") == score
    app.click("remedy")
    assert "Traceback" in QApplication.clipboard().text() and "planted" in caplog.text
    app.trigger(app.actions.save, tmp_path / "rescued.knn")
    assert len(load_project(tmp_path / "rescued.knn").dataset) == 178


PAINT_FAULT = """
import os
from knn_gui.cli import main
from knn_gui.ui.common.banner import Banner
from {module} import {kind} as Painted
def fail(*_):
    int("planted")  # raised by Python itself, as most faults are
def stand(_banner, _subject, text, *_, **__):
    os._exit(0 if "planted" in text else 3)
Painted.{method}, Banner.stand = fail, stand
main([])
"""


@pytest.mark.parametrize(
    ("module", "kind", "method"),
    [
        ("knn_gui.ui.scatter.legend", "Legend", "draw"),
        ("knn_gui.ui.scatter.legend", "Legend", "paintEvent"),
        ("pyqtgraph.opengl", "GLLinePlotItem", "paint"),
    ],
)
def test_a_fault_while_painting_reaches_the_banner(tmp_path, module, kind, method):
    code = PAINT_FAULT.format(module=module, kind=kind, method=method)
    run = run_python("-c", code, XDG_CONFIG_HOME=str(tmp_path), XDG_DATA_HOME=str(tmp_path))
    assert run.returncode == 0, run.stderr


def test_workers_give_way_while_the_window_paints(app, monkeypatch):
    app.show_map()
    claimed, priority = [], app.session.lanes.priority
    monkeypatch.setattr(type(app.scatter.map), "draw", lambda *_: claimed.append(priority.is_claimed))
    QTimer.singleShot(20, app.scatter.map.update)
    app.wait_until(lambda: claimed, 10)
    assert all(claimed)
