"""Arguments in, text or JSON out. With no subcommand it opens the window, which alone imports Qt."""

import io
import os
import sys
from collections.abc import Sequence

from knn_gui.cli.arguments import COMMANDS, command_parser, window_parser
from knn_gui.messages import Code, Refusal

REFUSED = 2
INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        if words and words[0] in COMMANDS:
            from knn_gui.cli.commands import run

            run(command_parser().parse_args(words))
            return 0
        file = window_parser().parse_args(words).file
        from knn_gui.ui.launch import launch

        return launch(file)
    except (Refusal, MemoryError) as fault:
        print(f"knn-gui: {fault.message if isinstance(fault, Refusal) else Code.OUT_OF_MEMORY()}", file=sys.stderr)
        return REFUSED
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # The reader, such as `head`, has left. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
