import gc
import weakref

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication, QDialog

from knn_gui.ui.results.value_field import ValueField
from tests.ui.monkey import Monkey


def test_a_monkey_finds_no_fault(qapp, tmp_path):
    monkey = Monkey(tmp_path, seed=1)
    assert monkey.run(300) == [] and monkey.checks == 6


@pytest.mark.parametrize("name", ["report", "export", "edits", "classes", "reread"])
def test_a_dialog_is_freed_once_it_is_closed(app, write, name):
    """A widget that was given no parent would keep it for good, through a connection, with all of its results."""
    if name == "report":  # With no doubtful row, it has no use for the box that lists them.
        app.open(write("x,y,class\n" + "".join(f"{at},{at % 2},{'ab'[at % 2]}\n" for at in (0, 1) * 9)))
    else:
        app.session.editor.relabel([0], "another")
    app.settle()
    app.trigger(getattr(app.actions, name))
    dialog = weakref.ref(app.window.findChild(QDialog))
    dialog().reject()
    app.settle()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    assert dialog() is None


def test_a_field_of_a_feature_that_is_gone_sets_no_other(app):
    document, selection = app.session.document, app.session.selection
    app.trigger(app.actions.new_point)
    fields, seen = app.window.findChildren(ValueField), []

    def type_late():
        selection.place_point()
        fields[0].chosen.emit(1.5)
        fields[-1].chosen.emit(2.5)
        seen.append(selection.point.copy())

    document.changed.connect(type_late, Qt.ConnectionType.SingleShotConnection)
    document.change_roles(app.state.dataset.roles.with_use([app.state.dataset.features[0].column], False))
    app.settle()
    assert 1.5 not in seen[0] and seen[0][-1] == 2.5
