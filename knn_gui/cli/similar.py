"""knn-gui similar"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from knn_gui.cli.inputs import add_input, open_input
from knn_gui.cli.model_flags import add_model, idle_flags
from knn_gui.cli.outputs import add_export, check_sheet_output, chosen_columns, export
from knn_gui.cli.reports import (
    Report,
    overview_lines,
    prediction_rows,
    start_of,
    table_keys,
    table_lines,
    text_keys,
    with_notices,
)
from knn_gui.data.edits.added import with_blank_column
from knn_gui.data.table import Table
from knn_gui.export.columns import Offer
from knn_gui.learning.labelling.guesses import SIMILAR_ROWS
from knn_gui.learning.labelling.similar import nearest_rows
from knn_gui.learning.scoring.row_answers import RowAnswers
from knn_gui.messages import Code
from knn_gui.project.archive import is_project
from knn_gui.work import Work

_ABOUT_PREDICTING = Code.UNLABELLED_ROWS, Code.ROWS_TO_PREDICT, Code.NO_LABELS


def add_arguments(parser: ArgumentParser) -> None:
    add_input(parser)
    add_model(parser, f"how many rows to find (default: {SIMILAR_ROWS})")
    purpose = "find FILE's nearest rows for each row of this file instead"
    parser.add_argument("--to", type=Path, metavar="FILE2", help=purpose)
    add_export(parser)


def run(arguments: Namespace, work: Work) -> Report:
    project = open_input(arguments, work.between(0, 0.3), prepare=_without_classes)
    check_sheet_output(arguments, project)
    dataset = project.dataset
    rows = dataset.new_rows if arguments.to else dataset.own_rows
    if arguments.k is None and not is_project(arguments.file):
        k = min(SIMILAR_ROWS, len(dataset.own_rows) - (arguments.to is None))
        project = replace(project, settings=project.settings.changed(k=max(1, k)))
    offer = Offer(dataset, rows, has_answers=False)
    columns = chosen_columns(arguments, offer)
    project = replace(project, promise=None)
    if project.settings.learned:
        project = project.trained(work.between(0.3, 0.5))
    found = nearest_rows(project, rows, work.between(0.5, 0.9))
    report = table_keys(project, idle_flags(arguments, project), _ABOUT_PREDICTING)
    if arguments.output:
        in_unit = replace(found.neighbors, distances=found.neighbors.distances * project.settings.unit)
        answers = RowAnswers.of(dataset, (rows, replace(found, neighbors=in_unit)))
        report["output"] = export(arguments, project, answers, offer, columns, work.between(0.9, 1))
    if arguments.json or not arguments.output:
        report["predictions"] = prediction_rows(dataset, rows, found, project.settings.unit, **text_keys(dataset, rows))
    return report


def _without_classes(table: Table) -> Table:
    return table if table.ends_in_blank_column else with_blank_column(table)


def describe(report: Report) -> str:
    lines = overview_lines(report)
    if "output" in report:
        return with_notices([*lines, f"Saved {report['output']}."], report)
    listed = table_lines([["row"], *([_row_words(row)] for row in report["predictions"])])
    width, nearest = max(map(len, listed)), ["nearest rows (distance)", *map(_nearest_words, report["predictions"])]
    return with_notices(
        [*lines, "", *(f"{row:{width}}  {words}" for row, words in zip(listed, nearest, strict=True))], report
    )


def _row_words(prediction: Report) -> str:
    return f"{prediction.get('name') or prediction['row']} {start_of(prediction.get('text', ''))}"


def _nearest_words(prediction: Report) -> str:
    names = prediction.get("neighbor_names") or prediction["neighbors"]
    found = zip(names, prediction["neighbors"], prediction["distances"], strict=True)
    return " ".join(", ".join(f"{name or row} ({distance:.3g})" for name, row, distance in found).split())
