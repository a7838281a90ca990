"""knn-gui suggest"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from itertools import zip_longest

from knn_gui.cli.inputs import add_input, open_input
from knn_gui.cli.model_flags import add_model, idle_flags
from knn_gui.cli.outputs import add_export, check_sheet_output, chosen_columns, export
from knn_gui.cli.reports import (
    Report,
    counted,
    overview_lines,
    prediction_rows,
    start_of,
    table_keys,
    table_lines,
    text_keys,
    with_notices,
)
from knn_gui.data.edits.added import with_blank_column
from knn_gui.data.guessing import first_guess, guess_task
from knn_gui.data.roles import Task
from knn_gui.data.table import Table
from knn_gui.export.columns import Offer
from knn_gui.learning.experiment import Keeping
from knn_gui.learning.labelling.guesses import for_guessing, starting_k
from knn_gui.learning.labelling.questions import MOST_ASKED, next_questions
from knn_gui.learning.scoring.row_answers import RowAnswers
from knn_gui.messages import Code, Refusal
from knn_gui.project.archive import is_project
from knn_gui.work import Work


def add_arguments(parser: ArgumentParser) -> None:
    add_input(parser)
    add_model(parser, "how many neighbors vote (default: 1 while most rows have no class, then 3)")
    parser.add_argument("-n", type=int, default=10, help="how many rows to suggest (default: 10)")
    add_export(parser)


def run(arguments: Namespace, work: Work) -> Report:
    if not 1 <= arguments.n <= MOST_ASKED:
        raise Refusal(Code.BAD_SETTING(name="-n", low=1, high=f"{MOST_ASKED:,}", value=arguments.n))
    if arguments.label is not None:  # A few codes, each given once, would pass for measurements.
        arguments.task = arguments.task or Task.CLASSES
    project = replace(open_input(arguments, work.between(0, 0.3), prepare=_with_class_column), promise=None)
    dataset, cache = project.dataset, Keeping()
    dataset.check_classes("suggest")
    check_sheet_output(arguments, project)
    offer = Offer(dataset, dataset.own_rows, has_hand_answers=True)
    columns = chosen_columns(arguments, offer)
    if arguments.k is None and not is_project(arguments.file):
        project = replace(project, settings=project.settings.changed(k=starting_k(dataset) if dataset.classes else 1))
    if project.settings.learned:
        project = project.trained(work.between(0.3, 0.5))
    asked = next_questions(project, arguments.n, (), work.between(0.5, 0.6), cache)
    rows, parts, predictions = dataset.unlabelled, [], []
    if len(dataset.labelled) and len(rows):
        project = replace(project, settings=for_guessing(project).settings)
        parts = [(rows, project.predict(rows, work.between(0.6, 0.9), cache))]
        predictions = prediction_rows(dataset, *parts[0], project.settings.unit)
    notices = [*idle_flags(arguments, project), *([] if len(rows) else [Code.ALL_LABELLED()])]
    report = table_keys(project, notices, (Code.UNLABELLED_ROWS, Code.NO_LABELS))
    report |= {"labelled": len(dataset.labelled), "suggested": dataset.numbers(asked).tolist()}
    if dataset.name_columns[0]:
        report["suggested_names"] = list(map(dataset.name, asked.tolist()))
    report |= {f"suggested_{key}s": texts.tolist() for key, texts in text_keys(dataset, asked).items()}
    if arguments.output:
        answers = RowAnswers.of(
            dataset, *parts, by_hand={row: dataset.actual_text(row) for row in dataset.labelled.tolist()}
        )
        report["output"] = export(arguments, project, answers, offer, columns, work.between(0.9, 1))
    return report | {"predictions": predictions}


def _with_class_column(table: Table) -> Table:
    """The one that the window would take, unless that is a number."""
    table, roles = first_guess(table)
    return with_blank_column(table) if guess_task(table.columns[roles.label]) is Task.NUMBER else table


def describe(report: Report) -> str:
    guesses = {row["row"]: row["predicted"] for row in report["predictions"]}
    lines = [*overview_lines(report), f"{report['labelled']} of {report['rows']} rows have a class."]
    if rows := report["suggested"]:
        columns = {
            "row": rows,
            "name": report.get("suggested_names"),
            "guess": list(filter(None, map(guesses.get, rows))),
        }
        columns = {title: cells for title, cells in columns.items() if cells}
        listed = table_lines([list(columns), *zip(*columns.values(), strict=True)])
        texts, width = ["", *report.get("suggested_texts", ())], max(map(len, listed))
        lines += ["", f"Label {counted(len(rows), 'row', 'rows')} next:"]
        lines += (
            f"{line:{width}}  {start_of(' '.join(text.split()))}".rstrip()
            for line, text in zip_longest(listed, texts, fillvalue="")
        )
    if "output" in report:
        lines.append(f"Saved {report['output']}.")
    return with_notices(lines, report)
