"""Writes the rows with their verdicts."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from knn_gui.arrays import Ints
from knn_gui.data.export import write_sheet
from knn_gui.learning.description import model_facts
from knn_gui.learning.outcomes import Outcomes, outcome_sheet
from knn_gui.project import Project
from knn_gui.work import Work


def add_export(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help="write the rows to a .csv or .xlsx file")
    parser.add_argument("--shares", action="store_true", help="with a column for each class's share of the vote")


def export(arguments: Namespace, project: Project, outcomes: Outcomes, rows: Ints | None, work: Work) -> str:
    named = [path for name in ("project", "file", "data") if (path := getattr(arguments, name, None))]
    sheet = outcome_sheet(outcomes, rows, arguments.shares, model_facts(project))
    write_sheet(arguments.output, sheet, [*named, *project.input_paths()], work)
    return str(arguments.output)
