"""Runs jobs on worker threads, and brings their results back to the main thread unless they are out of date."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal, Slot

from knn_gui.messages import Code, Message, Refusal
from knn_gui.pool import pooled
from knn_gui.session.jobs.priority import MainThreadPriority
from knn_gui.session.jobs.turns import Turns
from knn_gui.work import Stopped, Work

Result = TypeVar("Result")
Post = Callable[[Callable[[Any], None], Any], None]
PROGRESS_SECONDS = 0.1
CLOSING_SECONDS = 3.0
HEAD_START_SECONDS = 0.05  # before a job gives way to painting, so that a quick answer makes the very next picture


@dataclass(frozen=True)
class Job:
    """What a task gets on its worker thread. `post(receiver, value)` calls the receiver on the main thread."""

    work: Work
    post: Post


class Lanes(QObject):
    """Owns the threads of every lane, and speaks for the jobs that fail."""

    refused = Signal(object)  # a Message
    faulted = Signal(object)  # an unexpected exception
    settled = Signal()  # no lane is busy any more

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.priority = MainThreadPriority(self)
        self.turns = Turns(self)
        self._threads: list[threading.Thread] = []

    @property
    def busy(self) -> bool:
        return any(lane.busy for lane in self.findChildren(Lane))

    def spawn(self, target: Callable[[], None]) -> None:
        thread = threading.Thread(target=target, name="knn-job", daemon=True)
        self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
        thread.start()

    def close(self) -> None:
        for lane in self.findChildren(Lane):
            lane.close()
        self.priority.close()
        self.turns.close()
        deadline = time.monotonic() + CLOSING_SECONDS
        for thread in self._threads:
            thread.join(max(0.0, deadline - time.monotonic()))

    @property
    def stalled(self) -> bool:
        """After `close`: whether a thread is stuck, as in a read from a share that is gone."""
        return any(thread.is_alive() for thread in self._threads)


class Lane(QObject):
    """One kind of job, of which only the latest counts. Every method is for the main thread."""

    changed = Signal()  # `busy` or `progress`
    _posted = Signal(int, object)

    def __init__(self, lanes: Lanes, on_refusal: Callable[[Message], None] | None = None) -> None:
        super().__init__(lanes)
        self.busy = False
        self.progress = 0.0
        self._lanes, self._on_refusal = lanes, on_refusal or lanes.refused.emit
        self._ticket = 0
        self.is_closed = False
        self._began = 0.0
        self._waiting: list[Callable[[], None]] = []
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def seconds_left(self) -> float | None:
        """Once the job has run for long enough to tell."""
        spent = time.monotonic() - self._began
        return spent * (1 / self.progress - 1) if self.busy and spent > 2 and self.progress > 0.03 else None

    def start(self, task: Callable[[Job], Result], done: Callable[[Result], None], patient: bool = False) -> None:
        """A patient job lets the running one finish first, so that a stream of requests still shows results."""
        if self.is_closed:
            return
        if patient and self.busy:
            self._waiting = [partial(self._launch, task, done)]
        else:
            self._waiting = []
            self._launch(task, done)

    def enqueue(self, task: Callable[[Job], Result], done: Callable[[Result], None]) -> None:
        """For a job that must not be dropped, such as writing a file."""
        if self.busy:
            self._waiting.append(partial(self._launch, task, done))
        else:
            self.start(task, done)

    def _launch(self, task: Callable[[Job], Result], done: Callable[[Result], None]) -> None:
        self._ticket += 1
        self.busy, self.progress, self._began = True, 0.0, time.monotonic()
        self._lanes.spawn(partial(self._run, self._ticket, task, done))
        self.changed.emit()

    def stop(self) -> None:
        """Nothing more of the running job will arrive. Its thread ends at its next check."""
        self._ticket += 1
        self._waiting = []
        if self.busy:
            self.busy = False
            self._announce()

    def close(self) -> None:
        self.is_closed = True
        self.stop()

    def _run(self, ticket: int, task: Callable[[Job], Result], done: Callable[[Result], None]) -> None:
        """On the worker thread."""
        self._lanes.priority.enlist()
        reported, began = 0.0, time.monotonic()

        def post(receiver: Callable[[Any], None], value: object) -> None:
            self._posted.emit(ticket, partial(receiver, value))

        def progress(share: float | None) -> None:
            nonlocal reported
            if time.monotonic() > began + HEAD_START_SECONDS:
                self._lanes.priority.give_way()
            if ticket != self._ticket:
                raise Stopped
            if share is not None and time.monotonic() > reported + PROGRESS_SECONDS:
                reported = time.monotonic()
                post(self._advance, share)

        try:
            with pooled(progress) as work:
                ending = partial(done, task(Job(work, post)))
        except Stopped:
            return
        except Refusal as refusal:
            ending = partial(self._on_refusal, refusal.message)
        except MemoryError:
            ending = partial(self._on_refusal, Code.OUT_OF_MEMORY())
        except Exception as fault:
            ending = partial(self._lanes.faulted.emit, fault)
        post(self._end, ending)

    @Slot(int, object)
    def _deliver(self, ticket: int, call: Callable[[], None]) -> None:
        def unless_outdated() -> None:
            if ticket == self._ticket:
                call()

        self._lanes.turns.add(unless_outdated, self)

    def _advance(self, share: float) -> None:
        self.progress = max(self.progress, share)
        self.changed.emit()

    def _end(self, ending: Callable[[], None]) -> None:
        self.busy = False
        if self._waiting:
            self._waiting.pop(0)()
        try:
            ending()
        finally:
            self._announce()

    def _announce(self) -> None:
        self.changed.emit()
        if not self._lanes.busy:
            self._lanes.settled.emit()
