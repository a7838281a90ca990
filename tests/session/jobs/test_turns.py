import gc
import weakref
from types import SimpleNamespace

from PySide6.QtCore import QCoreApplication, QObject
from shiboken6 import delete

from knn_gui.session.jobs.turns import TURN_SECONDS, Turns, soon


def test_a_turn_takes_steps_in_order_until_its_time_is_up(qtbot, monkeypatch):
    now, taken, owner, gone = [0.0], [], QObject(), QObject()
    monkeypatch.setattr("knn_gui.session.jobs.turns.time", SimpleNamespace(monotonic=lambda: now[0]))
    turns = Turns(owner)

    def step(name):
        taken.append(name)
        now[0] += 0.6 * TURN_SECONDS

    for name in "abcde":
        turns.add(lambda name=name: step(name), gone if name == "c" else owner)
    delete(gone)
    seen = []
    while turns.busy:
        QCoreApplication.sendPostedEvents(turns)
        seen.append("".join(taken))
    assert seen == ["ab", "abde", "abde"]  # The last turn is an empty one, so that painting has its own.


def test_what_was_to_happen_soon_is_let_go_with_its_owner(qtbot):
    class Act:
        def run(self):
            raise AssertionError

    owner, act = QObject(), Act()
    soon(owner, act.run)
    soon(owner, lambda kept=act: kept.run())
    act = weakref.ref(act)
    delete(owner)
    gc.collect()
    assert act() is None
