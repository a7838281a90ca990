"""The commands. Each has a module with `add_arguments`, `run`, which gives JSON-ready values, and `describe`."""

from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from knn_gui import __version__

COMMANDS = {
    "evaluate": "score a model",
    "train": "fit a model on all rows that have a class or a number",
    "predict": "give new rows a class or a number, with a saved project",
    "compare": "rank settings, and say whether learning a metric helped",
    "similar": "find each row's nearest rows, with nothing to predict",
    "suggest": "choose the rows to label next, and guess the classes of the others",
}


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {' '.join(message.split())} (see {self.prog} --help)\n")


def window_parser() -> ArgumentParser:
    listed = "; ".join(f"{name} ({purpose})" for name, purpose in COMMANDS.items())
    parser = _Parser(
        prog="knn-gui",
        description="k-nearest-neighbor classification and metric learning. Opens the window.",
        epilog=f"These commands need no display, and each has its own --help: {listed}.",
    )
    parser.add_argument("file", nargs="?", type=Path, help="a table, pictures or a .knn project (default: a sample)")
    parser.add_argument("--self-test", action="store_true", help="check that the window can draw, train and save")
    parser.add_argument("--version", action="version", version=f"knn-gui {__version__}")
    return parser


def command_parser(name: str) -> ArgumentParser:
    command = import_module(f"knn_gui.cli.{name}")
    parser = _Parser(prog=f"knn-gui {name}", description=COMMANDS[name], allow_abbrev=False)
    command.add_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.set_defaults(run=command.run, describe=command.describe)
    return parser
