import gc
import weakref

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QDialog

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
