import pytest
from PySide6.QtWidgets import QApplication, QDialog

from tests.ui.monkey import Monkey
def test_a_monkey_finds_no_fault(qapp, tmp_path):
    monkey = Monkey(tmp_path, seed=1)
    assert monkey.run(300) == [] and monkey.checks == 6


@pytest.mark.parametrize("name", ["report", "export", "edits", "classes", "reread"])
def test_a_dialog_owns_all_of_its_widgets(app, name):
    """One with no parent would stay for good, and through its connections so would the dialog and its results."""
    app.session.editor.relabel([0], app.state.dataset.classes[1])
    app.settle()
    before = set(QApplication.topLevelWidgets())
    app.trigger(getattr(app.actions, name))
    added = set(QApplication.topLevelWidgets()) - before
    assert any(isinstance(each, QDialog) for each in added)
    assert [each for each in added if each.parent() is None] == []
