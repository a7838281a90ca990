"""The handle through which long work reports progress, is stopped, and runs side by side."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
LEAST_ROWS_SIDE_BY_SIDE = 1500


class Stopped(Exception):
    """Raised by a progress callback to end the work that called it."""


@dataclass(frozen=True)
class Work:
    """`progress` gets the share that is done, or None for "still going", and may raise Stopped."""

    progress: Callable[[float | None], None] = lambda share: None
    map: Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]] = map

    def check(self) -> None:
        self.progress(None)

    def between(self, start: float, end: float) -> "Work":
        """A handle for the stretch of this work from one share to another."""
        return Work(lambda share: self.progress(None if share is None else start + share * (end - start)), self.map)

    def part(self, index: int, count: int) -> "Work":
        return self.between(index / count, (index + 1) / count)

    def aside(self) -> "Work":
        """A handle that can be stopped but moves no progress bar."""
        return Work(lambda share: self.check(), self.map)

    def alone(self) -> "Work":
        """The same for a task that is one of many side by side, and so gains nothing from more threads."""
        return Work(lambda share: self.check())

    def sized(self, rows: int) -> "Work":
        """With few rows the time goes to Python itself, and threads would only queue for its lock."""
        return self if rows >= LEAST_ROWS_SIDE_BY_SIDE else Work(self.progress)

    def each(self, task: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
        """Run the task on every item, side by side if there is a pool, and yield the results in order."""

        def checked(item: Item) -> Result:
            self.check()
            return task(item)

        for done, result in enumerate((self.map if len(items) > 1 else map)(checked, items), 1):
            self.progress(done / len(items))
            yield result

    def do(self, task: Callable[[Item], object], items: Sequence[Item]) -> None:
        """The same for tasks that write their results themselves."""
        for _ in self.each(task, items):
            pass


UNWATCHED = Work()
