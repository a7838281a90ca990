"""Every change that the user has made, in order, and the way back.

A change is a step from the moment that it is made, even if a worker has yet to work it out. Each step starts from the
result of the one before it. So a step can be undone, refused or stopped at any time, and takes no other with it.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from knn_gui.data.dataset import Dataset
from knn_gui.data.roles import Roles
from knn_gui.messages import Message
from knn_gui.project.contents import Project
from knn_gui.session.document.origin import Origin
from knn_gui.session.jobs.lanes import Job, Lane, Lanes
from knn_gui.work import UNWATCHED, Work

MOST_UNDONE = 100


@dataclass(frozen=True, eq=False)
class State:
    """All that undo brings back."""

    project: Project
    origin: Origin | None  # None for a table that came inside a project


Change = Callable[[State, Work], State]


@dataclass(eq=False)
class Step:
    change: Change
    slow: bool = True  # It makes a new dataset, on a worker. A quick step shows at once, whatever waits before it.
    gesture: Hashable = None  # A step with the same gesture as the last takes its place, so that one drag is one step.
    by_hand: bool = False  # It brings cells or rows, which are worth saving even on a sample.
    roles: tuple[Roles, Dataset] | None = None  # that it will set, and the dataset that they were chosen on
    reads: Path | None = None  # the file that it takes its table from
    landed: Callable[[], None] = lambda: None
    result: State | None = None  # perhaps that of an earlier moment of its gesture
    is_done: bool = False


class History(QObject):
    changed = Signal()  # `present`
    refused = Signal(object)  # the Message, once no step waits

    def __init__(self, lanes: Lanes) -> None:
        super().__init__(lanes)
        self.lane = Lane(lanes, self._note_refusal)
        self.lane.changed.connect(self._note_end)
        self.past: list[Step] = []
        self.future: list[Step] = []
        self.present: State | None = None  # as far as it has been worked out
        self.last_refused: Step | None = None
        self._first: State | None = None
        self._running: tuple[Step, Change] | None = None
        self._refusal: Message | None = None
        self._gesture: Hashable = None

    @property
    def waiting(self) -> list[Step]:
        return [step for step in self.past if step.slow and not step.is_done]

    def begin(self, state: State) -> None:
        self.past, self.future, self._first = [], [], state
        self.last_refused = self._refusal = self._gesture = None
        self._advance()

    def add(self, step: Step) -> None:
        if step.gesture is not None and step.gesture == self._gesture:
            # The running job may finish, so that a drag shows results on its way.
            self.past[-1].change, self.past[-1].is_done = step.change, False
        else:
            self.past.append(step)
        self.future, self._gesture, self.last_refused = [], step.gesture, None
        while len(self.past) > MOST_UNDONE and self.past[0].is_done:
            self._first = self.past.pop(0).result
        self._advance()
        if not step.slow:
            self._announce()

    def move(self, back: bool) -> None:
        source, target = (self.past, self.future) if back else (self.future, self.past)
        if source:
            target.append(source.pop())
            self._gesture = None
            self._advance()
            self._announce()

    def give_up(self, step: Step) -> None:
        """Of a step that waits. A drag stays where it last had a result."""
        if step.result:
            step.is_done = True
        else:
            self._gesture = None if step is self.past[-1] else self._gesture
            self.past.remove(step)
        self._advance()
        self._announce()

    def _advance(self) -> None:
        """Works out `present`, and has the worker on the first step that waits."""
        state, next_up = self._first, None
        for step in self.past:
            assert state is not None
            if step.is_done:
                state = step.result
            elif not step.slow:
                state = step.change(state, UNWATCHED)
                if next_up is None:
                    step.result, step.is_done = state, True
            elif next_up is None:
                next_up, state = (step, state), step.result or state
        self.present = state
        if next_up is None:
            self._running = None
            self.lane.stop()
        elif self._running is None or self._running[0] is not next_up[0]:
            self._run(*next_up)

    def _run(self, step: Step, before: State) -> None:
        change = step.change

        def work_out(job: Job) -> State:
            state = change(before, job.work)
            _ = state.project.dataset.fingerprint, state.project.dataset.varying  # here, rather than on the main thread
            return state

        def land(state: State) -> None:
            step.result, step.is_done, self._running = state, step.change is change, None
            step.landed()
            self._advance()
            self._announce()

        self._running = step, change
        self.lane.start(work_out, land)

    def _note_refusal(self, message: Message) -> None:
        assert self._running is not None
        (step, change), self._running = self._running, None
        if step.change is change:
            self._refusal, self.last_refused = message, step
            self.give_up(step)
        else:  # The drag has moved on.
            self._advance()

    def _note_end(self) -> None:
        """The user stopped the job, or it failed."""
        if self._running and not self.lane.busy and not self.lane.is_closed:
            (step, _), self._running = self._running, None
            self.give_up(step)

    def _announce(self) -> None:
        self.changed.emit()
        if self._refusal and not self.waiting:  # Any earlier, and the next result would wipe it off the screen.
            message, self._refusal = self._refusal, None
            self.refused.emit(message)
