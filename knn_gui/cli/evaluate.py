"""knn-gui evaluate"""

from argparse import ArgumentParser, Namespace

from knn_gui.cli.inputs import add_input, open_input
from knn_gui.cli.model_flags import add_model, add_test, idle_flags
from knn_gui.cli.reports import Report, overview, prediction_rows, warn_if_slow
from knn_gui.cli.text import overview_lines, table_lines, with_notices
from knn_gui.work import Work

WIDEST_CONFUSION = 30


def add_arguments(parser: ArgumentParser) -> None:
    add_input(parser)
    add_model(parser)
    add_test(parser)


def run(arguments: Namespace, work: Work) -> Report:
    experiment = open_input(arguments, work.between(0, 0.1))
    dataset, settings, protocol = experiment.dataset, experiment.settings, experiment.protocol
    notices = idle_flags(arguments, settings)
    if experiment.awaits_training:
        notices += warn_if_slow(experiment)
    experiment = experiment.trained_for_test(work.between(0.1, 0.9))
    score = experiment.score(work.between(0.9 if settings.learned else 0.1, 1))
    tested = score.tested
    report = overview(experiment, [*experiment.notices(score, work.aside()), *notices]) | {
        "test": protocol.title(),
        "tested": score.count,
        "errors": score.errors,
        "cost": score.cost,
        "interval": score.interval,
        "interval_is_approximate": protocol.kind in ("folds", "loo"),
        "largest_class_errors": tested.largest_class_errors,
        "confusion": score.confusion.tolist(),
    }
    if settings.learned:
        report["euclidean_errors"] = experiment.euclidean().score(work.aside()).errors
    if arguments.json:
        folds = {"fold": tested.folds + 1} if protocol.kind == "folds" else {}
        report["predictions"] = prediction_rows(dataset, tested.rows, tested.neighbors, score.votes, settings, **folds)
    return report


def describe(report: Report) -> str:
    tested, (low, high) = report["tested"], report["interval"]
    baselines = [f"Always the largest class: {report['largest_class_errors'] / tested:.1%}."]
    if "euclidean_errors" in report:
        baselines.insert(0, f"Euclidean: {report['euclidean_errors'] / tested:.1%}.")
    lines = [
        *overview_lines(report),
        f"Test: {report['test']}",
        "",
        f"{report['errors']} errors of {tested} ({report['errors'] / tested:.1%})",
        f"95% interval{' (approximate)' * report['interval_is_approximate']}: {low:.1%} to {high:.1%}. "
        + " ".join(baselines),
    ]
    if len(classes := report["classes"]) <= WIDEST_CONFUSION:
        rows = [[name, *counts] for name, counts in zip(classes, report["confusion"], strict=True)]
        lines += ["", *table_lines([["actual \\ predicted", *classes], *rows])]
    return with_notices(lines, report)
