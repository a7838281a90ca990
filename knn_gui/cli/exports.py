"""Writes the rows with their verdicts."""

from argparse import ArgumentParser, Namespace

from knn_gui.arrays import Ints
from knn_gui.cli.outputs import add_output, check_sheet_output
from knn_gui.data.export import write_sheet
from knn_gui.learning.description import model_facts
from knn_gui.learning.outcomes import Outcomes, outcome_sheet
from knn_gui.project.contents import Project
from knn_gui.work import Work


def add_export(parser: ArgumentParser) -> None:
    add_output(parser, "OUT", "write the rows to a .csv or .xlsx file")
    parser.add_argument("--shares", action="store_true", help="with a column for each class's share of the vote")


def export(arguments: Namespace, project: Project, outcomes: Outcomes, rows: Ints | None, work: Work) -> str:
    check_sheet_output(arguments, project)
    write_sheet(arguments.output, outcome_sheet(outcomes, rows, arguments.shares, model_facts(project)), work=work)
    return str(arguments.output)
