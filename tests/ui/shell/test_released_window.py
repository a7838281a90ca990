"""The window takes up what the release's window left behind."""

import shutil

from knn_gui.ui.common.theme import choose_theme, scaled, theme
from tests.tables import FORMAT_2


def test_its_settings(start, tmp_path):
    shutil.copy(FORMAT_2 / "settings.ini", tmp_path)
    app = start()
    assert app.actions.open.text() == "打开文件…" and theme() is choose_theme("dark") and scaled(100) == 125
    assert app.window.size().toTuple() == (1300, 700)
    assert [name for name, dock in app.workspace.docks.items() if dock.isHidden()] == ["data"]
    assert [path.name for path in app.preferences.recent] == ["lmnn.knn", "plants.csv"]


def test_its_recovery_file(start, tmp_path):
    (tmp_path / "recovery").mkdir()
    shutil.copy(FORMAT_2 / "recovery.knn", tmp_path / "recovery")
    app = start()
    assert "did not close properly" in app.message
    app.click("remedy")
    assert (app.state.dataset.cell(20, 1), app.state.settings.k) == ("9.25", 7) and app.window.isWindowModified()
    assert len(app.state.dataset.table.edits) == 8 and app.state.notes and app.state.dataset.second
