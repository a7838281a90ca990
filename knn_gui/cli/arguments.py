"""The commands and their flags."""

from argparse import ArgumentParser
from pathlib import Path
from typing import NoReturn

from knn_gui import __version__
from knn_gui.cli.data_flags import add_reading, add_roles
from knn_gui.learning.metrics import METRICS
from knn_gui.learning.settings import SCALINGS, WEIGHTS

COMMANDS = {
    "evaluate": "score a model",
    "train": "fit a model on all rows that have a class",
    "predict": "classify new rows with a saved project",
    "compare": "rank settings, and say whether LMNN helped",
}


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {' '.join(message.split())} (see {self.prog} --help)\n")


def window_parser() -> ArgumentParser:
    listed = "; ".join(f"{name} ({purpose})" for name, purpose in COMMANDS.items())
    parser = _Parser(
        prog="knn-gui",
        description="k-nearest-neighbor classification and LMNN metric learning. Opens the window.",
        epilog=f"These commands need no display, and each has its own --help: {listed}.",
    )
    parser.add_argument("file", nargs="?", type=Path, help="a table or a .knn project (default: a sample)")
    parser.add_argument("--version", action="version", version=f"knn-gui {__version__}")
    return parser


def command_parser() -> ArgumentParser:
    parser = _Parser(prog="knn-gui")
    subparsers = parser.add_subparsers(dest="command")
    commands = {
        name: subparsers.add_parser(name, description=purpose, allow_abbrev=False) for name, purpose in COMMANDS.items()
    }
    commands["predict"].add_argument("project", type=Path, help="a .knn project")
    for name, command in commands.items():
        command.add_argument(
            "file", type=Path, help="the rows to classify" if name == "predict" else "a table or a .knn project"
        )
        command.add_argument("--json", action="store_true", help="print one JSON object")
        add_reading(command)
        if name != "predict":
            add_roles(command)
    for name in ("evaluate", "train"):
        _add_model(commands[name])
    _add_test(commands["evaluate"])
    commands["train"].add_argument("-o", "--output", type=Path, metavar="X.knn", help="save a project")
    commands["predict"].add_argument("-o", "--output", type=Path, metavar="OUT", help="write a .csv or .xlsx file")
    commands["compare"].add_argument("--balanced", action="store_true", help="rank by the mean of the classes' errors")
    commands["compare"].add_argument("--seed", type=int, help="for the folds (default: 0)")
    return parser


def _add_model(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("model").add_argument
    add("-k", type=int, help="how many neighbors vote (default: 3)")
    add("--metric", type=str.lower, choices=METRICS, help="(default: euclidean)")
    add("-p", type=float, help="the order of the Minkowski metric, 1 or more (default: 2)")
    add("--weights", type=str.lower, choices=WEIGHTS, help="(default: uniform)")
    add("--scaling", type=str.lower, choices=SCALINGS, help="(default: minmax)")
    add("--margin", type=float, help="LMNN's unit of squared distance; it changes no prediction (default: 1)")
    add("--push", type=float, help="the weight of pushing impostors out (default: 1)")
    add("--targets", type=int, help="target neighbors per row (default: 3)")
    add("--passes", type=int, help="how often to pick targets and learn (default: 1)")
    add("--strength", type=float, help="from 0, Euclidean, to 1, as learned (default: 1)")
    add("--dims", type=int, help="keep only this many directions of the learned space")
    add("--sample", type=int, metavar="ROWS", help="let LMNN learn from at most this many rows")


def _add_test(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("test")
    add = group.add_mutually_exclusive_group().add_argument
    add("--folds", type=int, help="stratified cross-validation (default: 5)")
    add("--holdout", type=float, metavar="SHARE", help="test on this share of the rows")
    add("--loo", action="store_true", help="leave one row out at a time")
    add("--test", type=Path, metavar="FILE", help="test on a second file")
    group.add_argument("--first", action="store_true", help="hold out the first rows, not random ones")
    group.add_argument("--seed", type=int, help="for the folds or the hold-out (default: 0)")
