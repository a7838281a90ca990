"""knn-gui predict"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from knn_gui.arrays import Ints
from knn_gui.cli.data_flags import add_reading, reading_of
from knn_gui.cli.hints import with_hint
from knn_gui.cli.inputs import add_model_source, use_model_source
from knn_gui.cli.model_flags import add_promise, promise_of
from knn_gui.cli.outputs import add_export, check_sheet_output, chosen_columns, export
from knn_gui.cli.reports import Report, prediction_rows, table_lines, task_keys, warn_if_slow, with_notices
from knn_gui.data.building import build_dataset
from knn_gui.data.matching import match_columns
from knn_gui.data.roles import Task
from knn_gui.data.table import Kind
from knn_gui.export.columns import Offer
from knn_gui.export.folders import check_sortable, sort_pictures
from knn_gui.learning.caveats.score import answer_notices, promise_notices
from knn_gui.learning.experiment import Keeping
from knn_gui.learning.inspection.case import Case
from knn_gui.learning.inspection.flip import find_flip
from knn_gui.learning.scoring.gaps import gap_notices
from knn_gui.learning.scoring.promise import promise_words
from knn_gui.learning.scoring.row_answers import RowAnswers
from knn_gui.messages import Code
from knn_gui.project.archive import load_project
from knn_gui.project.contents import Project
from knn_gui.project.revising import with_photo_model
from knn_gui.reading.reader import read_table
from knn_gui.work import Work


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", type=Path, help="a .knn project")
    parser.add_argument("file", type=Path, help="the new rows")
    add_reading(parser)
    add_model_source(parser)
    add_promise(parser)
    add_export(parser)
    purpose = "copy the pictures into this folder, with a folder for each class and one for not sure"
    parser.add_argument("--sort-into", type=Path, metavar="DIR", help=purpose)
    parser.add_argument(
        "--explain", action="store_true", help="also find the least change that gives each row another class"
    )


def run(arguments: Namespace, work: Work) -> Report:
    use_model_source(arguments)
    saved = load_project(arguments.project, work.aside())
    check_sheet_output(arguments, saved)
    if arguments.explain:
        saved.dataset.check_classes("--explain")
    saved = with_photo_model(saved, work.aside())
    first, roles, settings = saved.dataset.table, saved.dataset.roles, saved.settings
    table = read_table(arguments.file, reading_of(arguments), work.between(0, 0.2), first)
    dataset = build_dataset(first, roles, match_columns(first, roles, table), work.aside(), saved.dataset.excuses)
    if arguments.sort_into:
        check_sortable(dataset, arguments.file, arguments.sort_into)
    notices = [
        notice
        for notice in dataset.notices
        if notice.code in (Code.IN_FILE, Code.BY_POSITION, Code.OTHER_UNITS, Code.FOCUSED)
    ]
    # The project's own second file has made way, so its test can only be on the table.
    project = replace(saved, dataset=dataset, validation=saved.validation.on_table(), hand_answers=())
    project, rows, cache = replace(project, promise=promise_of(arguments, saved.promise)), dataset.new_rows, Keeping()
    offer = Offer(dataset, rows, project.promise is not None)
    columns = chosen_columns(arguments, offer, saved.handover.columns)
    if not project.can_predict:
        notices += [Code.TRAINED_FIRST(learner=settings.learner.title), *warn_if_slow(project)]
    project = project.trained(work.between(0.2, 0.5))
    answers = project.predict(rows, work.between(0.5, 0.55 if arguments.explain else 0.8), cache)
    if project.promise:
        notices += promise_notices(project.promised(work.aside(), cache))
    if dataset.number and answers.ends is None:
        notices.append(Code.NO_RANGE())
    notices += [*gap_notices(project, work.aside()), *answer_notices(dataset, rows, answers)]
    report: Report = {"notices": list(map(with_hint, notices)), "classified": len(table), **task_keys(dataset)}
    if project.promise:
        report |= {"promise": project.promise, "answered": int(answers.sure.sum())}
    by_row = RowAnswers.of(dataset, (rows, answers))
    if arguments.output:
        described, writing = (
            replace(project, validation=saved.validation),
            (0.55, 0.6) if arguments.explain else (0.8, 1),
        )
        report["output"] = export(arguments, described, by_row, offer, columns, work.between(*writing))
    if arguments.sort_into:
        copied = sort_pictures(by_row, arguments.file, arguments.sort_into, work.aside())
        report["notices"] += map(with_hint, copied.notices)
        report |= {"sorted_into": str(copied.path), "folders": copied.counts, "missing": copied.missing}
    if arguments.json or arguments.explain or not arguments.output:
        report["predictions"] = prediction_rows(dataset, rows, answers, settings.unit)
    if arguments.explain:
        for prediction, flip in zip(report["predictions"], _flips(project, rows, work.between(0.6, 1)), strict=True):
            prediction |= flip
    return report


def _flips(project: Project, rows: Ints, work: Work) -> Iterator[Report]:
    dataset, predictor = project.dataset, project.predictor(work.aside())

    def flip_of(row: int) -> Report:
        flip = find_flip(Case(dataset, predictor, project.settings, row), work=work.alone())
        if flip is None:
            return {"flips_to": None, "flip": None}
        changed = ((dataset.features[change.feature], float(flip.values[change.feature])) for change in flip.changes)
        values = {
            feature.name: value if feature.kind is Kind.NUMBER else feature.text(value) for feature, value in changed
        }
        return {"flips_to": dataset.classes[flip.label], "flip": values}

    return work.sized(len(dataset)).each(flip_of, rows.tolist())


def describe(report: Report) -> str:
    is_number = report["task"] == Task.NUMBER
    done = "predicted" if is_number else "classified"
    saved = [f"Rows {done}: {report['classified']}. Saved {report['output']}."] if "output" in report else []
    if folders := report.get("folders"):
        counts = ", ".join(f"{name} {count}" for name, count in sorted(folders.items()))
        saved.append(f"Copied into {report['sorted_into']}: {counts}.")
    if "promise" in report:
        sure = f"{report['answered']} of {report['classified']}"
        saved.insert(
            0, f"With a promise of {promise_words(report['promise'])}: {sure} answered, and the rest not sure."
        )
    predictions = report.get("predictions", [])
    is_explained = any("flip" in row for row in predictions)
    if report.keys() & {"output", "folders"} and not is_explained:
        return with_notices(saved, report)
    title, words = ("9 times in 10", _number_words) if is_number else ("vote", _answer_words)
    lines = table_lines([["row", "predicted", title, ""], *map(words, predictions)])
    if is_explained:
        width = max(map(len, lines))
        flips = ["what would change the answer", *map(_flip_words, predictions)]
        lines = [f"{line.ljust(width)}  {flip}" for line, flip in zip(lines, flips, strict=True)]
        lines.append("The changes describe the model, not causes.")
    return with_notices([*lines, *saved], report)


def _number_words(prediction: Report) -> list[object]:
    """The range is set from usual rows, and promises nothing for a far one."""
    low, high, far = prediction["low"], prediction["high"], prediction["far"]
    ends = "-" if low is None or far else f"{low:,.6g} to {high:,.6g}"
    return [prediction["row"], f"{prediction['predicted']:,.6g}", ends, "unlike any known row" if far else ""]


def _answer_words(prediction: Report) -> list[object]:
    """The vote on a far row is no sign of confidence, and is left out."""
    flags = {
        "not sure": not prediction.get("sure", True),
        "tie": prediction["tie"],
        "unlike any known row": prediction["far"],
    }
    vote = "-" if prediction["far"] else f"{prediction['vote_share']:.0%}"
    return [prediction["row"], prediction["predicted"], vote, ", ".join(filter(flags.get, flags))]


def _flip_words(prediction: Report) -> str:
    if prediction["flip"] is None:
        return "none found"
    changes = (
        f"{name} = {value:.12g}" if isinstance(value, float) else f"{name} = {value}"
        for name, value in prediction["flip"].items()
    )
    return " ".join(f"{prediction['flips_to']} with {', '.join(changes)}".split())
