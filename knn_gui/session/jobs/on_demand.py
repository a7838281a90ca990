"""A result that follows some input in the background, but only while a widget shows it."""

from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, Signal, SignalInstance

from knn_gui.session.jobs.lanes import Job, Lane, Lanes

Input = TypeVar("Input")
Result = TypeVar("Result")


class OnDemand(QObject, Generic[Input, Result]):
    changed = Signal()

    def __init__(
        self,
        lanes: Lanes,
        current: Callable[[], Input | None],
        compute: Callable[[Input, Job, Callable[[Result], None]], Result],
        *signals: SignalInstance,
    ) -> None:
        """`current` gives the input, if there is one. `compute` runs on a worker, and may show results on the way."""
        super().__init__(lanes)
        self.result: Result | None = None
        self.input: Input | None = None  # that the result is about
        self.stopped = False
        self.lane = Lane(lanes, lambda _message: None)  # The score says why.
        self._current, self._compute = current, compute
        self._asked: Input | None = None
        self._watchers: set[object] = set()
        for signal in signals:
            signal.connect(self.follow)

    @property
    def stale(self) -> bool:
        return self.input is None or self.input != self._current()

    def watch(self, watcher: object, watching: bool) -> None:
        (self._watchers.add if watching else self._watchers.discard)(watcher)
        self.follow()

    def stop(self) -> None:
        self.stopped = True
        self.lane.stop()

    def restart(self) -> None:
        self._asked = None
        self.follow()

    def forget(self) -> None:
        self.result = self.input = self._asked = None
        self.lane.stop()

    def follow(self) -> None:
        wanted = self._current() if self._watchers else None
        if wanted is None:
            if self.lane.busy:
                self._asked = None
                self.lane.stop()
        elif wanted != self._asked:
            self._asked, self.stopped = wanted, False

            def accept(result: Result) -> None:
                self.input, self.result = wanted, result
                self.changed.emit()

            self.lane.start(lambda job: self._compute(wanted, job, lambda early: job.post(accept, early)), accept)
            self.changed.emit()
