"""Arguments in, text or JSON out. With no subcommand it opens the window, which alone imports Qt."""

import io
import json
import os
import sys
import time
from argparse import Namespace
from collections.abc import Sequence

from knn_gui.cli.arguments import COMMANDS, command_parser, window_parser
from knn_gui.cli.hints import with_hint
from knn_gui.files import refusal_to_write
from knn_gui.messages import Code, Refusal
from knn_gui.pool import pooled, use_one_blas_thread

REFUSED = 2
INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if sys.stdout is None:  # On Windows, a program with no console has nowhere to print.
        sys.stdout = sys.stderr = io.StringIO()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        if words and words[0] in COMMANDS:
            _print(_run(command_parser(words[0]).parse_args(words[1:])))
            return 0
        arguments = window_parser().parse_args(words)
        from knn_gui.ui.shell.launch import launch

        return launch(arguments.file, arguments.self_test)
    except (Refusal, MemoryError) as fault:
        message = fault.message if isinstance(fault, Refusal) else Code.OUT_OF_MEMORY()
        print(f"knn-gui: {with_hint(message)}", file=sys.stderr)
        return REFUSED
    except KeyboardInterrupt:
        return INTERRUPTED


def _run(arguments: Namespace) -> str:
    use_one_blas_thread()
    meter = Meter()
    with pooled(meter.show) as work:
        try:
            report = arguments.run(arguments, work)
        finally:
            meter.end()
    return json.dumps(report, allow_nan=False) if arguments.json else str(arguments.describe(report))


def _print(text: str) -> None:
    try:
        print(text, flush=True)
    except OSError as fault:
        # Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(fault, BrokenPipeError):  # Its reader, such as `head`, has merely left.
            raise refusal_to_write("standard output", fault) from fault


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
