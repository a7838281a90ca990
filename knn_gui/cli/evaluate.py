"""knn-gui evaluate"""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from operator import itemgetter

import numpy as np

from knn_gui.cli.inputs import add_input, open_input
from knn_gui.cli.model_flags import add_model, add_test, idle_flags
from knn_gui.cli.outputs import add_export, check_sheet_output, chosen_columns, export
from knn_gui.cli.reports import (
    Report,
    counted,
    overview,
    overview_lines,
    prediction_rows,
    table_lines,
    warn_if_slow,
    with_notices,
)
from knn_gui.data.roles import Task
from knn_gui.export.columns import Offer
from knn_gui.learning.experiment import Keeping
from knn_gui.learning.scoring.curves import class_curve, sureness
from knn_gui.learning.scoring.importance import feature_importance
from knn_gui.learning.scoring.loss import Loss
from knn_gui.learning.scoring.promise import promise_words
from knn_gui.learning.scoring.row_answers import RowAnswers
from knn_gui.learning.scoring.score import Score
from knn_gui.work import Work

WIDEST_CONFUSION = 30


def add_arguments(parser: ArgumentParser) -> None:
    add_input(parser)
    add_model(parser)
    add_test(parser)
    parser.add_argument("--importance", action="store_true", help="shuffle each feature, and report what is lost")
    add_export(parser)


def run(arguments: Namespace, work: Work) -> Report:
    experiment = open_input(arguments, work.between(0, 0.1))
    check_sheet_output(arguments, experiment)
    dataset, settings, validation = experiment.dataset, experiment.settings, experiment.validation
    notices, cache, is_promised = idle_flags(arguments, experiment), Keeping(), experiment.promise is not None
    tested = dataset.second_labelled if validation.kind == "file" else dataset.labelled
    if len(tested):  # Refuse before the long work, rather than after it.
        chosen_columns(arguments, Offer(dataset, tested, is_promised))
    if experiment.awaits_training:
        notices += warn_if_slow(experiment)
    experiment = experiment.trained_for_test(work.between(0.1, 0.9))
    score = experiment.score(
        work.between(0.9 if settings.learned else 0.1, 1), cache, with_far=bool(arguments.json or arguments.output)
    )
    report = overview(experiment, [*experiment.notices(score, work.aside()), *notices]) | {
        "test": validation.title(),
        "tested": score.count,
        "interval": score.interval,
        "interval_is_approximate": validation.kind in ("folds", "loo"),
    }
    euclidean = experiment.essentials().euclidean().score(work.aside()) if settings.learned else None
    if score.misses:
        report |= asdict(score.misses) | {"baseline_mae": score.guessing_cost, "fair_mae": experiment.fair_loss}
        report |= {"euclidean_mae": euclidean.cost} if euclidean else {}
    else:
        report |= _class_figures(score, euclidean) | {"fair_cost": experiment.fair_loss}
    if arguments.importance:
        importance, names = feature_importance(experiment, work), [feature.name for feature in dataset.features]
        order = np.argsort(-importance.loss, kind="stable")
        report["importance"] = {names[at]: float(importance.loss[at]) for at in order}
        report["importance_margin"] = {names[at]: float(importance.margin[at]) for at in order}
    parts = [(score.rows, score.answers)]
    if validation.kind == "file" and len(uncounted := np.setdiff1d(dataset.second_labelled, score.rows)):
        parts.append((uncounted, experiment.predict(uncounted, work.aside(), cache)))
    if arguments.output:
        offer = Offer(dataset, np.sort(np.concatenate([rows for rows, _ in parts])), is_promised)
        answers, columns = RowAnswers.of(dataset, *parts), chosen_columns(arguments, offer)
        report["output"] = export(arguments, experiment, answers, offer, columns, work)
    if arguments.json:
        folds = {"fold": score.held_out.folds + 1} if validation.kind == "folds" else {}
        predictions = [
            prediction | {"counted": rows is score.rows}
            for rows, answers in parts
            for prediction in prediction_rows(dataset, rows, answers, settings.unit, **folds)
        ]
        report["predictions"] = sorted(predictions, key=itemgetter("row"))
    return report


def _class_figures(score: Score, euclidean: Score | None) -> Report:
    classes = score.dataset.classes
    curves = [class_curve(score, label) for label in range(len(classes))]
    report: Report = {
        "errors": score.errors,
        "cost": score.cost,
        "largest_class_errors": round(score.held_out.guessing_loss),
        "confusion": score.confusion.tolist(),
        "auc": {name: curve and curve.roc_area for name, curve in zip(classes, curves, strict=True)},
        "sureness": [asdict(band) for band in sureness(score)],
    }
    if score.promise:
        report |= {"answered": score.answered_count, "answered_errors": score.answered_errors}
        report |= {"promise": score.promise.share, "answered_confusion": score.answered_confusion.tolist()}
    if euclidean:
        report["euclidean_errors"] = euclidean.errors
    if score.costs is not None:
        constant, cost = score.constant_answer
        report |= {"majority_cost": score.majority_cost, "constant_answer": classes[constant], "constant_cost": cost}
    return report


def describe(report: Report) -> str:
    is_number = report["task"] == Task.NUMBER
    lines = [*overview_lines(report), f"Test: {report['test']}", ""]
    lines += _number_lines(report) if is_number else _class_lines(report)
    if "importance" in report:
        loss = Loss.MISS if is_number else Loss.COST if "majority_cost" in report else Loss.WRONG
        title = {Loss.MISS: "added miss", Loss.COST: "added cost", Loss.WRONG: "added error"}[loss]
        margins = report["importance_margin"]
        rows = [
            [name, loss.figure(added), f"±{loss.figure(margins[name])}"] for name, added in report["importance"].items()
        ]
        lines += ["", *table_lines([["when shuffled", title, "95%"], *rows])]
    if "output" in report:
        lines.append(f"Saved {report['output']}.")
    return with_notices(lines, report)


def _number_lines(report: Report) -> list[str]:
    figure, rough = Loss.MISS.figure, " (approximate)" if report["interval_is_approximate"] else ""
    low, high = map(figure, report["interval"])
    euclidean = f" Euclidean: {figure(report['euclidean_mae'])}." if "euclidean_mae" in report else ""
    explained = "" if report["r2"] is None else f" R²: {report['r2']:.3f}."
    lines = [
        f"Off by {figure(report['mae'])} on average, in {counted(report['tested'], 'row', 'rows')}",
        f"95% interval{rough}: {low} to {high}.{euclidean} Always the median: {figure(report['baseline_mae'])}.",
        f"Root mean square: {figure(report['rmse'])}.{explained}",
    ]
    if report["coverage"] is not None:
        lines.append(f"The ranges held {report['coverage']:.1%} of the true numbers.")
    return lines


def _class_lines(report: Report) -> list[str]:
    tested, (low, high) = report["tested"], report["interval"]
    baselines = [f"Always the largest class: {report['largest_class_errors'] / tested:.1%}."]
    if "euclidean_errors" in report:
        baselines.insert(0, f"Euclidean: {report['euclidean_errors'] / tested:.1%}.")
    rough = " (approximate)" if report["interval_is_approximate"] else ""
    lines = [
        f"{counted(report['errors'], 'error', 'errors')} of {tested} ({report['errors'] / tested:.1%})",
        f"95% interval{rough}: {low:.1%} to {high:.1%}. " + " ".join(baselines),
    ]
    if "majority_cost" in report:
        lines[-2:-2] = [
            f"{report['cost']:.3f} cost per row. By majority vote: {report['majority_cost']:.3f}."
            f" Always {report['constant_answer']}: {report['constant_cost']:.3f}."
        ]
    if "promise" in report:
        lines += ["", *_promise_lines(report)]
    if len(classes := report["only"] or report["classes"]) <= WIDEST_CONFUSION:
        places = [report["classes"].index(name) for name in classes]
        counts = np.array(report.get("answered_confusion", report["confusion"]))
        confusion, titles = counts[np.ix_(places, places)], list(classes)
        if "promise" in report:
            confusion = np.column_stack([confusion, (np.array(report["confusion"]) - counts).sum(axis=1)[places]])
            titles.append("not sure")
        areas = ["-" if area is None else f"{area:.3f}" for area in map(report["auc"].get, classes)]
        rows = [[name, *counts, area] for name, counts, area in zip(classes, confusion.tolist(), areas, strict=True)]
        lines += ["", *table_lines([["actual \\ predicted", *titles, "ROC area"], *rows])]
    return lines


def _promise_lines(report: Report) -> list[str]:
    answered, errors, tested = report["answered"], report["answered_errors"], report["tested"]
    promised = f"With a promise of {promise_words(report['promise'])}: {answered} of {tested} answered"
    if not answered:
        return [f"{promised}."]
    return [
        f"{promised} ({answered / tested:.1%}), and {errors} of those wrong ({errors / answered:.1%}).",
        "The promise is for new rows like the training rows.",
    ]
