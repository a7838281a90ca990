"""The threads on which work runs side by side. The command line and the session each open a pool per job."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from threadpoolctl import threadpool_limits

from knn_gui.work import Work

MOST_THREADS = 8


def use_one_blas_thread() -> None:
    """Our own blocks fill the cores. BLAS threads on top of them only fight, and spin while the window draws."""
    threadpool_limits(1, "blas")


@contextmanager
def pooled(progress: Callable[[float | None], None]) -> Iterator[Work]:
    pool = ThreadPoolExecutor(min(MOST_THREADS, os.cpu_count() or 1), "knn-pool")
    try:
        yield Work(progress, pool.map)
    finally:
        pool.shutdown(cancel_futures=True)
