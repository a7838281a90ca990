"""Progress on a terminal."""

import sys
import time


class Meter:
    """It shows once the work has taken a second. It also ends the pool's tasks after Ctrl-C."""

    def __init__(self) -> None:
        self._next = time.monotonic() + 1
        self._shown = self._ended = False

    def show(self, share: float | None) -> None:
        if self._ended:
            raise KeyboardInterrupt
        if share is not None and time.monotonic() > self._next and sys.stderr.isatty():
            print(f"\rWorking: {share:4.0%}", end="", file=sys.stderr, flush=True)
            self._next, self._shown = time.monotonic() + 0.1, True

    def end(self) -> None:
        self._ended = True
        if self._shown:
            print("\r" + " " * 14 + "\r", end="", file=sys.stderr, flush=True)
