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
from knn_gui.export.columns import Offer
from knn_gui.learning.experiment import Keeping
from knn_gui.learning.scoring.curves import class_curve, sureness
from knn_gui.learning.scoring.importance import feature_importance
from knn_gui.learning.scoring.promise import promise_words
from knn_gui.learning.scoring.row_answers import RowAnswers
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
    notices, cache, is_promised = idle_flags(arguments, settings), Keeping(), experiment.promise is not None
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
        "errors": score.errors,
        "cost": score.cost,
        "fair_cost": experiment.fair_loss,
        "interval": score.interval,
        "interval_is_approximate": validation.kind in ("folds", "loo"),
        "largest_class_errors": score.held_out.largest_class_errors,
        "confusion": score.confusion.tolist(),
    }
    if score.promise:
        report |= {"answered": score.answered_count, "answered_errors": score.answered_errors}
        report |= {"promise": score.promise.share, "answered_confusion": score.answered_confusion.tolist()}
    if settings.learned:
        report["euclidean_errors"] = experiment.essentials().euclidean().score(work.aside()).errors
    if score.costs is not None:
        constant, cost = score.constant_answer
        report |= {
            "majority_cost": score.majority_cost,
            "constant_answer": dataset.classes[constant],
            "constant_cost": cost,
        }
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
    curves = [class_curve(score, label) for label in range(len(dataset.classes))]
    report["auc"] = {name: curve and curve.roc_area for name, curve in zip(dataset.classes, curves, strict=True)}
    report["sureness"] = [asdict(band) for band in sureness(score)]
    if arguments.json:
        folds = {"fold": score.held_out.folds + 1} if validation.kind == "folds" else {}
        predictions = [
            prediction | {"counted": rows is score.rows}
            for rows, answers in parts
            for prediction in prediction_rows(dataset, rows, answers, settings.unit, **folds)
        ]
        report["predictions"] = sorted(predictions, key=itemgetter("row"))
    return report


def describe(report: Report) -> str:
    tested, (low, high) = report["tested"], report["interval"]
    baselines = [f"Always the largest class: {report['largest_class_errors'] / tested:.1%}."]
    if "euclidean_errors" in report:
        baselines.insert(0, f"Euclidean: {report['euclidean_errors'] / tested:.1%}.")
    rough = " (approximate)" if report["interval_is_approximate"] else ""
    lines = [
        *overview_lines(report),
        f"Test: {report['test']}",
        "",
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
    if "importance" in report:
        title, form = ("added cost", ".3f") if "majority_cost" in report else ("added error", ".1%")
        margins = report["importance_margin"]
        rows = [[name, format(loss, form), f"±{margins[name]:{form}}"] for name, loss in report["importance"].items()]
        lines += ["", *table_lines([["when shuffled", title, "95%"], *rows])]
    if "output" in report:
        lines.append(f"Saved {report['output']}.")
    return with_notices(lines, report)


def _promise_lines(report: Report) -> list[str]:
    answered, errors, tested = report["answered"], report["answered_errors"], report["tested"]
    promised = f"With a promise of {promise_words(report['promise'])}: {answered} of {tested} answered"
    if not answered:
        return [f"{promised}."]
    return [
        f"{promised} ({answered / tested:.1%}), and {errors} of those wrong ({errors / answered:.1%}).",
        "The promise is for new rows like the training rows.",
    ]
