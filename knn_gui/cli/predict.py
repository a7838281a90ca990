"""knn-gui predict"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from knn_gui.cli.data_flags import add_reading, reading_of
from knn_gui.cli.hints import with_hint
from knn_gui.cli.inputs import add_model_source, use_model_source
from knn_gui.cli.outputs import add_export, check_sheet_output, export
from knn_gui.cli.reports import Report, prediction_rows, table_lines, with_notices
from knn_gui.data.building import build_dataset
from knn_gui.data.matching import match_columns
from knn_gui.learning.caveats.score import answer_notices
from knn_gui.learning.scoring.row_answers import RowAnswers
from knn_gui.messages import Code
from knn_gui.project.archive import load_project
from knn_gui.reading.reader import read_table
from knn_gui.work import Work


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", type=Path, help="a .knn project")
    parser.add_argument("file", type=Path, help="the rows to classify")
    add_reading(parser)
    add_model_source(parser)
    add_export(parser)


def run(arguments: Namespace, work: Work) -> Report:
    use_model_source(arguments)
    saved = load_project(arguments.project, work.aside())
    check_sheet_output(arguments, saved)
    first, roles, settings = saved.dataset.table, saved.dataset.roles, saved.settings
    table = read_table(arguments.file, reading_of(arguments), work.between(0, 0.2), first)
    dataset = build_dataset(first, roles, match_columns(first, roles, table), work.aside())
    project = replace(saved, dataset=dataset)
    rows = dataset.new_rows
    answers = project.predict(rows, work.between(0.2, 0.8))
    notices = [notice for notice in dataset.notices if notice.code in (Code.IN_FILE, Code.BY_POSITION)]
    if project.metric and not project.metric.finished:
        title, gap = settings.learner.title, settings.learner.gap(project.metric)
        notices.append(Code.UNFINISHED(learner=title) if gap is None else Code.OPEN_GAP(learner=title, gap=gap))
    notices += answer_notices(dataset, rows, answers)
    report: Report = {"notices": list(map(with_hint, notices)), "classified": len(table), "classes": dataset.classes}
    if arguments.output:
        report["output"] = export(
            arguments, project, RowAnswers.of(dataset, (rows, answers)), None, work.between(0.8, 1)
        )
    if arguments.json or not arguments.output:
        report["predictions"] = prediction_rows(dataset, rows, answers, settings.unit, far=answers.far)
    return report


def describe(report: Report) -> str:
    if "output" in report:
        return with_notices([f"Rows classified: {report['classified']}. Saved {report['output']}."], report)
    rows = [
        [row["row"], row["predicted"], f"{row['vote_share']:.0%}", " ".join(filter(row.get, ("tie", "far")))]
        for row in report["predictions"]
    ]
    return with_notices(table_lines([["row", "predicted", "vote", ""], *rows]), report)
