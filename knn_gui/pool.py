"""The threads on which work runs side by side.

A job does its own tasks, and borrows helper threads while any are spare. So a task can start more tasks without a
deadlock, no job waits for another, and all jobs together have only as many helpers as there are further cores.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from typing import Any

from threadpoolctl import threadpool_limits

from knn_gui.work import Work

MOST_THREADS = 8
MOST_HELPERS = min(MOST_THREADS, os.cpu_count() or 1) - 1

_spare_helpers = threading.Semaphore(MOST_HELPERS)


def use_one_blas_thread() -> None:
    """Our own blocks fill the cores. BLAS threads on top of them only fight, and spin while the window draws."""
    threadpool_limits(1, "blas")


@contextmanager
def pooled(progress: Callable[[float | None], None]) -> Iterator[Work]:
    pool = _Pool()
    try:
        yield Work(progress, pool.map)
    finally:
        pool.close()


class _Pool:
    def __init__(self) -> None:
        self._closed = False
        self._helpers: set[threading.Thread] = set()

    def map(self, task: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        waiting = deque((item, Future[Any]()) for item in items)
        results = deque(future for _, future in waiting)

        def do_next() -> bool:
            try:
                item, future = waiting.popleft()
            except IndexError:
                return False
            try:
                future.set_result(task(item))
            except BaseException as fault:
                waiting.clear()  # These come later, so nobody will wait for them.
                future.set_exception(fault)
                raise
            return True

        try:
            while results:
                self._borrow_helpers(len(waiting) - 1, do_next)
                while not results[0].done() and do_next():
                    pass
                yield results.popleft().result()
        finally:
            waiting.clear()

    def close(self) -> None:
        self._closed = True
        while self._helpers:
            self._helpers.pop().join()

    def _borrow_helpers(self, most: int, do_next: Callable[[], bool]) -> None:
        def help_out() -> None:
            with suppress(BaseException):  # The fault is in the task's future.
                while not self._closed and do_next():
                    pass
            _spare_helpers.release()

        for _ in range(most):
            if not _spare_helpers.acquire(blocking=False):
                return
            helper = threading.Thread(target=help_out, name="knn-pool", daemon=True)
            helper.start()
            self._helpers.difference_update([ended for ended in list(self._helpers) if not ended.is_alive()])
            self._helpers.add(helper)
